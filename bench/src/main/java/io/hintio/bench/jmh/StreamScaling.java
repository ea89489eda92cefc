package io.hintio.bench.jmh;

import io.hintio.HintIO;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Many streamed copies at once, and ten times as many. An operation is all of them. */
@State(Scope.Benchmark)
public class StreamScaling {
    /**
     * The memory budget, as a value for {@link Library#variable}. It is so small that even the smaller number of
     * streams runs short of memory.
     */
    public static final String BUDGET = "HINTIO_POOL_SIZE=8M";

    private static final int STREAMS = 32;
    private static final int FILE_BYTES = 1 << 20;

    @Param({"1", "10"})
    public int times;

    private Path source = Path.of("");

    @Setup
    public void prepare() throws IOException {
        source = DataFiles.cached(DataFiles.directory().resolve("streamed.dat"), FILE_BYTES);
    }

    @Benchmark
    public @Nullable Long copy(Library library) {
        int streams = times * STREAMS;
        return Flux.range(0, streams)
                .flatMap(stream -> copyTo(library.io(), source.resolveSibling("stream-" + stream)), streams)
                .reduce(Long::sum)
                .block();
    }

    private Mono<Long> copyTo(HintIO io, Path target) {
        return io.withFile(
                source,
                Mode.READ,
                in -> io.withFile(
                        target,
                        Mode.WRITE.and(Mode.CREATE, Mode.DELETE_ON_CLOSE),
                        out -> out.write(in.scan(buffer -> buffer))));
    }
}
