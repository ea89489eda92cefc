package io.hintio;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.blocking.BufferedFile;
import io.hintio.internal.blocking.Buffering;
import io.hintio.internal.blocking.Copy;
import io.hintio.internal.blocking.OpenWriters;
import io.hintio.internal.blocking.Writes;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.open.Handle;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An open file for callers that block, with buffers that make small reads and writes cheap. It has no cursor, and any
 * threads may share it.
 *
 * <pre>{@code
 * try (BlockingFile file = BlockingFile.open(io, path, Mode.READ, Info.empty())) {
 *     int count = file.read(4096, buffer);
 * }
 * }</pre>
 *
 * <p>A call to the storage that the caller has to wait for is made on the caller's own thread, and no event loop is
 * started. Read-ahead, write-behind and the parts of a long read from a server run on hintio's threads. The buffers
 * count in the memory budget. The caller's {@code ByteBuffer} is used only until the method returns, and its position
 * moves past the bytes that were transferred.
 *
 * <p>Reads through this object see its earlier writes. Other readers see those writes after {@link #flush} or
 * {@link #close}, provided that their storage shows them what other hosts have written. Bytes in the read buffer are
 * not fetched again when someone else changes the file; call {@link #dropBuffers} to see such changes.
 *
 * <p>A failure is a {@link HintIOException}. A read that fails has not moved its buffer's position. Because writes are
 * buffered, a later call may report the failure of an earlier write, and from then on every write, flush and close fails
 * too. An interrupt does not end a call, and the thread's interrupt flag stays set. On an event loop, each call that may
 * wait throws {@link IllegalStateException}.
 *
 * <p>The hint {@code hintio_buffering=disable} takes the buffers away, and {@link #openUnbuffered} starts without them.
 */
public final class BlockingFile implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Instance instance;
    private final Handle handle;
    private final OpenFile open;
    private final Writes writes;
    private final DroppedFile dropped;
    private final Cleaner.Cleanable watch;
    private volatile @Nullable BufferedFile buffers;
    private volatile @Nullable ParallelFile file;

    /** Libraries ask a channel for its size before each small read, which must not cost a round trip. */
    private volatile boolean takesCachedSize;

    private BlockingFile(Instance instance, Handle handle, boolean prefersBuffers) {
        OpenWriters writers = instance.writers;
        this.instance = instance;
        this.handle = handle;
        this.open = handle.session().file();
        this.writes = new Writes(open);
        this.takesCachedSize = !prefersBuffers;
        BufferedFile made = Buffering.applies(open, prefersBuffers) ? new BufferedFile(open, writes, writers) : null;
        this.buffers = made;
        if (made != null && !open.spec().has(Mode.READ)) {
            writers.add(made);
        }
        // A replacement must remember its failures, to keep the old file.
        if (!prefersBuffers && !open.spec().has(Mode.REPLACE)) {
            open.faults().forgetFailures();
        }
        this.dropped = new DroppedFile(handle, made, writers, new AtomicBoolean());
        this.watch = CLEANER.register(this, dropped);
    }

    /**
     * Opens a file, which the caller must close.
     *
     * @param info the caller's hints, which override those of every other source
     */
    public static BlockingFile open(HintIO io, Path path, Modes mode, Info info) {
        return open(io, FileName.of(path), mode, info, OptionalInt.empty(), true);
    }

    /** As {@link #open(HintIO, Path, Modes, Info)}, for a name that may start with a file system's prefix. */
    public static BlockingFile open(HintIO io, String path, Modes mode, Info info) {
        return open(io, FileName.of(path), mode, info, OptionalInt.empty(), true);
    }

    /**
     * As {@link #open(HintIO, Path, Modes, Info)}, with the permissions for a new file.
     *
     * @param permissions the mode bits, from 0 to 07777, that the file gets if this open creates it. The umask is taken
     *     off them, and the hint {@code file_perm} overrides them where it differs from their lowest nine.
     */
    public static BlockingFile open(HintIO io, Path path, Modes mode, Info info, int permissions) {
        NameOperations.requirePermissions(permissions);
        return open(io, FileName.of(path), mode, info, OptionalInt.of(permissions), true);
    }

    /**
     * Opens a file that behaves as a descriptor of the kernel's does. Every read asks the storage, and a write has
     * reached it when it returns. A failure is reported only by the call that met it, except in mode {@code REPLACE}.
     * Until the first {@link #tryLock}, a network client may take the {@link #size} from its cache. A regular file does
     * get buffers if its hints have {@code hintio_buffering=enable}.
     */
    public static BlockingFile openUnbuffered(HintIO io, Path path, Modes mode, Info info) {
        return open(io, FileName.of(path), mode, info, OptionalInt.empty(), false);
    }

    private static BlockingFile open(
            HintIO io, FileName name, Modes mode, Info info, OptionalInt permissions, boolean prefersBuffers) {
        Waiting.refuseLoop();
        Instance instance;
        Handle handle;
        try {
            instance = io.started();
            handle = instance.open(new OpenCall(name, mode.toSet(), info, permissions, Info.empty()));
        } catch (RuntimeException failure) {
            throw Failures.during("open", name.text(), failure);
        }
        try {
            return new BlockingFile(instance, handle, prefersBuffers);
        } catch (RuntimeException | Error failure) {
            abortQuietly(handle);
            throw failure;
        }
    }

    private static void abortQuietly(Handle handle) {
        try {
            handle.close(false);
        } catch (HintIOException later) {
            Logs.of(BlockingFile.class).debug("A close failed after an earlier failure", later);
        }
    }

    /**
     * The unbuffered file underneath, for its counters and its non-blocking calls. The first call may start the event
     * loops. Call {@link #flush} before reading or writing through it, since it knows nothing of the buffers.
     */
    public ParallelFile file() {
        ParallelFile known = file;
        if (known == null) {
            open.learnLayout();
            ParallelFile made = Reactive.parallelFile(instance, handle);
            synchronized (handle) {
                known = requireNonNullElse(file, made);
                file = known;
            }
        }
        return known;
    }

    /** The name that it was opened with. */
    public String path() {
        return open.spec().name();
    }

    /**
     * As {@link ParallelFile#hints}. Unless a hint asked for stripes, the first call fetches the file's layout from the
     * storage. The report lacks it if the file has been closed or renamed by then.
     */
    public Hints hints() {
        open.learnLayout();
        return handle.session().hints();
    }

    /** The size that the file had when it was opened. This makes no call to the storage. */
    public long sizeAtOpen() {
        return open.descriptors().buffered().sizeAtOpen();
    }

    /** The mode bits that the file had when it was opened, or empty if the driver did not learn them then. */
    public OptionalInt permissionsAtOpen() {
        return open.descriptors().buffered().permissionsAtOpen();
    }

    /** The file's device and inode number, or empty if the driver cannot tell. Two opens of one file agree on it. */
    public Optional<FileInfo.Identity> identity() {
        return open.descriptors().buffered().identity();
    }

    /**
     * Whether the file is on a local disk and is read through the page cache, so that a small read is cheap. A caller
     * can use this to decide whether merging its reads is worth the extra bytes.
     */
    public boolean isLocal() {
        return BufferedFile.hasCheapCalls(open);
    }

    /** Whether the hint {@code hintio_keep_open} applies, so that this may be a file that has since lost its name. */
    public boolean isKeptOpen() {
        return !open.hints().get(HintTable.HINTIO_KEEP_OPEN).isZero();
    }

    /** Whether the file gathers writes and reads ahead. */
    public boolean isBuffered() {
        return buffers != null;
    }

    /**
     * Whether the file is a pipe or a terminal, which cannot seek. The offset of each read or write must then be the
     * number of bytes that were read or written before it.
     */
    public boolean isPipe() {
        return open.isPipe();
    }

    /**
     * Reads from the offset into the target, for a caller that mostly moves forward through the file. The bytes come
     * from a read buffer, which grows while the reads are sequential.
     *
     * @return the number of bytes read. It may be less than the target has room for, and is 0 only at the end of the
     *     file or if the target is full.
     */
    public int read(long offset, ByteBuffer target) {
        return read(offset, target, false);
    }

    /**
     * As {@link #read}, for a caller that reads at scattered offsets. If the file {@linkplain #isLocal is local}, each
     * call goes straight to the kernel. Otherwise the read buffer is used only if the file is small or the reads turn
     * out to be sequential. Threads never wait for each other's reads.
     */
    public int readAt(long offset, ByteBuffer target) {
        return read(offset, target, true);
    }

    private int read(long offset, ByteBuffer target, boolean positional) {
        Waiting.refuseLoop();
        try {
            BufferedFile buffered = buffers;
            return buffered == null ? open.calls().readSome(offset, target) : buffered.read(offset, target, positional);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Writes all the remaining bytes of the source at the offset. Adjacent writes are collected in a buffer of
     * {@code ind_wr_buffer_size}, so the bytes may reach the storage only after this returns. In mode {@code APPEND}
     * the offset is ignored: the bytes go to the end of the file in one piece, after those of any other appender.
     */
    public void write(long offset, ByteBuffer source) {
        Waiting.refuseLoop();
        try {
            BufferedFile buffered = buffers;
            if (buffered == null) {
                writes.all(offset, source);
            } else {
                buffered.write(offset, source);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * As {@link #write}, but a file without buffers makes one system call, which may take only some of the bytes, as on
     * a disk that fills up.
     *
     * @return the number of bytes written, which is 0 only if the source is empty
     */
    public int writeSome(long offset, ByteBuffer source) {
        if (buffers != null) {
            int count = source.remaining();
            write(offset, source);
            return count;
        }
        Waiting.refuseLoop();
        try {
            return writes.some(offset, source);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Writes out the buffered bytes and waits for that. Use {@link #sync} to make them durable too. */
    public void flush() {
        withBuffers(BufferedFile::flush);
    }

    /** Flushes, and then frees the read and write buffers, so that the next read asks the storage again. */
    public void dropBuffers() {
        withBuffers(BufferedFile::drop);
    }

    /**
     * As {@link #dropBuffers}, and the file does without buffers from then on. A pipe that has been read ahead keeps its
     * read buffer, since those bytes cannot be read again.
     */
    public void stopBuffering() {
        withBuffers(buffered -> {
            buffered.writeThrough();
            buffered.drop();
            buffers = buffered.holdsBytesOfPipe() ? buffered : null;
        });
    }

    /** Makes every write so far durable, as {@link ParallelFile#sync} does. */
    public void sync() {
        changeAfterFlush(handle.session()::sync);
    }

    /** The current size in bytes, counting this object's writes that are still buffered. */
    public long size() {
        Waiting.refuseLoop();
        try {
            BufferedFile buffered = buffers;
            return buffered == null ? storedSize() : buffered.size(this::storedSize);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private long storedSize() {
        return takesCachedSize ? open.calls().cachedSize() : open.calls().size();
    }

    /**
     * Makes this file's bytes the content of the target, with several calls in flight. A regular target keeps the holes,
     * and a pipe or a device gets every byte in order.
     *
     * @param progress hears, on any thread, how many further bytes are done
     * @return the size of the copy
     */
    public long copyTo(BlockingFile target, LongConsumer progress) {
        target.dropBuffers();
        return copying(() -> target.call(() -> Copy.toFile(open, target.open, progress)));
    }

    /** As {@link #copyTo(BlockingFile, LongConsumer)}. The target gets the bytes in order, and must not keep a buffer. */
    public long copyTo(Consumer<ByteBuffer> target, LongConsumer progress) {
        return copying(() -> Copy.toConsumer(open, target, progress));
    }

    private long copying(Supplier<Long> copy) {
        flush();
        instance.sessions.enter();
        try {
            return call(copy);
        } finally {
            instance.sessions.leave();
        }
    }

    /** As {@link ParallelFile#setAccess}, after a flush. */
    public List<String> setAccess(FileAttributes like) {
        try {
            return afterFlush(() -> handle.session().setAccess(like, Caller.blocking()));
        } catch (HintIOException failure) {
            throw Failures.during("set the access to", path(), failure);
        }
    }

    /** Shrinks the file or grows it with zeros. */
    public void setSize(long size) {
        changeAfterFlush(() -> open.calls().setSize(size));
    }

    /**
     * Tries to lock a range against every other open of the file, without waiting for another holder. It first flushes
     * and drops the buffers, so that later reads show what the previous holder wrote.
     *
     * <p>After the first call, hintio takes no locks of its own through this open file, because releasing one of those
     * could release part of the caller's.
     *
     * @param exclusive true for a write lock, and false for a read lock, which other readers may share
     * @return false if someone else holds a lock that conflicts with this one
     */
    public boolean tryLock(long offset, long length, boolean exclusive) {
        takesCachedSize = false;
        return afterFlush(() -> open.calls().tryLock(offset, length, exclusive));
    }

    /** Flushes, and then releases a lock, even if the flush fails. The range must be one that {@link #tryLock} granted. */
    public void unlock(long offset, long length) {
        try {
            dropBuffers();
        } finally {
            Waiting.refuseLoop();
            open.calls().unlock(offset, length);
        }
    }

    /**
     * Flushes and closes the file. In mode {@code REPLACE} the new content then takes the file's name, unless a write
     * has failed. Another thread's write either is in the file or throws. Its wait for a pipe ends, unless the file
     * gathers writes. A second close only waits for the first.
     */
    @Override
    public void close() {
        Waiting.refuseLoop();
        synchronized (dropped) {
            if (!dropped.closing().getAndSet(true)) {
                closeOnce();
            }
        }
    }

    /** Closes the file and drops the bytes that are still buffered. In mode {@code REPLACE} the old file stays. */
    public void abort() {
        Waiting.refuseLoop();
        synchronized (dropped) {
            if (dropped.closing().getAndSet(true)) {
                return;
            }
            try {
                if (isPipe()) {
                    open.descriptors().buffered().stopWaiting();
                }
                handle.close(false);
            } catch (IOException failure) {
                abortQuietly(handle);
                throw Failures.during("close", path(), failure);
            } finally {
                watch.clean();
            }
        }
    }

    private void closeOnce() {
        try {
            BufferedFile buffered = buffers;
            if (buffered != null) {
                buffered.writeThrough();
            }
            if (isPipe() && (buffered == null || open.spec().has(Mode.READ))) {
                open.descriptors().buffered().stopWaiting();
            }
            if (buffered == null) {
                handle.close(true);
            } else {
                changeAfterFlush(() -> handle.close(true));
            }
        } catch (IOException failure) {
            abortQuietly(handle);
            throw Failures.during("close", path(), failure);
        } catch (RuntimeException | Error failure) {
            abortQuietly(handle);
            throw failure;
        } finally {
            watch.clean();
            Reference.reachabilityFence(this);
        }
    }

    private void withBuffers(Consumer<BufferedFile> work) {
        BufferedFile buffered = buffers;
        call(() -> {
            if (buffered != null) {
                work.accept(buffered);
            }
            return this;
        });
    }

    private <T> T afterFlush(Supplier<T> work) {
        BufferedFile buffered = buffers;
        return call(() -> buffered == null ? work.get() : buffered.unbuffered(work));
    }

    private void changeAfterFlush(Runnable change) {
        afterFlush(() -> {
            change.run();
            return this;
        });
    }

    private <T extends @Nullable Object> T call(Supplier<T> work) {
        Waiting.refuseLoop();
        try {
            return work.get();
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
