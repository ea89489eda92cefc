package io.hintio.internal.blocking;

import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.runtime.HeapBuffers;
import io.hintio.internal.runtime.WaitingCaller;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A file's read and write buffers. It keeps the two consistent, so that a caller reads what it has written. Its methods
 * block, so any thread may use it except an event loop.
 */
public final class BufferedFile {
    private final OpenFile file;
    private final ReentrantLock lock = new ReentrantLock();
    private final ReadBuffers reads;
    private final @Nullable WriteBuffers writes;
    private final boolean cheapCalls;

    /** Once it is set, a write keeps no bytes back, because nobody may come to flush them. */
    private volatile boolean writesThrough;

    public BufferedFile(OpenFile file, Writes unbuffered) {
        HeapBuffers memory = new HeapBuffers(file.resources().buffers());
        this.file = file;
        this.reads = new ReadBuffers(file, memory);
        this.writes = file.spec().has(Mode.READ) ? null : new WriteBuffers(file, unbuffered, memory);
        this.cheapCalls = hasCheapCalls(file);
        file.loneCalls().whenEnded(memory::close);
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
            return file.loneCalls().read(offset, target);
        }
        flush();
        if (!(positional && cheapCalls) && lock.tryLock()) {
            try {
                if (!positional || reads.expects(offset, target.remaining())) {
                    return reads.read(offset, target);
                }
            } finally {
                lock.unlock();
            }
        }
        return reads.readUnbuffered(offset, target);
    }

    public void write(long offset, ByteBuffer source) {
        int length = source.remaining();
        if (writes == null || offset < 0 || offset + length < offset || file.isClosing()) {
            file.loneCalls().write(offset, source);
            return;
        }
        lock.lock();
        try {
            reads.wrote(file.spec().has(Mode.APPEND) || length == 0 ? 0 : offset + length);
            writes.write(offset, source);
            // Looked at only now that the buffer is dirty. So whoever sets it either sees that, or is seen here.
            if (writesThrough) {
                writes.flush();
            }
        } finally {
            lock.unlock();
        }
    }

    public long size() {
        lock.lock();
        try {
            long waiting = writes == null ? 0 : writes.end();
            if (waiting < 0) {
                flush();
            }
            long size = Math.max(waiting, file.loneCalls().size());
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
        unbuffered(Mono.empty());
    }

    /** As {@link #drop}, and then runs the work. No other thread can write in between. */
    public <T> @Nullable T unbuffered(Mono<T> work) {
        lock.lock();
        try {
            flush();
            reads.drop();
            if (writes != null) {
                writes.drop();
            }
            return WaitingCaller.await(work);
        } finally {
            lock.unlock();
        }
    }

    Mount mount() {
        return file.spec().mount();
    }
}
