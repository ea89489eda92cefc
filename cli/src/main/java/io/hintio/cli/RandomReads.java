package io.hintio.cli;

import io.hintio.ParallelFile;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Keeps a number of random block reads in flight for a time. */
final class RandomReads {
    private static final int PAGE_BYTES = 4096;

    private final SplittableRandom random = new SplittableRandom();
    private final List<ByteBuffer> buffers;
    private final int blockBytes;

    // Touched on the file's loop only.
    private long reads;

    RandomReads(int blockBytes, int depth) {
        // Aligned, so that direct reads need no staging.
        ByteBuffer memory =
                ByteBuffer.allocateDirect(depth * blockBytes + 2 * PAGE_BYTES).alignedSlice(PAGE_BYTES);
        this.buffers = IntStream.range(0, depth)
                .mapToObj(i -> memory.slice(i * blockBytes, blockBytes))
                .toList();
        this.blockBytes = blockBytes;
    }

    /** Must be subscribed to on the file's loop. */
    Mono<Double> perSecond(ParallelFile file, long fileBytes, double seconds) {
        return Mono.defer(() -> {
            reads = 0;
            long began = System.nanoTime();
            long deadline = began + (long) (seconds * 1e9);
            return Flux.fromIterable(buffers)
                    .flatMap(
                            buffer -> Mono.defer(() -> readBlock(file, fileBytes, buffer))
                                    .repeat(() -> System.nanoTime() - deadline < 0)
                                    .then(),
                            buffers.size())
                    .then(Mono.fromSupplier(() -> reads * 1e9 / (System.nanoTime() - began)));
        });
    }

    private Mono<Long> readBlock(ParallelFile file, long fileBytes, ByteBuffer buffer) {
        reads++;
        return file.readFully(random.nextLong(fileBytes / blockBytes) * blockBytes, buffer.clear());
    }
}
