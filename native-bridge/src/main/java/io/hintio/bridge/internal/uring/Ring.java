package io.hintio.bridge.internal.uring;

import static java.util.Objects.requireNonNull;

import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.Errno;
import io.netty.channel.IoEvent;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.uring.IoUringIoEvent;
import io.netty.channel.uring.IoUringIoHandle;
import io.netty.channel.uring.IoUringIoOps;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * hintio's share of one event loop's ring. Any thread may submit; the state belongs to the loop, which also runs the
 * callbacks. A callback gets the kernel's result: a count, or a negated errno.
 */
final class Ring implements IoUringIoHandle {
    static final byte FSYNC = 3;
    static final byte READ = 22;
    static final byte WRITE = 23;

    private static final Logger LOG = LoggerFactory.getLogger(Ring.class);
    private static final byte OPENAT2 = 28;
    private static final byte IOSQE_ASYNC = 16;
    private static final int AT_FDCWD = -100;
    private static final int OPEN_HOW_BYTES = 24;
    private static final int PATH_MAX = 4096;
    private static final long RESOLVE_NO_SYMLINKS = 4;
    private static final int MAX_IDLE_PATHS = 64;

    /**
     * Netty serves completions for up to 128 rounds before its tasks and timers, and cached reads are copied during
     * the submission. So after this much work, submissions wait for a task to run.
     */
    private static final long TURN_BYTES = 16 << 20;

    private static final int CALL_COST_BYTES = 8 << 10;

    private final IoEventLoop loop;
    private final Limits limits;
    private final Queue<Entry> waiting = new ArrayDeque<>();
    private final Deque<Scratch> idlePaths = new ArrayDeque<>();
    private final @Nullable IntConsumer[] callbacks;
    private final int[] freeSlots;
    private int freeCount;
    private long turnBytes;
    private @Nullable IoRegistration registration;

    Ring(IoEventLoop loop, Limits limits) {
        this.loop = loop;
        this.limits = limits;
        this.callbacks = new IntConsumer[limits.depth];
        this.freeSlots = IntStream.range(0, limits.depth).toArray();
        this.freeCount = limits.depth;
    }

    /** With {@code offLoop} the kernel hands the call to a worker at once, where it would first try it inline. */
    void submit(
            byte opcode, boolean offLoop, int descriptor, long offset, long address, int length, IntConsumer callback) {
        Entry entry = new Entry(opcode, offLoop, descriptor, offset, address, length, callback);
        if (!loop.inEventLoop()) {
            loop.execute(() -> enqueue(entry));
        } else if (waiting.isEmpty() && hasRoom()) {
            push(entry);
        } else {
            enqueue(entry);
        }
    }

    /** Opens a path that must have no symbolic link in it. */
    void open(byte[] path, int flags, IntConsumer callback) {
        if (!loop.inEventLoop()) {
            loop.execute(() -> open(path, flags, callback));
            return;
        }
        if (path.length > PATH_MAX) {
            callback.accept(-Errno.ENAMETOOLONG.number());
            return;
        }
        // The entry's memory is filled only when it is pushed, so that waiting opens hold none.
        Entry entry = new Entry(OPENAT2, false, AT_FDCWD, flags, 0, OPEN_HOW_BYTES, callback);
        entry.path = path;
        enqueue(entry);
    }

    private void enqueue(Entry entry) {
        waiting.add(entry);
        pushWaiting();
    }

    private void pushWaiting() {
        while (!waiting.isEmpty() && hasRoom()) {
            push(waiting.remove());
        }
    }

    private boolean hasRoom() {
        return freeCount > 0 && turnBytes < TURN_BYTES;
    }

    private void push(Entry entry) {
        int slot = freeSlots[--freeCount];
        callbacks[slot] = entry.callback;
        try {
            registration().submit(entry.path == null ? transferOps(entry, slot) : openOps(entry, entry.path, slot));
        } catch (RuntimeException | OutOfMemoryError refused) {
            LOG.debug("The ring took no submission", refused);
            complete(slot, -Errno.EOPNOTSUPP.number());
            return;
        }
        turnBytes += CALL_COST_BYTES + (entry.offLoop ? 0 : entry.length);
        if (turnBytes >= TURN_BYTES) {
            // A timer and not a task, so that timers which are due get their turn as well.
            loop.schedule(this::nextTurn, 0, TimeUnit.NANOSECONDS);
        }
    }

    private void nextTurn() {
        turnBytes = 0;
        pushWaiting();
    }

    private static IoUringIoOps transferOps(Entry entry, int slot) {
        return ops(entry, entry.offset, entry.address, slot);
    }

    private IoUringIoOps openOps(Entry entry, byte[] path, int slot) {
        Scratch memory = idlePaths.isEmpty() ? Scratch.allocate(OPEN_HOW_BYTES + PATH_MAX) : idlePaths.removeLast();
        memory.bytes().putLong(0, entry.offset).putLong(16, RESOLVE_NO_SYMLINKS).put(OPEN_HOW_BYTES, path);
        callbacks[slot] = result -> {
            if (idlePaths.size() < MAX_IDLE_PATHS) {
                idlePaths.addLast(memory);
            }
            entry.callback.accept(result);
        };
        return ops(entry, memory.address(), memory.address() + OPEN_HOW_BYTES, slot);
    }

    private static IoUringIoOps ops(Entry entry, long offset, long address, long slot) {
        byte flags = entry.offLoop ? IOSQE_ASYNC : 0;
        return new IoUringIoOps(
                entry.opcode,
                flags,
                (short) 0,
                entry.descriptor,
                offset,
                address,
                entry.length,
                0,
                slot,
                (short) 0,
                (short) 0,
                0,
                0);
    }

    private IoRegistration registration() {
        if (registration == null) {
            // On the loop's own thread, Netty registers before it returns.
            registration = requireNonNull(loop.register(this).getNow(), "the event loop is shutting down");
            KernelWorkers.raiseLimit(limits.workers);
        }
        return registration;
    }

    @Override
    public void handle(IoRegistration source, IoEvent event) {
        IoUringIoEvent completion = (IoUringIoEvent) event;
        complete((int) completion.userData(), completion.res());
        pushWaiting();
    }

    private void complete(int slot, int result) {
        IntConsumer callback = requireNonNull(callbacks[slot]);
        callbacks[slot] = null;
        freeSlots[freeCount++] = slot;
        try {
            callback.accept(result);
        } catch (RuntimeException thrown) {
            // Netty would answer an exception by sleeping on the loop.
            LOG.error("A completion's callback threw", thrown);
        }
    }

    /** Leaves the ring, from any thread. Netty still delivers the completions that are outstanding. */
    @Override
    public void close() {
        if (loop.inEventLoop()) {
            if (registration != null) {
                registration.cancel();
                registration = null;
            }
        } else if (!loop.isShuttingDown()) {
            loop.execute(this::close);
        }
    }

    /** The most calls in flight, and the most kernel threads to wait in them. */
    record Limits(int depth, int workers) {}

    /** A submission. An open has a path, and its flags in place of the offset. */
    private static final class Entry {
        final byte opcode;
        final boolean offLoop;
        final int descriptor;
        final long offset;
        final long address;
        final int length;
        final IntConsumer callback;
        byte @Nullable [] path;

        Entry(
                byte opcode,
                boolean offLoop,
                int descriptor,
                long offset,
                long address,
                int length,
                IntConsumer callback) {
            this.opcode = opcode;
            this.offLoop = offLoop;
            this.descriptor = descriptor;
            this.offset = offset;
            this.address = address;
            this.length = length;
            this.callback = callback;
        }
    }
}
