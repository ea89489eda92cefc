package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.blocking.BufferedFile;
import io.hintio.internal.blocking.OpenWriters;
import io.hintio.internal.file.CallerControls;
import io.hintio.internal.file.FileHandle;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.runtime.WaitingCaller;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * An open file for callers that block, with the buffers that make their small calls cheap. It has no cursor, and any
 * threads may share it. A lone call is made on the caller's thread. Read-ahead and write-behind go through the event
 * loops, inside the memory budget.
 *
 * <p>A caller reads its own writes. Others see them after {@link #flush} or {@link #close}, as far as their storage
 * shows other hosts' writes. Bytes that were read into a buffer are not read again, whoever changes them.
 *
 * <p>A failure is a {@link HintIOException}. A write may fail in a later call, and then every call that needs it fails
 * too. An interrupt ends no call, and the flag stays set. On an event loop each call throws {@link
 * IllegalStateException}.
 */
public final class BlockingFile implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final ParallelFile file;
    private final OpenFile open;
    private final BufferedFile buffers;
    private final Dropped dropped;
    private final Cleaner.Cleanable watch;

    private BlockingFile(ParallelFile file, OpenWriters writers) {
        this.file = file;
        this.open = FileHandle.Parts.file(file);
        this.buffers = new BufferedFile(open);
        if (!open.spec().has(Mode.READ)) {
            writers.add(buffers);
        }
        this.dropped = new Dropped(file, buffers, writers);
        this.watch = CLEANER.register(this, dropped);
    }

    /**
     * Opens a file that the caller must close.
     *
     * @param info the caller's hints, which beat every other source
     */
    public static BlockingFile open(HintIO io, Path path, Modes mode, Info info) {
        return open(io, path, mode, info, OptionalInt.empty());
    }

    /**
     * As {@link #open(HintIO, Path, Modes, Info)}. Unless the hint {@code file_perm} is set, a file that this open
     * creates gets these mode bits less the umask.
     */
    public static BlockingFile open(HintIO io, Path path, Modes mode, Info info, int permissions) {
        NameOperations.requirePermissions(permissions);
        return open(io, path, mode, info, OptionalInt.of(permissions));
    }

    private static BlockingFile open(HintIO io, Path path, Modes mode, Info info, OptionalInt permissions) {
        ParallelFile file = requireNonNull(io.await(io.openAlone(FileName.of(path), mode, info, permissions)));
        try {
            return new BlockingFile(file, io.writers());
        } catch (RuntimeException | Error failure) {
            io.await(file.abort().onErrorComplete());
            throw failure;
        }
    }

    /** The file behind the buffers, for its hints, its counters and calls that do not block. Flush before using it. */
    public ParallelFile file() {
        return file;
    }

    /** The size that the file had when it was opened, known without a call. */
    public long sizeAtOpen() {
        return file.sizeAtOpen();
    }

    /** The mode bits that the file had when it was opened, if its driver knows them without a call. */
    public OptionalInt permissionsAtOpen() {
        return open.descriptors().buffered().permissionsAtOpen();
    }

    /** Which file it is, if its driver can tell. Two opens of one file give equal answers. */
    public Optional<FileInfo.Identity> identity() {
        return open.descriptors().buffered().identity();
    }

    /** Whether this host's page cache answers, so that a call is no round trip to a server or a device. */
    public boolean isLocal() {
        return buffers.hasCheapCalls();
    }

    /** Whether it is a pipe or a terminal. Each offset must then be the count of the bytes read or written before. */
    public boolean isPipe() {
        return open.isPipe();
    }

    /**
     * Reads for a caller that moves through the file, from a buffer that grows while the reads are sequential.
     *
     * @return the count, which may be short, and is 0 only at the end of the file or if the target is full
     */
    public int read(long offset, ByteBuffer target) {
        return read(offset, target, false);
    }

    /**
     * As {@link #read}, for a caller that jumps about. On a local disk it always asks the kernel. Elsewhere it uses
     * the buffer if the file is small or the reads turn out to be sequential. Threads never wait for each other's reads.
     */
    public int readAt(long offset, ByteBuffer target) {
        return read(offset, target, true);
    }

    private int read(long offset, ByteBuffer target, boolean positional) {
        WaitingCaller.refuseLoop();
        try {
            return buffers.read(offset, target, positional);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Takes all of the source, and gathers it with its neighbours into writes of {@code ind_wr_buffer_size}. In mode
     * {@code APPEND} the offset is ignored: the bytes go to the end of the file, after those of any other appender.
     */
    public void write(long offset, ByteBuffer source) {
        WaitingCaller.refuseLoop();
        try {
            buffers.write(offset, source);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Hands every byte written so far to the storage. */
    public void flush() {
        call(() -> {
            buffers.flush();
            return this;
        });
    }

    /** Flushes, forgets what was read, and lets go of the buffers' memory. */
    public void dropBuffers() {
        call(() -> buffers.unbuffered(Mono.empty()));
    }

    /** Makes every write so far durable, as {@link ParallelFile#sync} does. */
    public void sync() {
        call(() -> buffers.unbuffered(file.sync()));
    }

    /** The size in bytes, with this caller's writes. */
    public long size() {
        return call(buffers::size);
    }

    /** Shrinks the file or grows it with zeros. */
    public void setSize(long size) {
        call(() -> buffers.unbuffered(file.setSize(size)));
    }

    /**
     * Tries for a lock on a range, which excludes every other open of the file. It drops the buffers, so that reads
     * show what the last holder wrote. From then on, hintio takes no locks of its own on this file.
     *
     * @return false if another holder is in the way
     */
    public boolean tryLock(long offset, long length, boolean exclusive) {
        return Boolean.TRUE.equals(
                call(() -> buffers.unbuffered(CallerControls.tryLock(open, offset, length, exclusive))));
    }

    /** Flushes, and frees a range that {@link #tryLock} granted. */
    public void unlock(long offset, long length) {
        call(() -> buffers.unbuffered(CallerControls.unlock(open, offset, length)));
    }

    /** Flushes and closes the file, which commits a {@code REPLACE} unless a write failed. A second close does nothing. */
    @Override
    public void close() {
        WaitingCaller.refuseLoop();
        if (dropped.closing.getAndSet(true)) {
            return;
        }
        watch.clean();
        try {
            buffers.unbuffered(file.close());
        } catch (RuntimeException | Error failure) {
            WaitingCaller.await(file.abort().onErrorComplete());
            throw failure;
        }
    }

    private <T extends @Nullable Object> T call(Supplier<T> work) {
        WaitingCaller.refuseLoop();
        try {
            return work.get();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Ends a file that was dropped without a close, as {@code java.io} does and its users rely on. */
    private record Dropped(ParallelFile file, BufferedFile buffers, OpenWriters writers, AtomicBoolean closing)
            implements Runnable {
        Dropped(ParallelFile file, BufferedFile buffers, OpenWriters writers) {
            this(file, buffers, writers, new AtomicBoolean());
        }

        @Override
        public void run() {
            if (closing.get()) {
                writers.remove(buffers);
                return;
            }
            Logs.of(BlockingFile.class).warn("{} was dropped without a close", Printable.of(file.path()));
            CompletableFuture<Void> flushed =
                    buffers.isDirty() ? OpenWriters.flush(List.of(buffers)) : CompletableFuture.completedFuture(null);
            flushed.thenRun(() -> {
                writers.remove(buffers);
                file.abort().onErrorComplete().subscribe();
            });
        }
    }
}
