package io.hintio.internal.mount;

import io.hintio.core.Settings;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.threads.BlockingPool;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the queues of all mounts of one {@code HintIO} go by.
 *
 * @param busyThreads how many calls hold a thread now, on all mounts together
 * @param pipeThreads how many calls on pipes hold one, beside those
 * @param maxNameCalls the most calls about names that one mount has in flight
 * @param maxQueued the most unfinished calls about names on one mount
 * @param stallTimeout zero for none
 */
record Limits(
        BlockingPool pool,
        int threads,
        AtomicInteger busyThreads,
        AtomicInteger pipeThreads,
        boolean ofPipes,
        int maxNameCalls,
        int maxQueued,
        Duration stallTimeout,
        boolean failsOnStall) {
    static Limits of(Settings settings, BlockingPool pool) {
        return new Limits(
                pool,
                settings.get(EngineSettings.THREADS),
                new AtomicInteger(),
                new AtomicInteger(),
                false,
                settings.get(EngineSettings.QUEUE_DEPTH),
                settings.get(EngineSettings.MAX_QUEUED),
                settings.get(EngineSettings.STALL_TIMEOUT),
                settings.get(EngineSettings.ON_STALL) == EngineSettings.OnStall.FAIL);
    }

    /**
     * The limits for calls on pipes, each of which gets a thread of its own. If it had to wait for one, the readers of
     * silent pipes could hold up the very write that they are waiting for.
     */
    Limits forPipes() {
        return new Limits(
                pool, threads, busyThreads, pipeThreads, true, maxNameCalls, maxQueued, stallTimeout, failsOnStall);
    }

    /**
     * Whether a mount that holds this many threads may take another. It may while it holds no more than are still free.
     * So a mount that hangs takes at most half of the threads, and a second one half of the rest. A mount that holds
     * none always gets one.
     */
    boolean allowsAnotherThread(int held) {
        return ofPipes || held <= Math.max(0, threads - busyThreads.get());
    }

    void threadTaken() {
        (ofPipes ? pipeThreads : busyThreads).incrementAndGet();
        int needed = Math.max(threads, busyThreads.get()) + pipeThreads.get();
        if (needed > threads) {
            pool.allowAtLeast(needed);
        }
    }

    void threadFreed() {
        (ofPipes ? pipeThreads : busyThreads).decrementAndGet();
    }
}
