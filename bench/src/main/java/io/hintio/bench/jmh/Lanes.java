package io.hintio.bench.jmh;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/**
 * Keeps 32 asynchronous calls in flight, and samples their latency. Each lane makes its next call when its last one has
 * ended. Every contender is driven in this same way.
 */
final class Lanes {
    static final int DEPTH = 32;
    static final int CALLS_PER_LANE = 2048;
    static final int CALLS = DEPTH * CALLS_PER_LANE;

    private static final int SAMPLE_EVERY = 16;

    private Lanes() {}

    /** Makes {@link #CALLS} calls and waits until all have ended. {@code starter} makes the first call of each lane. */
    static void run(Executor starter, Call call) {
        List<Lane> lanes = IntStream.range(0, DEPTH)
                .mapToObj(index -> new Lane(index, call))
                .toList();
        starter.execute(() -> lanes.forEach(Lane::next));
        lanes.forEach(lane -> lane.finished.join());
    }

    /** One asynchronous call, which ends with {@link Lane#next} or {@link Lane#fail}. */
    @FunctionalInterface
    interface Call {
        void make(Lane lane);
    }

    /** One chain of calls. */
    static final class Lane {
        final int index;
        final SplittableRandom random = new SplittableRandom();

        private final Call call;
        private final CompletableFuture<Void> finished = new CompletableFuture<>();
        private int made;
        private long sampleBegan;

        private Lane(int index, Call call) {
            this.index = index;
            this.call = call;
        }

        void next() {
            if (made % SAMPLE_EVERY == 1) {
                CostProfiler.sampleLatency(System.nanoTime() - sampleBegan);
            }
            if (made == CALLS_PER_LANE) {
                finished.complete(null);
                return;
            }
            if (made++ % SAMPLE_EVERY == 0) {
                sampleBegan = System.nanoTime();
            }
            call.make(this);
        }

        /**
         * Makes the next call if the read moved the whole block, and fails otherwise, so that no contender gains by
         * reading less.
         */
        void nextIfRead(long count, int wanted) {
            if (count == wanted) {
                next();
            } else {
                fail(new IllegalStateException("read " + count + " of " + wanted + " bytes"));
            }
        }

        void fail(Throwable failure) {
            finished.completeExceptionally(failure);
        }
    }
}
