package io.hintio.internal.runtime;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Page-aligned direct buffers in power-of-two sizes, for any thread. Nobody waits for one, since a stalled file would
 * then hold up the others: past the budget, read-ahead and write-behind stop and staging shrinks. The memory belongs
 * to the garbage collector, so a buffer that a user keeps by mistake cannot crash the JVM.
 */
public final class BufferPool {
    /** The alignment of every buffer, and the smallest one. */
    public static final int PAGE_BYTES = 4096;

    private static final int SCARCE_BYTES = 64 << 10;

    private final long budgetBytes;
    private final List<Deque<ByteBuffer>> idleBySize = Stream.<Deque<ByteBuffer>>generate(ArrayDeque::new)
            .limit(Integer.SIZE)
            .toList();
    private long idleBytes;
    private long lentBytes;

    public BufferPool(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /** A buffer of the size, or null if that would pass the budget. */
    public @Nullable Lease tryTake(int size) {
        return lentBytes() + capacityFor(size) > budgetBytes ? null : take(size);
    }

    /** A buffer of the size or, past the budget, a small one. */
    public Lease takeUpTo(int size) {
        Lease full = tryTake(size);
        return full != null ? full : take(Math.min(size, SCARCE_BYTES));
    }

    /**
     * A buffer that an operation cannot do without, up to 1 GiB. Its content is arbitrary.
     *
     * @throws HintIOException {@code OVERLOADED} at the JVM's limit on direct memory
     */
    public Lease take(int size) {
        int capacity = capacityFor(size);
        ByteBuffer buffer = lend(capacity);
        if (buffer == null) {
            try {
                buffer = ByteBuffer.allocateDirect(capacity + PAGE_BYTES)
                        .alignedSlice(PAGE_BYTES)
                        .slice(0, capacity);
            } catch (OutOfMemoryError full) {
                forget(capacity);
                throw new HintIOException(
                        ErrorClass.OVERLOADED,
                        "no direct memory for " + size + " more bytes; raise -XX:MaxDirectMemorySize",
                        null,
                        full);
            }
        }
        return new Lease(buffer, size);
    }

    public synchronized long lentBytes() {
        return lentBytes;
    }

    /** Leaves the idle buffers to the garbage collector, once every file is closed. */
    public synchronized void clear() {
        assert lentBytes == 0 : lentBytes + " bytes of pooled memory were never given back";
        idleBySize.forEach(Deque::clear);
        idleBytes = 0;
    }

    private synchronized @Nullable ByteBuffer lend(int capacity) {
        lentBytes += capacity;
        ByteBuffer idle = idleOf(capacity).pollLast();
        if (idle != null) {
            idleBytes -= capacity;
            return idle;
        }
        // Idle buffers of other sizes make way, or a change of workload would find the budget spent for good.
        for (Deque<ByteBuffer> others : idleBySize) {
            while (lentBytes + idleBytes > budgetBytes && !others.isEmpty()) {
                idleBytes -= others.removeFirst().capacity();
            }
        }
        return null;
    }

    private synchronized void forget(int capacity) {
        lentBytes -= capacity;
    }

    private synchronized void giveBack(ByteBuffer buffer) {
        lentBytes -= buffer.capacity();
        if (idleBytes + buffer.capacity() <= budgetBytes) {
            idleBytes += buffer.capacity();
            idleOf(buffer.capacity()).addLast(buffer);
        }
    }

    private Deque<ByteBuffer> idleOf(int capacity) {
        return idleBySize.get(Integer.numberOfTrailingZeros(capacity));
    }

    /** The memory that a buffer of this size really takes. */
    public static int capacityFor(int size) {
        return size <= PAGE_BYTES ? PAGE_BYTES : Integer.highestOneBit(size - 1) << 1;
    }

    /** One loan of a buffer, with one owner at a time. */
    public final class Lease {
        private final ByteBuffer whole;
        private final ByteBuffer buffer;
        private boolean released;

        private Lease(ByteBuffer whole, int size) {
            this.whole = whole;
            this.buffer = whole.slice(0, size);
        }

        /** The buffer, whose capacity is the size that was granted. */
        public ByteBuffer buffer() {
            return buffer;
        }

        /** Gives it back. A second call does nothing, so it cannot free a buffer that was lent again. */
        public void release() {
            if (!released) {
                released = true;
                giveBack(whole);
            }
        }
    }
}
