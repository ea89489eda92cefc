package snippets;

import static io.hintio.core.Mode.READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.micrometer.HintIOMetrics;
import io.hintio.provider.HintPaths;
import io.hintio.vertx.FileReadStream;
import io.hintio.vertx.FileWriteStream;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.NIOFSDirectory;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class IntegrationTest extends Page {
// From integration.md:
static Mono<Void> download(Vertx vertx, HintIO io, String path, HttpServerResponse response) {
    return io.withFile(path, Mode.READ, file -> Mono.fromCompletionStage(
            FileReadStream.of(vertx, file).pipeTo(response.setChunked(true)).toCompletionStage()));
}

static Mono<Void> upload(Vertx vertx, HintIO io, String path, HttpServerRequest request) {
    request.pause();    // or the body would arrive while the file is being opened
    return io.withFile(path, Mode.WRITE.and(Mode.REPLACE), file -> Mono.fromCompletionStage(
            request.pipeTo(FileWriteStream.of(vertx, file)).toCompletionStage()));
}
// End.

    @Test
    void aVertxServerTakesAndSendsAFile() throws Exception {
        Vertx vertx = Vertx.vertx();
        try (HintIO io = HintIO.create(vertx)) {
            int port = vertx.createHttpServer()
                    .requestHandler(request -> (request.path().equals("/up")
                                    ? upload(vertx, io, "data", request).doOnSuccess(done -> request.response().end())
                                    : download(vertx, io, "data", request.response()))
                            .subscribe(null, failure -> request.response().reset()))
                    .listen(0, "127.0.0.1")
                    .await()
                    .actualPort();
            URI server = URI.create("http://127.0.0.1:" + port);
            HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

            client.send(
                    HttpRequest.newBuilder(server.resolve("/up")).PUT(BodyPublishers.ofByteArray(CONTENT)).build(),
                    BodyHandlers.discarding());

            assertThat(Path.of("data")).hasBinaryContent(CONTENT);
            assertThat(client.send(HttpRequest.newBuilder(server.resolve("/down")).build(), BodyHandlers.ofByteArray()).body())
                    .isEqualTo(CONTENT);
        } finally {
            vertx.close().await();
        }
    }

    @Test
    void lucene() throws IOException {
// From provider.md:
Path index = Path.of(URI.create("hintio:///scratch/index"));    // the directory /scratch/index
Directory lucene = new NIOFSDirectory(index);
// End.
        try (lucene) {
            try (IndexOutput out = lucene.createOutput("segment", IOContext.DEFAULT)) {
                out.writeBytes(CONTENT, CONTENT.length);
            }
            try (IndexInput in = lucene.openInput("segment", IOContext.DEFAULT)) {
                in.seek(5000);
                assertThat(in.readByte()).isEqualTo(CONTENT[5000]);
            }
        }
        assertThat(Path.of("index/segment")).hasBinaryContent(CONTENT);
    }

    @Test
    void hintsForOneOpenOfTheProvider() throws IOException {
        Path path = HintPaths.wrap(file("data"), io);
// From provider.md:
InputStream in = Files.newInputStream(path, HintPaths.hints(Info.of("access_style", "sequential")));
// End.
        try (in) {
            assertThat(in).hasBinaryContent(CONTENT);
        }
    }

    @Test
    void micrometer() throws IOException {
        MeterRegistry registry = new SimpleMeterRegistry();
// From metrics.md:
new HintIOMetrics(io).bindTo(registry);    // io.hintio.micrometer; a second argument adds tags
// End.
        io.withFile(file("data"), READ, file -> file.read(0, ByteBuffer.allocate(100))).block();

        assertThat(registry.get("hintio.requested").tag("direction", "read").functionCounter().count()).isEqualTo(100);
    }
}
