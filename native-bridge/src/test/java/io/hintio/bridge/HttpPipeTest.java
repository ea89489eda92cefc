package io.hintio.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.vertx.FileReadStream;
import io.hintio.vertx.FileWriteStream;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.streams.Pipe;
import io.vertx.core.transport.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Files piped to and from a loopback HTTP server, on an application's own Vert.x. */
@ParameterizedClass
@ValueSource(strings = {"nio", "epoll", "io_uring"})
class HttpPipeTest {
    private static final byte[] CONTENT = Fixtures.randomBytes((24 << 20) + 17, 6);

    @Parameter
    String transportName;

    @TempDir
    Path directory;

    private Vertx vertx;
    private HintIO io;
    private HttpClient client;
    private int port;

    @BeforeEach
    void serve() {
        Transport transport = switch (transportName) {
            case "epoll" -> Transport.EPOLL;
            case "io_uring" -> Transport.IO_URING;
            default -> Transport.NIO;
        };
        Machine.require(transport != null && transport.available(), "Netty's " + transportName + " transport");
        vertx = Vertx.builder()
                .with(new VertxOptions().setEventLoopPoolSize(2))
                .withTransport(transport)
                .build();
        io = HintIO.create(vertx);
        client = vertx.createHttpClient();
        port = listen(this::handle);
    }

    @AfterEach
    void stop() {
        if (vertx != null) {
            io.close();
            vertx.close().await();
        }
    }

    private void handle(HttpServerRequest request) {
        String path = directory + request.path();
        Mono<Void> served = request.method().equals(HttpMethod.PUT)
                ? upload(request).then(Mono.defer(() -> mono(request.response().end())))
                : io.withFile(
                        path,
                        Mode.READ,
                        Info.of("ind_rd_buffer_size", "256k"),
                        file -> mono(FileReadStream.of(vertx, file)
                                .pipeTo(request.response().setChunked(true))));
        served.subscribe(null, failure -> request.connection().close());
    }

    /** As in docs/integration.md. */
    private Mono<Void> upload(HttpServerRequest request) {
        Pipe<Buffer> body = request.pipe();
        return io.withFile(
                        directory + request.path(),
                        Mode.WRITE.and(Mode.REPLACE),
                        file -> mono(body.to(FileWriteStream.of(vertx, file))))
                .doOnError(failure -> body.close());
    }

    @Test
    void aFileGoesUpAndComesDownUnchanged() throws IOException {
        Path original = Files.write(directory.resolve("original"), CONTENT);

        io.withFile(
                        original.toString(),
                        Mode.READ,
                        file -> mono(request(HttpMethod.PUT).compose(put -> put.send(FileReadStream.of(vertx, file)))))
                .block();
        io.withFile(
                        directory + "/copy",
                        Mode.WRITE.and(Mode.CREATE),
                        file -> mono(get().compose(response -> response.pipeTo(FileWriteStream.of(vertx, file)))))
                .block();

        assertThat(Files.mismatch(original, directory.resolve("served"))).isEqualTo(-1);
        assertThat(Files.mismatch(original, directory.resolve("copy"))).isEqualTo(-1);
    }

    @Test
    void aClientThatStopsReadingStopsTheServerAndItsLeavingFreesTheFile() throws IOException {
        long size = 4L << 30;
        io.withFile(directory + "/served", Mode.WRITE.and(Mode.CREATE), file -> file.setSize(size))
                .block();

        HttpClientResponse stalled = get().await();
        Eventually.until("the first read", () -> io.stats().reads().movedBytes() > 0);

        assertThat(Eventually.within(
                        Duration.ofMillis(700), () -> io.stats().reads().movedBytes() > 64 << 20))
                .isFalse();
        stalled.exceptionHandler(closed -> {}).request().connection().close();
        Eventually.until("the file to close", () -> io.stats().openFiles() == 0);
        assertThat(io.stats().reads().movedBytes()).isLessThan(size / 8);
    }

