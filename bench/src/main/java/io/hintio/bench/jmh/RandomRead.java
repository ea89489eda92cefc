package io.hintio.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.OpenOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Random 4 KiB reads of a 1 GiB file, 32 in flight. An operation is one read. */
@State(Scope.Benchmark)
@OperationsPerInvocation(Lanes.CALLS)
public class RandomRead {
    private static final int BLOCK = 4096;

    private final List<ByteBuffer> buffers =
            Stream.generate(() -> DataFiles.aligned(BLOCK)).limit(Lanes.DEPTH).toList();

    /** One {@code Mono} per read. */
    @Benchmark
    public void hintio(Library library, Source source) {
        Info info = Info.of("direct_read", Boolean.toString(source.direct));
        ParallelFile file = requireNonNull(
                library.io().open(source.path.toString(), Mode.READ, info).block());
        Lanes.run(
                task -> file.settled().doOnSuccess(onLoop -> task.run()).subscribe(),
                lane -> file.read(offset(lane), buffers.get(lane.index).clear())
                        .subscribe(count -> lane.nextIfRead(count, BLOCK), lane::fail));
        file.close().block();
    }

    /** Vert.x's {@code AsyncFile}, which offers no direct I/O. */
    @Benchmark
    public void asyncFile(Peer peer, Source source) {
        CompletableFuture<AsyncFile> opened = new CompletableFuture<>();
        OpenOptions readOnly = new OpenOptions().setWrite(false).setCreate(false);
        peer.onLoop(() -> peer.vertx
                .fileSystem()
                .open(source.path.toString(), readOnly)
                .onComplete(opened::complete, opened::completeExceptionally));
        AsyncFile file = opened.join();
        List<Buffer> targets =
                Stream.generate(() -> Buffer.buffer(BLOCK)).limit(Lanes.DEPTH).toList();
        Lanes.run(
                peer::onLoop,
                lane -> peer.whenEnded(
                        file.read(targets.get(lane.index), 0, offset(lane), BLOCK),
                        lane,
                        buffer -> lane.nextIfRead(buffer.length(), BLOCK)));
        file.close().await();
    }

    @Benchmark
    public void asynchronousFileChannel(Source source) throws IOException, ReflectiveOperationException {
        // Look the option up by name, because newer compilers warn about any use of its class.
        OpenOption mode = source.direct
                ? (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                        .getField("DIRECT")
                        .get(null)
                : StandardOpenOption.READ;
        CompletionHandler<Integer, Lanes.Lane> handler = new CompletionHandler<>() {
            @Override
            public void completed(Integer count, Lanes.Lane lane) {
                lane.nextIfRead(count, BLOCK);
            }

            @Override
            public void failed(Throwable failure, Lanes.Lane lane) {
                lane.fail(failure);
            }
        };
        try (AsynchronousFileChannel channel =
                AsynchronousFileChannel.open(source.path, StandardOpenOption.READ, mode)) {
            Lanes.run(
                    Runnable::run, lane -> channel.read(buffers.get(lane.index).clear(), offset(lane), lane, handler));
        }
    }

    private static long offset(Lanes.Lane lane) {
        return lane.random.nextLong(DataFiles.BIG_BYTES / BLOCK) * BLOCK;
    }

    /** The file, and whether to bypass the page cache. */
    @State(Scope.Benchmark)
    public static class Source {
        @Param("false")
        public boolean direct;

        Path path = Path.of("");

        @Setup
        public void prepare() throws IOException {
            path = DataFiles.big(DataFiles.directory());
        }
    }
}
