package io.hintio.spi;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * An open file of a driver. The methods that declare an {@link IOException} may block, and throw that or a
 * {@code HintIOException} with the errno. The others must not block.
 *
 * <p>Several threads may call at once. They may belong to the application and be interrupted, which must not end a call
 * or close the file. {@link #close} is called last, when no other call is in flight.
 */
public interface DriverFile {
    /** The size when it was opened. */
    long sizeAtOpen();

    /** What kind of file it is. */
    Kind kind();

    /**
     * Reads into a direct buffer, which is never empty and whose position is 0. The buffer's position and limit must
     * stay as they are.
     *
     * @return the count, which may be short, and is 0 only at the end of the file
     */
    long read(long offset, ByteBuffer target) throws IOException;

    /** Writes a buffer under the rules of {@link #read}, and returns the count, which may be short. */
    long write(long offset, ByteBuffer source) throws IOException;

    /**
     * As {@link #write}, where the same operation has just written bytes further on, so that this write does not make
     * the file longer.
     */
    default long writeWithin(long offset, ByteBuffer source) throws IOException {
        return write(offset, source);
    }

    /** Whether calls of {@link #writeWithin} overlap where those of {@link #write} would go one at a time. */
    default boolean prefersWritesWithin() {
        return false;
    }

    /** The size in bytes. */
    long size() throws IOException;

    /** The size as {@code fstat} gives it, which a network client may take from its cache. */
    default long cachedSize() throws IOException {
        return size();
    }

    /** Shrinks the file, or grows it with zeros. */
    void resize(long size) throws IOException;

    /** Makes the completed writes and the size durable. */
    void sync() throws IOException;

    /** Frees the descriptor, even if it then fails. */
    void close() throws IOException;

    /** Reserves storage for the first {@code size} bytes, growing the file if it is smaller. */
    default void allocate(long size) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * The first offset, from this one on, that is not in a hole, as {@code lseek} gives with {@code SEEK_DATA}. Fails
     * with {@code ENXIO} if there is none.
     */
    default long seekData(long offset) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /** The first offset, from this one on, that is in a hole, or the file's size if there is none. */
    default long seekHole(long offset) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /** Tells the kernel how the whole file will be used. */
    default void advise(Advice advice) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Tries for a lock that excludes every other open of the file, in this process too, without waiting for it.
     *
     * @return false if another holder is in the way
     */
    default boolean tryLock(long offset, long length, boolean exclusive) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /** Releases a range that {@link #tryLock} granted. */
    default void unlock(long offset, long length) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Makes this host forget the file's cached size and those cached bytes that it has not written itself, so that
     * later calls see what other hosts have written. hintio calls it only on storage that does not keep its clients'
     * caches coherent.
     */
    default void refresh() throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Switches the file to appending, as {@code O_APPEND} does: every later write goes atomically to the end of the
     * file, whatever its offset. If this fails with {@code EOPNOTSUPP}, as it does by default, hintio appends by
     * finding the end and writing there while it holds a lock from {@link #tryLock}.
     */
    default void appendFromNowOn() throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /**
     * Makes a pipe's reads and writes stop waiting for the other end, now and from now on. One that has moved no byte
     * fails with the class {@code CLOSED}. It may be called after the close. By default it does nothing, and the close
     * of a silent pipe waits.
     */
    default void stopWaiting() throws IOException {}

    /**
     * Whether {@link #size}, {@link #advise}, {@link #tryLock} and {@link #unlock} never wait, as on a local disk. An
     * event loop then calls them itself.
     */
    default boolean answersAtOnce() {
        return false;
    }

    /**
     * The file's device and inode number, or empty if the driver cannot tell. hintio uses it to check that two opens
     * have reached the same file.
     */
    default Optional<FileInfo.Identity> identity() {
        return Optional.empty();
    }

    /** The mode bits that the file had when it was opened, or empty if the driver did not learn them then. */
    default OptionalInt permissionsAtOpen() {
        return OptionalInt.empty();
    }

    /**
     * The file's stripe layout, as the hints {@code striping_unit}, {@code striping_factor} and
     * {@code hintio_data_pool}. hintio asks for it only if {@link FileSystemType#driverSetsLayouts} is true.
     */
    default Info layout() {
        return Info.empty();
    }

    /**
     * The hints that this open could not honour, as a map from each hint's name to the reason. hintio warns of them and
     * shows them in the file's report of its hints.
     */
    default Map<String, String> refusedHints() {
        return Map.of();
    }

    /** The kinds of file that need different handling. */
    enum Kind {
        /** An ordinary file. */
        REGULAR,
        /** A device that takes offsets. */
        DEVICE,
        /** A pipe or terminal. It gets one transfer at a time, in order, and ignores their offsets. */
        PIPE
    }

    /** The advice of {@code posix_fadvise}. */
    enum Advice {
        /** Withdraws earlier advice. */
        NORMAL,
        /** Read further ahead. */
        SEQUENTIAL,
        /** Do not read ahead. */
        RANDOM,
        /** The data will not be used again. */
        NO_REUSE
    }
}
