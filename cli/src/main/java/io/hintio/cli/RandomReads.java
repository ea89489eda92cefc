package io.hintio.cli;

import io.hintio.ParallelFile;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Keeps a number of random block reads in flight, through a warm-up and then a timed stretch. The file's loop only. */
final class RandomReads {
    private static final int PAGE_BYTES = 4096;

    /** The clock costs a fiftieth of a cached read, so it is read once for this many bytes. */
    private static final int BYTES_PER_CLOCK = 64 << 10;

    private final SplittableRandom random = new SplittableRandom();
    private final Sinks.One<Double> rate = Sinks.one();
    private final Consumer<Throwable> onFailure = this::fail;
    private final ParallelFile file;
    private final long blocks;
    private final int blockBytes;
    private long reads;
    private long nextClockAt;
    private long readsInWarmUp;
    private long timedFrom;
    private long warmUntil;
    private long timedNanos;
    private boolean stopped;

    RandomReads(ParallelFile file, long fileBytes, int blockBytes) {
        this.file = file;
        this.blocks = fileBytes / blockBytes;
        this.blockBytes = blockBytes;
    }

    /** Starts at once. The last reads may still be in flight when the rate is signalled. */
    Mono<Double> perSecond(ByteBuffer memory, double warmUpSeconds, double seconds) {
        timedFrom = System.nanoTime();
        warmUntil = timedFrom + (long) (warmUpSeconds * 1e9);
        timedNanos = (long) (seconds * 1e9);
        for (int at = 0; at < memory.capacity(); at += blockBytes) {
            new Lane(memory.slice(at, blockBytes)).read();
        }
        return rate.asMono();
    }

    /** Aligned, so that direct reads need no staging. */
    static ByteBuffer memoryFor(int depth, int blockBytes) {
        return ByteBuffer.allocateDirect(depth * blockBytes + 2 * PAGE_BYTES)
                .alignedSlice(PAGE_BYTES)
                .slice(0, depth * blockBytes);
    }

    private void readClock() {
        long now = System.nanoTime();
        nextClockAt = reads + BYTES_PER_CLOCK / Math.max(blockBytes, PAGE_BYTES);
        if (timedFrom - warmUntil < 0) {
            timedFrom = now;
            readsInWarmUp = reads;
        } else if (now - timedFrom >= timedNanos) {
            stopped = true;
            rate.tryEmitValue((reads - readsInWarmUp) * 1e9 / (now - timedFrom));
        }
    }

    private void fail(Throwable failure) {
        stopped = true;
        rate.tryEmitError(failure);
    }

    /** One chain of reads. */
    private final class Lane implements Consumer<Long> {
        private final ByteBuffer buffer;

        Lane(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        void read() {
            if (!stopped) {
                file.readFully(random.nextLong(blocks) * blockBytes, buffer.clear())
                        .subscribe(this, onFailure);
            }
        }

        @Override
        public void accept(Long count) {
            if (++reads >= nextClockAt && !stopped) {
                readClock();
            }
            read();
        }
    }
}
