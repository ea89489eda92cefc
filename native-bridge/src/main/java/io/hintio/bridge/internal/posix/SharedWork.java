package io.hintio.bridge.internal.posix;

import io.netty.channel.EventLoop;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Short calls that never wait, done by a file's loop and, when they pile up, by one pool thread as well. Both take from
 * one queue, so no call waits for a thread to wake. The file's queue depth bounds it.
 */
final class SharedWork {
    /** Fewer calls are over before a sleeping thread has woken. */
    private static final int WORTH_A_HELPER = 16;

    /** Long enough for the loop to turn a batch of results into new calls. */
    private static final long HELPER_PATIENCE_NANOS = 30_000;

    /** Netty runs queued tasks for up to a second before it polls, so after this many a timer carries on. */
    private static final int CALLS_PER_TURN = 256;

    private static final boolean SEVERAL_CORES = Runtime.getRuntime().availableProcessors() > 1;

    private final EventLoop loop;
    private final Executor pool;
    private final Queue<Runnable> calls = new ConcurrentLinkedQueue<>();
    private volatile boolean helped;

    // Loop only.
    private int added;
    private int callsThisTurn;

    SharedWork(EventLoop loop, Executor pool) {
        this.loop = loop;
        this.pool = pool;
    }

    /** From the loop. The call must not throw. */
    void add(Runnable call) {
        calls.add(call);
        added++;
        if (added == 1 && callsThisTurn < CALLS_PER_TURN) {
            loop.execute(this::work);
        } else if (added == 1) {
            callsThisTurn = 0;
            loop.schedule(this::work, 0, TimeUnit.NANOSECONDS);
        }
    }

    private void work() {
        boolean wantsHelp = added >= WORTH_A_HELPER && SEVERAL_CORES && !helped;
        callsThisTurn += added;
        added = 0;
        if (wantsHelp) {
            callHelper();
        }
        for (Runnable call = calls.poll(); call != null; call = calls.poll()) {
            call.run();
        }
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
                call.run();
                lastCall = System.nanoTime();
            }
        }
        helped = false;
    }
}
