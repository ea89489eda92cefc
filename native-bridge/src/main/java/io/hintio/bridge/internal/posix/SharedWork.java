package io.hintio.bridge.internal.posix;

import io.hintio.internal.reactive.Loop;
import io.hintio.internal.reactive.TimeSlice;
import io.netty.channel.EventLoop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Runs short calls that never wait. An event loop runs them, and one pool thread helps when they pile up. Both take
 * calls from the same queue, so no call has to wait for the helper to wake. The queue needs no limit of its own, since
 * each file's queue depth limits its calls.
 */
public final class SharedWork {
    /**
     * How many calls must pile up before the loop wakes a helper. The loop finishes fewer before the helper is awake.
     */
    private static final int WORTH_A_HELPER = 12;

    /**
     * How long an idle helper waits for more calls. In that time the loop can turn a batch of results into new calls.
     */
    private static final long HELPER_PATIENCE_NANOS = 30_000;

    private static final long ESTIMATED_CALL_NANOS = 4_000;

    private static final boolean SEVERAL_CORES = Runtime.getRuntime().availableProcessors() > 1;

    private final EventLoop loop;
    private final Executor pool;
    private final Queue<Runnable> calls = new ConcurrentLinkedQueue<>();
    private volatile boolean helped;

    // Loop only.
    private int addedSinceWork;
    private final TimeSlice slice;
    private boolean workPlanned;
    private boolean yielding;

    public SharedWork(EventLoop loop, Executor pool) {
        this.loop = loop;
        this.pool = pool;
        this.slice = new TimeSlice(loop);
    }

    /** On the loop's thread this queues the call. On any other thread it runs the call at once. */
    public void add(Runnable call) {
        if (!isLoopThread()) {
            call.run();
            return;
        }
        calls.add(call);
        // On one core a helper is called only while the loop has paused this work for other tasks. Those tasks may keep
        // adding calls, such as the closes of many files, which would otherwise pile up.
        if (++addedSinceWork % WORTH_A_HELPER == 0 && (SEVERAL_CORES || yielding) && !helped) {
            callHelper();
        }
        if (!workPlanned) {
            workPlanned = true;
            loop.execute(this::work);
        }
    }

    boolean isLoopThread() {
        return loop.inEventLoop();
    }

    private void work() {
        addedSinceWork = 0;
        yielding = false;
        for (; !slice.isOver(); slice.spend(ESTIMATED_CALL_NANOS)) {
            Runnable call = calls.poll();
            if (call == null) {
                workPlanned = false;
                return;
            }
            Loop.guarded(call);
        }

        yielding = true;
        slice.yieldThen(this::work);
    }

    private void callHelper() {
        helped = true;
        try {
            pool.execute(this::help);
        } catch (RuntimeException | OutOfMemoryError noThread) {
            helped = false;
        }
    }

    private void help() {
        for (long lastCall = System.nanoTime(); System.nanoTime() - lastCall < HELPER_PATIENCE_NANOS; ) {
            Runnable call = calls.poll();
            if (call == null) {
                Thread.onSpinWait();
            } else {
                Loop.guarded(call);
                lastCall = System.nanoTime();
            }
        }
        helped = false;
    }
}
