package io.hintio.bench.everyday;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The streams of {@code ParallelFile}, with buffers that the subscriber owns. */
final class ReactiveWay extends AsyncWay {
    private final HintIO io = HintIO.create();

    @Override
    Mono<Long> write(Path path, long bytes) {
        Flux<ByteBuffer> chunks = Flux.range(0, (int) ((bytes + chunk.length - 1) / chunk.length))
                .map(number ->
                        ByteBuffer.wrap(chunk, 0, (int) Math.min(chunk.length, bytes - (long) number * chunk.length)));
        return io.withFile(path, Mode.WRITE.and(Mode.CREATE), file -> file.write(chunks));
    }

    @Override
    Mono<Long> read(Path path) {
        return io.withFile(
                path, Mode.READ, file -> file.stream().reduce(0L, (sum, buffer) -> sum + buffer.remaining()));
    }
}
