package io.hintio.internal.blocking;

import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.memory.Allowance;
import io.hintio.internal.memory.HeapBuffers;
import io.hintio.internal.mount.Mount;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file's read and write buffers. It keeps the two consistent, so that a caller reads what it has written. Its methods
 * block, except for those of {@link Allowance.Idler}, so any thread may use it except an event loop.
 */
public final class BufferedFile implements Allowance.Idler {
    /** Calls that move fewer bytes than this share one look at the clock, which would cost as much as each of them. */
    private static final int BYTES_PER_NOTED_USE = 256;

    private final OpenFile file;
    private final OpenWriters writers;
    private final ReentrantLock lock = new ReentrantLock();
    private final ReadBuffers reads;
    private final @Nullable WriteBuffers writes;
    private final boolean cheapCalls;

    /** Once it is set, a write keeps no bytes back, because nobody may come to flush them. */
    private volatile boolean writesThrough;

    private volatile long lastUsedAt = System.nanoTime();

    /** Guarded by the lock. It starts full, so that the first call is noted. */
    private long unnotedBytes = BYTES_PER_NOTED_USE;

    public BufferedFile(OpenFile file, Writes unbuffered, OpenWriters writers) {
        HeapBuffers memory = new HeapBuffers(file.resources().buffers(), this);
        this.writers = writers;
        this.file = file;
        this.reads = new ReadBuffers(file, memory);
        this.writes = file.spec().has(Mode.READ) ? null : new WriteBuffers(file, unbuffered, memory);
        this.cheapCalls = hasCheapCalls(file);
        file.callsInFlight().whenEnded(memory::close);
    }

    /** Whether reads go through the page cache of a local disk, so that a call costs little more than a copy. */
    public static boolean hasCheapCalls(OpenFile file) {
        return file.spec().volume().isLocal() && !file.hints().get(HintTable.DIRECT_READ);
    }

    /**
     * Reads at least one byte, unless the file has ended. If another thread is using the buffers, this reads straight
     * from the file instead of waiting for them.
     */
    public int read(long offset, ByteBuffer target, boolean positional) {
        if (offset < 0
                || target.isReadOnly()
                || !target.hasRemaining()
                || file.spec().has(Mode.WRITE)
                || file.isClosing()) {
            // The read is either invalid or empty. The file itself reports the right error, or reads nothing.
            return file.calls().read(offset, target);
        }
        flush();
        // The buffers may hold a pipe's next bytes, so no read may pass them.
        boolean mayPass = positional && !file.isPipe();
        if (!(mayPass && cheapCalls) && lockToRead()) {
            try {
                if (!mayPass || reads.expects(offset, target.remaining())) {
                    // Another thread may have written since the first flush, and the buffers would keep the old bytes.
                    flush();
                    int count = reads.read(offset, target);
                    noteUse(count);
                    return count;
                }
            } finally {
                lock.unlock();
            }
        }
        return reads.readUnbuffered(offset, target);
    }

    private boolean lockToRead() {
        if (file.isPipe()) {
            lock.lock();
            return true;
        }
        return lock.tryLock();
    }

    /** Whether a pipe's bytes are in the buffers, and would be lost with them. */
    public boolean holdsBytesOfPipe() {
        return file.isPipe() && unbuffered(reads::holdsAny);
    }

    public void write(long given, ByteBuffer source) {
        long offset = file.spec().has(Mode.APPEND) ? 0 : given;
        int length = source.remaining();
        if (writes == null || offset < 0 || offset + length < offset || file.isClosing()) {
            file.calls().write(offset, source);
            return;
        }
        lock.lock();
        try {
            writeKeepingReadsRight(writes, offset, source);
            noteUse(length);
            // Looked at only now that the buffer is dirty. So whoever sets it either sees that, or is seen here.
            if (writesThrough) {
                writes.flush();
            }
        } finally {
            lock.unlock();
        }
    }

    private void writeKeepingReadsRight(WriteBuffers buffers, long offset, ByteBuffer source) {
        int from = source.position();
        int to = source.limit();
        try {
            buffers.write(offset, source);
        } catch (RuntimeException | Error failure) {
            reads.drop();
            throw failure;
        }
        if (file.spec().has(Mode.APPEND)) {
            reads.drop();
        } else {
            reads.wrote(offset, source, from, to);
        }
    }

    /** The size that {@code stored} gives, or the end of the buffered writes if that is larger. */
    public long size(LongSupplier stored) {
        lock.lock();
        try {
            long waiting = writes == null ? 0 : writes.end();
            if (waiting < 0) {
                flush();
            }
            long size = Math.max(waiting, stored.getAsLong());
            reads.measured(size);
            return size;
        } finally {
            lock.unlock();
        }
    }

    /** Makes each write, the one under way included, reach the file or throw. It does not wait, and does not flush. */
    public void writeThrough() {
        writesThrough = true;
    }

    public boolean isDirty() {
        return writes != null && writes.isDirty();
    }

    public void flush() {
        if (writes != null && writes.isDirty()) {
            lock.lock();
            try {
                writes.flush();
            } finally {
                lock.unlock();
            }
        }
    }

    /** Writes what is buffered, and frees all buffers. */
    public void drop() {
        unbuffered(() -> this);
    }

    /** As {@link #drop}, and then runs the work. No other thread can write in between. */
    public <T> T unbuffered(Supplier<T> work) {
        lock.lock();
        try {
            flush();
            freeBuffers();
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    private void freeBuffers() {
        reads.drop();
        if (writes != null) {
            writes.drop();
        }
    }

    private void noteUse(int bytes) {
        unnotedBytes += bytes;
        if (unnotedBytes >= BYTES_PER_NOTED_USE) {
            unnotedBytes = 0;
            lastUsedAt = System.nanoTime();
        }
    }

    @Override
    public long lastUsedAt() {
        return lastUsedAt;
    }

    /** A pipe's bytes cannot be read again, and a write to one may wait for ever. */
    @Override
    public boolean canGiveBack() {
        return !file.isPipe();
    }

    @Override
    public void giveBack() {
        // The lock is reentrant, and this thread may be asking for memory in the middle of a call on this very file.
        if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
            try {
                if (isDirty()) {
                    writers.emptyLater(this);
                } else {
                    freeBuffers();
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** As {@link #drop}, for a thread that is not the caller's. The caller's next call reports a failure. */
    void empty() {
        lock.lock();
        try {
            flush();
        } catch (RuntimeException | Error keptForTheCaller) {
            Logs.of(BufferedFile.class).debug("An idle file could not be flushed", keptForTheCaller);
        } finally {
            freeBuffers();
            lock.unlock();
        }
    }

    Mount mount() {
        return file.spec().mount();
    }
}
