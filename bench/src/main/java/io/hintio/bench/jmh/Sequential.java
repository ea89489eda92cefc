package io.hintio.bench.jmh;

import io.hintio.core.Mode;
import io.vertx.core.file.OpenOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;

/** A cached scan and an unsynced write of 1 GiB, from open to close. An operation is one MiB. */
@State(Scope.Benchmark)
@OperationsPerInvocation(Sequential.MIB)
public class Sequential {
    static final int MIB = (int) (DataFiles.BIG_BYTES >> 20);

    private String source = "";

    @Setup
    public void prepare() throws IOException {
        source = DataFiles.big(DataFiles.directory()).toString();
    }

    @Benchmark
    public void hintioScan(Library library) {
        check(library.io()
                .withFile(
                        source,
                        Mode.READ,
                        file -> file.scan(ByteBuffer::remaining).reduce(0L, Long::sum))
                .block());
    }

    @Benchmark
    public void asyncFileStream(Peer peer) {
        CompletableFuture<Long> total = new CompletableFuture<>();
        long[] bytes = {0};
        peer.onLoop(() -> peer.vertx
                .fileSystem()
                .open(source, new OpenOptions().setWrite(false).setCreate(false))
                .onComplete(
                        file -> file.exceptionHandler(total::completeExceptionally)
                                .endHandler(end -> file.close().onComplete(closed -> total.complete(bytes[0])))
                                .handler(buffer -> bytes[0] += buffer.length()),
                        total::completeExceptionally));
        check(total.join());
    }

    @Benchmark
    public void hintioWrite(Library library, Target target) {
        check(library.io()
                .withFile(
                        target.path.toString(),
                        Mode.WRITE.and(Mode.CREATE),
                        file -> file.write(Flux.range(0, MIB).map(i -> target.content)))
                .block());
    }

    private static void check(@Nullable Long moved) {
        if (moved == null || moved != DataFiles.BIG_BYTES) {
            throw new IllegalStateException("moved " + moved + " bytes");
        }
    }

    /** A file that does not exist yet. */
    @State(Scope.Benchmark)
    public static class Target {
        final ByteBuffer content = DataFiles.aligned(1 << 20);
        Path path = Path.of("");

        @Setup
        public void prepare() throws IOException {
            path = DataFiles.directory().resolve("written.dat");
        }

        @TearDown(Level.Invocation)
        public void remove() throws IOException {
            Files.delete(path);
        }
    }
}
