package io.hintio.provider;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadedClassesTest {
    @ParameterizedTest
    @ValueSource(strings = {"automatic", "enable"})
    void callsThatBlockLoadNothingOfReactorNettyOrVertx(String buffering, @TempDir Path directory) {
        String log = ChildJvm.of(User.class)
                .options("-Xlog:class+load")
                .args("hintio://" + directory.toUri().getRawPath())
                .env("HINTIO_HINTS", "/*:hintio_buffering=" + buffering)
                .run()
                .succeeded()
                .out();

        assertThat(log.lines().map(line -> line.replaceAll(".*] | source.*", "")))
                .contains("io.hintio.BlockingFile")
                .filteredOn(name -> name.matches("(reactor|org\\.reactivestreams|io\\.netty|io\\.vertx)\\..*"))
                .isEmpty();
    }

    static final class User {
        public static void main(String[] args) throws IOException {
            Path root = Files.createDirectory(Path.of(URI.create(args[0])).resolve("new"));
            Path file = Files.write(root.resolve("file"), new byte[20 << 20]);
            try (InputStream in = Files.newInputStream(file)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
                channel.lock().release();
                channel.write(ByteBuffer.allocate(1), channel.size());
                channel.force(true);
            }
            Path copy = Files.copy(file, root.resolve("copy"), COPY_ATTRIBUTES);
            Files.delete(Files.move(copy, root.resolve("moved")));
            Files.deleteIfExists(copy);
            try (Stream<Path> all = Files.walk(root)) {
                System.out.println(all.count());
            }
        }
    }
}
