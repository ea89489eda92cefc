package io.hintio.internal.collective;

import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.threads.Lookout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The place in a {@link Hub}'s shared memory through which it tells one neighbour what to copy. Only the hub writes the
 * orders and their count, and only the neighbour the count of those that are done. Both counts go on from call to call.
 */
final class Mailbox {
    static final int BYTES = 256;

    private static final int POSTED_AT = 0;
    private static final int DONE_AT = 8;
    private static final int ORDERS_AT = 64;
    private static final int ORDER_BYTES = 24;
    private static final int CAPACITY = (BYTES - ORDERS_AT) / ORDER_BYTES;

    private final ByteBuffer memory;
    private final int base;
    private final boolean inOneJvm;

    /**
     * Tells a rank to copy its bytes between two file offsets to or from the shared memory. The last order has a negative
     * {@code start}, and its {@code end} is where the file was found to end.
     *
     * @param position where the byte at {@code start} is in the shared memory
     * @param packed whether the pieces follow each other there, or lie as far apart as in the file
     */
    record Order(long start, long end, int position, boolean packed) {
        static Order last(long endOfFile) {
            return new Order(-1, endOfFile, 0, false);
        }

        boolean isLast() {
            return start < 0;
        }
    }

    Mailbox(CollectiveCall call, ByteBuffer memory, int neighbour) {
        this.memory = memory;
        this.base = call.hosts().rankOnNode(neighbour) * BYTES;
        this.inOneJvm = call.hostShare().isInOneJvm();
    }

    /** The whole pages that the mailboxes of so many ranks take. */
    static int bytesFor(int ranks) {
        return (ranks * BYTES + BufferPool.PAGE_BYTES - 1) & -BufferPool.PAGE_BYTES;
    }

    /** For the hub. Returns what {@link #done} will be after this order, or 0 if there is no room for it. */
    long post(Order order) {
        long posted = read(POSTED_AT);
        if (posted - done() == CAPACITY) {
            return 0;
        }
        int at = placeOf(posted);
        memory.putLong(at, order.start)
                .putLong(at + 8, order.end)
                .putInt(at + 16, order.position)
                .putInt(at + 20, order.packed ? 1 : 0);
        publish(POSTED_AT, posted + 1);
        return posted + 1;
    }

    long done() {
        return read(DONE_AT);
    }

    /** For the neighbour: the oldest order that is not done, if there is one. */
    @Nullable
    Order next() {
        long done = done();
        if (read(POSTED_AT) == done) {
            return null;
        }
        int at = placeOf(done);
        return new Order(
                memory.getLong(at), memory.getLong(at + 8), memory.getInt(at + 16), memory.getInt(at + 20) != 0);
    }

    /** For the neighbour, which has carried out {@link #next}. */
    void acknowledge() {
        publish(DONE_AT, done() + 1);
    }

    /** For the neighbour: has the wait woken once {@link #next} has an order. */
    void whenPosted(Steps.Wait wait) {
        wait.untilChanged(memory, base + POSTED_AT, done());
    }

    /** For the hub: has the wait woken once {@link #done} is no longer {@code seen}. */
    void whenDoneAfter(long seen, Steps.Wait wait) {
        wait.untilChanged(memory, base + DONE_AT, seen);
    }

    private int placeOf(long number) {
        return base + ORDERS_AT + (int) (number % CAPACITY) * ORDER_BYTES;
    }

    private long read(int counter) {
        long value = memory.getLong(base + counter);
        VarHandle.acquireFence();
        return value;
    }

    private void publish(int counter, long value) {
        VarHandle.fullFence();
        memory.putLong(base + counter, value);
        if (inOneJvm) {
            Lookout.nudge();
        }
    }
}
