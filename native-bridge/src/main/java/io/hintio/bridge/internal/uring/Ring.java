package io.hintio.bridge.internal.uring;

import static java.util.Objects.requireNonNull;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.Errno;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.reactive.TimeSlice;
import io.netty.channel.IoEvent;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.uring.IoUringIoEvent;
import io.netty.channel.uring.IoUringIoHandle;
import io.netty.channel.uring.IoUringIoOps;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Submits hintio's calls to the ring of one event loop, which Netty owns. Any thread may submit a call, but only the
 * loop touches this object's state and runs the callbacks. A callback gets the kernel's result: a count, or a negated
 * errno.
 */
final class Ring implements IoUringIoHandle {
    static final byte READ = 22;
    static final byte WRITE = 23;
    static final int MAX_DEPTH = Short.MAX_VALUE + 1;

    private static final Logger LOG = Logs.of(Ring.class);
    private static final byte OPENAT2 = 28;
    private static final byte IOSQE_ASYNC = 16;
    private static final short NONE = 0;

    private static final int OPEN_HOW_BYTES = 24;
    private static final int PATH_MAX = 4096;
    private static final long RESOLVE_NO_SYMLINKS = 4;
    private static final int MAX_IDLE_PATHS = 64;

    // The kernel copies cached bytes while the loop submits the call, so a submission uses up the loop's time. These
    // two constants estimate how much.
    private static final int CALL_NANOS = 500;
    private static final int COPIED_BYTES_PER_NANO = 16;

    /**
     * The kernel hands a batch of calls to a device only after it has queued the last one. Small batches let the device
     * start sooner.
     */
    private static final int DEVICE_CALLS_PER_SLICE = 4;

    private final IoEventLoop loop;
    private final Limits limits;
    private final TimeSlice slice;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private final Deque<Scratch> idlePaths = new ArrayDeque<>();
    private final @Nullable IntConsumer[] callbacks;
    private final int[] freeSlots;
    private int freeCount;

    private @Nullable IoRegistration registration;

    Ring(IoEventLoop loop, Limits limits) {
        this.loop = loop;
        this.limits = limits;
        this.slice = new TimeSlice(loop);
        this.callbacks = new IntConsumer[limits.depth];
        this.freeSlots = IntStream.range(0, limits.depth).toArray();
        this.freeCount = limits.depth;
    }

    void submit(byte opcode, Start start, int descriptor, long offset, long address, int length, IntConsumer callback) {
        if (loop.inEventLoop() && waiting.isEmpty() && hasRoom()) {
            push(opcode, start, descriptor, offset, address, length, callback);
        } else {
            enqueue(() -> push(opcode, start, descriptor, offset, address, length, callback));
        }
    }

    /** Opens a path that must have no symbolic link in it. */
    void open(byte[] path, int flags, IntConsumer callback) {
        if (path.length > PATH_MAX) {
            callback.accept(-Errno.ENAMETOOLONG.number());
        } else {
            // pushOpen copies the path to native memory only when the ring has room, so an open that waits holds none.
            enqueue(() -> pushOpen(path, flags, callback));
        }
    }

    private void enqueue(Runnable push) {
        if (loop.inEventLoop()) {
            waiting.add(push);
            pushWaiting();
        } else {
            loop.execute(() -> enqueue(push));
        }
    }

    private void pushWaiting() {
        while (!waiting.isEmpty() && hasRoom()) {
            waiting.remove().run();
        }
    }

    private boolean hasRoom() {
        return freeCount > 0 && !slice.isOver();
    }

    private void pushOpen(byte[] path, int flags, IntConsumer callback) {
        Scratch memory;
        try {
            memory = idlePaths.isEmpty() ? Scratch.allocate(OPEN_HOW_BYTES + PATH_MAX) : idlePaths.removeLast();
        } catch (OutOfMemoryError | LinkageError refused) {
            callback.accept(-Errno.EOPNOTSUPP.number());
            return;
        }
        memory.bytes().putLong(0, flags).putLong(16, RESOLVE_NO_SYMLINKS).put(OPEN_HOW_BYTES, path);
        long how = memory.address();
        push(OPENAT2, Start.FROM_CACHE, Linux.AT_FDCWD, how, how + OPEN_HOW_BYTES, OPEN_HOW_BYTES, result -> {
            if (idlePaths.size() < MAX_IDLE_PATHS) {
                idlePaths.addLast(memory);
            }
            callback.accept(result);
        });
    }

    private void push(
            byte opcode, Start start, int descriptor, long offset, long address, int length, IntConsumer callback) {
        int slot = freeSlots[--freeCount];
        callbacks[slot] = callback;
        byte flags = start == Start.ON_WORKER ? IOSQE_ASYNC : 0;
        try {
            registration().submit(entry(opcode, flags, descriptor, offset, address, length, slot));
        } catch (RuntimeException | OutOfMemoryError | LinkageError refused) {
            LOG.debug("The ring took no submission", refused);
            complete(slot, -Errno.EOPNOTSUPP.number());
            return;
        }
        slice.spend(
                switch (start) {
                    case FROM_CACHE -> CALL_NANOS + length / COPIED_BYTES_PER_NANO;
                    case ON_DEVICE -> TimeSlice.NANOS / DEVICE_CALLS_PER_SLICE;
                    case ON_WORKER -> CALL_NANOS;
                });
        if (slice.isOver()) {
            slice.yieldThen(this::pushWaiting);
        }
    }

    /**
     * Makes a submission entry whose user data is the slot's number. The constructor that takes a short is deprecated,
     * but Netty has had the wider one only since 4.2.14, and frameworks pin older releases. Every slot's number fits a
     * short.
     */
    @SuppressWarnings("deprecation")
    private static IoUringIoOps entry(
            byte opcode, byte flags, int descriptor, long offset, long address, int length, int slot) {
        return new IoUringIoOps(
                opcode, flags, NONE, descriptor, offset, address, length, 0, (short) slot, NONE, NONE, 0, 0);
    }

    /** Throws a {@link LinkageError} if the Netty on the class path cannot make this class's entries. */
    static void link() {
        entry(READ, (byte) 0, 0, 0, 0, 0, 0);
    }

    private IoRegistration registration() {
        if (registration == null) {
            // On the loop's own thread, Netty registers before it returns.
            registration = requireNonNull(loop.register(this).getNow(), "the event loop is shutting down");
            TrialRing.raiseWorkerLimit(limits.workers);
        }
        return registration;
    }

    @Override
    @SuppressWarnings("deprecation") // see entry
    public void handle(IoRegistration source, IoEvent event) {
        IoUringIoEvent completion = (IoUringIoEvent) event;
        complete(completion.data(), completion.res());
        pushWaiting();
    }

    private void complete(int slot, int result) {
        IntConsumer callback = requireNonNull(callbacks[slot]);
        callbacks[slot] = null;
        freeSlots[freeCount++] = slot;
        try {
            callback.accept(result);
        } catch (RuntimeException | LinkageError thrown) {
            // Only log it. If the exception reached Netty, Netty would put the event loop to sleep.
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

    /** How the kernel begins a call. */
    enum Start {
        /** The kernel starts the call during the submission, and finishes it there if its caches have the answer. */
        FROM_CACHE,
        /** The kernel queues the call for a device during the submission. */
        ON_DEVICE,
        /** The kernel hands the call to one of its worker threads, because the call could hold up the loop. */
        ON_WORKER
    }

    /** How many calls may be in flight, and how many worker threads the kernel may use for them. */
    record Limits(int depth, int workers) {}
}
