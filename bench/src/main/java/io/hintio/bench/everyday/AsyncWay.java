package io.hintio.bench.everyday;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Takes several files at once, and gives each its bytes in chunks, as a server does. */
abstract class AsyncWay implements Way {
    private static final int FILES_AT_ONCE = 16;

    final byte[] chunk = new byte[48 << 10];

    AsyncWay() {
        new Random(1).nextBytes(chunk);
    }

    abstract Mono<Long> write(Path file, long bytes);

    abstract Mono<Long> read(Path file);

    @Override
    public final void write(List<Path> files, long bytesEach) {
        sum(files, file -> write(file, bytesEach));
    }

    @Override
    public final long read(List<Path> files) {
        return sum(files, this::read);
    }

    private static long sum(List<Path> files, Function<Path, Mono<Long>> each) {
        return requireNonNull(Flux.fromIterable(files)
                .flatMap(each, FILES_AT_ONCE)
                .reduce(0L, Long::sum)
                .block());
    }
}
