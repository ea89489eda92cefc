package io.hintio.hosts;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.netty.channel.uring.IoUring;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A WebFlux server from Spring Boot's executable jar, where hintio's jars are nested in another. */
class WebFluxIT {
    private static final String LOOPBACK = "127.0.0.1";

    /** More than the sockets hold, so that a client which stops reading stalls the download. */
    private static final int FILE_BYTES = 32 << 20;

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private int port;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"standalone-boot3", "bridge-boot4"})
    void itTakesAndSendsAFileAndOutlivesClientsThatBreakOff(Host host) throws IOException {
        Machine.require(IoUring.isAvailable(), "io_uring");
        Path files = Files.createDirectory(directory.resolve("files"));
        byte[] content = new byte[FILE_BYTES];
        new Random(1).nextBytes(content);
        try (Child.Running server = start(host)) {
            assertThat(text("/driver")).isEqualTo("uring");

            assertThat(send(request("/files/data").PUT(BodyPublishers.ofByteArray(content))))
                    .asString()
                    .isEqualTo(String.valueOf(FILE_BYTES));
            assertThat(send(request("/files/data"))).isEqualTo(content);
            assertThat(send(request("/released/files/data").PUT(BodyPublishers.ofByteArray(content))))
                    .asString()
                    .isEqualTo(String.valueOf(FILE_BYTES));
            assertThat(send(request("/released/files/data"))).isEqualTo(content);
            assertThat(server.out()).doesNotContain(" WARN ", " ERROR ");

            breakOff("GET /files/data HTTP/1.1\r\nHost: test\r\n\r\n");
            breakOff("PUT /files/data HTTP/1.1\r\nHost: test\r\nContent-Length: 1000\r\n\r\nhalf");
            breakOff("PUT /files/data HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n");

            Eventually.until(
                    "the temporary files' removal", () -> files.toFile().list().length == 1);
            assertThat(send(request("/files/data"))).isEqualTo(content);
            assertThat(server.terminate().err()).isEmpty();
        }
    }

    @Test
    void theManualShowsTheControllerAsItIs() throws IOException {
        String controller = Files.readString(Path.of("src/programs/webflux/FileController.java"));

        assertThat(Path.of("../../docs/integration.md"))
                .content()
                .contains(controller.substring(controller.indexOf("@RestController")));
    }

    private Child.Running start(Host host) {
        List<String> command = new ArrayList<>(List.of(ChildJvm.JAVA, "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(List.of(Host.flagsThatNewJdksAskFor()));
        command.addAll(List.of("-jar", host.target().resolve("program.jar").toString()));
        command.addAll(List.of("--server.address=" + LOOPBACK, "--server.port=0"));
        Child.Running server = Child.of(command).directory(directory).start().awaitOutput(" is ready");
        port = Integer.parseInt(server.out().replaceFirst("(?s).*port (\\d+) is ready.*", "$1"));
        return server;
    }

    /** Hangs up once the server has the file open, and waits until it has closed it. */
    private void breakOff(String request) throws IOException {
        awaitOpenFiles(0);
        try (Socket socket = new Socket(LOOPBACK, port)) {
            socket.getOutputStream().write(request.getBytes(US_ASCII));
            awaitOpenFiles(1);
        }
        awaitOpenFiles(0);
    }

    private void awaitOpenFiles(int count) {
        Eventually.until(count + " open files", () -> text("/open").equals(String.valueOf(count)));
    }

    private String text(String path) {
        return new String(send(request(path)), US_ASCII);
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + LOOPBACK + ":" + port + path))
                .timeout(Eventually.PATIENCE);
    }

    private byte[] send(HttpRequest.Builder request) {
        HttpResponse<byte[]> response =
                client.sendAsync(request.build(), BodyHandlers.ofByteArray()).join();
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body();
    }
}