    @Test
    void anUploadThatBreaksOffLeavesTheOldFile() throws IOException {
        Path served = Files.writeString(directory.resolve("served"), "old");
        HttpClientRequest put = request(HttpMethod.PUT).await().setChunked(true).exceptionHandler(closed -> {});
        put.write(Buffer.buffer("half of the new")).await();
        Eventually.until("the first write", () -> io.stats().writes().movedBytes() > 0);

        put.connection().close();

        Eventually.until("the file to close", () -> io.stats().openFiles() == 0);
        assertThat(served).hasContent("old");
        assertThat(directory.toFile().list()).containsExactly("served");
    }

    @Test
    void anUploadThatBreaksOffBeforeItsFileIsOpenFailsAndLeavesNothing() {
        Promise<Mono<Void>> begun = Promise.promise();
        Promise<Void> left = Promise.promise();
        port = listen(request -> {
            request.connection().closeHandler(left::complete);
            begun.complete(upload(request));
        });
        HttpClientRequest put = request(HttpMethod.PUT).await().setChunked(true).exceptionHandler(closed -> {});
        put.write(Buffer.buffer("half of the new")).await();
        Mono<Void> upload = begun.future().await();

        put.connection().close();
        left.future().await();

        assertThatThrownBy(() -> upload.block(Duration.ofSeconds(30))).isInstanceOf(HttpClosedException.class);
        assertThat(io.stats().openFiles()).isZero();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aDownloadWhoseFileFailsDoesNotLookWhole() throws IOException {
        try (HintIO failing = failingHalfway()) {
            port = listen(request -> failing.withFile(
                            directory.resolve("original"),
                            Mode.READ,
                            file -> mono(request.response().send(FileReadStream.of(vertx, file))))
                    .onErrorComplete()
                    .subscribe());

            Future<Buffer> body =
                    request(HttpMethod.GET).compose(get -> get.send().compose(HttpClientResponse::body));

            assertThatThrownBy(body::await).isInstanceOf(HttpClosedException.class);
        }
    }

    @Test
    void anUploadWhoseFileFailsReplacesNothing() throws IOException {
        Path served = Files.writeString(directory.resolve("served"), "old");
        try (HintIO failing = failingHalfway()) {
            HttpClientRequest put = request(HttpMethod.PUT).await().setChunked(true);

            Mono<Void> upload = failing.withFile(
                    directory.resolve("original"),
                    Mode.READ,
                    file -> mono(FileReadStream.of(vertx, file).pipeTo(put)));

            assertThat(Fixtures.failureOf(upload).errno()).contains(Errno.EIO);
            Eventually.until(
                    "the server's file to close",
                    () -> io.stats().opens() == 1 && io.stats().openFiles() == 0);
            assertThat(served).hasContent("old");
        }
    }

    private HintIO failingHalfway() throws IOException {
        Files.write(directory.resolve("original"), CONTENT);
        FaultyDriver driver = FaultyDriver.over("nio");
        driver.on(DriverCall.Kind.READ)
                .where(call -> call.offset() > CONTENT.length / 2)
                .fail(Errno.EIO);
        return driver.builder().build();
    }

    private int listen(Handler<HttpServerRequest> handler) {
        return vertx.createHttpServer()
                .requestHandler(handler)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
    }

    private Future<HttpClientRequest> request(HttpMethod method) {
        return client.request(method, port, "127.0.0.1", "/served");
    }

    /** The response, paused on its own loop before any of its body can arrive. */
    private Future<HttpClientResponse> get() {
        return request(HttpMethod.GET).compose(request -> {
            Future<HttpClientResponse> paused = request.response().map(HttpClientResponse::pause);
            request.end();
            return paused;
        });
    }

    private static <T> Mono<T> mono(Future<T> future) {
        return Mono.fromCompletionStage(future.toCompletionStage());
    }
}
