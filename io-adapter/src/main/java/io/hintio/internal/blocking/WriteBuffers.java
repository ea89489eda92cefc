package io.hintio.internal.blocking;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.HeapBuffers;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.threads.Waiting;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * Gathers small writes. One buffer fills while the one before it is written. Only one write is in flight, so the bytes
 * reach the file in the order in which they were given. After a failure every call fails, since bytes that were
 * accepted are lost. One thread at a time uses it, except for {@link #isDirty}.
 */
final class WriteBuffers {
    private static final int FIRST_BYTES = 8 << 10;
    private static final int GROWTH = 8;
    private static final CompletableFuture<Integer> NO_WRITE = CompletableFuture.completedFuture(0);

    private final OpenFile file;
    private final HeapBuffers memory;
    private final int maxBytes;
    private final Writes writes;

    /** Holds the bytes for the file from {@link #start}, up to its position. */
    private ByteBuffer filling = HeapBuffers.NONE;

    private long start;
    private ByteBuffer sent = HeapBuffers.NONE;
    private CompletableFuture<Integer> lastWrite = NO_WRITE;
    private volatile boolean dirty;

    WriteBuffers(OpenFile file, Writes writes, HeapBuffers memory) {
        this.file = file;
        this.memory = memory;
        this.maxBytes = Math.toIntExact(file.hints().get(HintTable.IND_WR_BUFFER_SIZE));
        this.writes = writes;
    }

    /** Whether any byte that was accepted is not yet known to be in the file. */
    boolean isDirty() {
        return dirty;
    }

    void write(long offset, ByteBuffer source) {
        if (lastWrite.isCompletedExceptionally()) {
            awaitLastWrite();
        }
        Loans.refuseTakenBack(source);
        if (writes.appends()) {
            append(source);
        } else {
            gather(offset, source);
        }
    }

    /** Keeps a record in one piece, so that another appender's bytes cannot land inside it. */
    private void append(ByteBuffer record) {
        if (!makeRoom(record.remaining())) {
            flush();
            if (!makeRoom(record.remaining())) {
                writeNow(record);
                return;
            }
        }
        dirty = true;
        filling.put(record);
    }

    private boolean makeRoom(int length) {
        return length <= filling.remaining() || (length <= maxBytes && grow(length) && length <= filling.remaining());
    }

    private void gather(long offset, ByteBuffer source) {
        if (offset < start || offset > start + filling.position()) {
            send();
            start = offset;
        }
        dirty = true;
        int length = source.remaining();
        for (int done = 0; done < length; ) {
            int index = (int) (offset + done - start);
            if (index == filling.capacity() && !grow(length - done)) {
                send();
                continue;
            }
            int count = Math.min(length - done, filling.capacity() - index);
            filling.put(index, source, source.position() + done, count);
            filling.position(Math.max(filling.position(), index + count));
            done += count;
        }
        source.position(source.limit());
    }

    /**
     * The offset after the last buffered byte, or 0 if there is none. It is -1 if the caller must flush to learn the
     * size: in mode {@code APPEND}, while a write is in flight, and after a failure.
     */
    long end() {
        return !writes.appends() && lastWrite.isDone() && !lastWrite.isCompletedExceptionally()
                ? filling.position() == 0 ? 0 : start + filling.position()
                : -1;
    }

    /** Returns once the storage has every byte. */
    void flush() {
        awaitLastWrite();
        int length = filling.position();
        if (length > 0) {
            writeNow(filling.slice(0, length));
            start += length;
            filling.clear();
        }
        dirty = false;
    }

    /** Lets go of the memory, after a flush. */
    void drop() {
        filling = memory.drop(filling);
        sent = memory.drop(sent);
    }

    private void writeNow(ByteBuffer bytes) {
        try {
            writes.all(start, bytes);
        } catch (RuntimeException | Error failure) {
            lastWrite = CompletableFuture.failedFuture(failure);
            dirty = true;
            throw failure;
        }
    }

    /**
     * Moves the bytes to a larger buffer, and returns false if no larger one is allowed. The buffer grows in steps, so
     * that a small file takes little memory.
     */
    private boolean grow(long wanted) {
        long size = Math.max((long) filling.capacity() * GROWTH, filling.position() + wanted);
        size = Math.max(size, Math.max(FIRST_BYTES, sent.capacity()));
        int allowed = memory.allowed((int) Math.min(size, maxBytes));
        if (allowed <= filling.capacity()) {
            return false;
        }
        ByteBuffer larger = memory.take(allowed).put(0, filling, 0, filling.position());
        larger.position(filling.position());
        memory.drop(filling);
        filling = larger;
        return true;
    }

    /**
     * Empties the buffer, usually by starting a write that runs while the caller goes on. A small write to a local disk
     * is made before this returns, since handing it to another thread would cost more than the write.
     */
    private void send() {
        int length = filling.position();
        if (length < BufferPool.SMALL_BYTES && file.spec().volume().isLocal()) {
            flush();
            dirty = true;
            return;
        }
        awaitLastWrite();
        if (length > 0) {
            ByteBuffer full = filling;
            lastWrite = file.calls().transferLater(true, start, full.slice(0, length));
            start += length;
            filling = sent.capacity() > memory.allowed(maxBytes) ? memory.drop(sent) : sent.clear();
            sent = full;
        }
    }

    private void awaitLastWrite() {
        try {
            Waiting.join(lastWrite);
        } catch (HintIOException failure) {
            // This throws a copy, because the close will report the same failure, and try-with-resources cannot add an
            // exception to itself as suppressed.
            throw failure.withReason(failure.reason());
        }
    }
}
