package io.hintio.channel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.testing.DriverCall;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockingChannelTest {
    @TempDir
    Path directory;

    private final FaultyDriver driver = FaultyDriver.over("nio");
    private final HintIO io = driver.builder().build();

    @AfterEach
    void stop() {
        io.close();
    }

    @Test
    void behavesAsTheJdksChannelUnderRandomCalls() throws IOException {
        long seed = 11;
        Random random = new Random(seed);
        try (SeekableByteChannel ours = open("ours", Mode.READ_WRITE.and(Mode.CREATE));
                SeekableByteChannel jdk = Files.newByteChannel(
                        directory.resolve("jdk"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.CREATE)) {
            for (int step = 0; step < 500; step++) {
                int call = random.nextInt(4);
                int amount = random.nextInt(8) == 0 ? 0 : random.nextInt(5000);
                assertThat(apply(ours, call, amount))
                        .as("seed %d, step %d", seed, step)
                        .isEqualTo(apply(jdk, call, amount));
            }
        }
        assertThat(directory.resolve("ours")).hasSameBinaryContentAs(directory.resolve("jdk"));
    }

    private static List<Object> apply(SeekableByteChannel channel, int call, int amount) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(Fixtures.randomBytes(amount, amount));
        long result = switch (call) {
            case 0 -> channel.write(buffer);
            case 1 -> channel.read(buffer);
            case 2 -> channel.position(amount).position();
            default -> channel.truncate(2L * amount).size();
        };
        return List.of(result, buffer.flip(), channel.position(), channel.size());
    }

    @Test
    void appendStartsAtTheEnd() throws IOException {
        Files.writeString(directory.resolve("log"), "one ");
        try (OutputStream out = Channels.newOutputStream(open("log", Mode.WRITE.and(Mode.APPEND)))) {
            out.write("two".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(directory.resolve("log")).hasContent("one two");
    }

    @Test
    void appendersKeepEachOthersBytes() throws IOException {
        Path log = Files.writeString(directory.resolve("log"), "one ");
        try (SeekableByteChannel first = open("log", Mode.WRITE.and(Mode.APPEND));
                SeekableByteChannel second = open("log", Mode.WRITE.and(Mode.APPEND))) {
            assertThat(first.position()).isEqualTo(4);

            first.write(StandardCharsets.UTF_8.encode("two "));
            Files.writeString(log, "three ", StandardOpenOption.APPEND);
            second.write(StandardCharsets.UTF_8.encode("four"));

            assertThat(second.position()).isEqualTo(18);
        }
        assertThat(log).hasContent("one two three four");
    }

    @Test
    void failsWithTheJdksExceptions() throws IOException {
        assertThrows(NoSuchFileException.class, () -> open("data", Mode.READ));
        BlockingChannel writer = open("data", Mode.WRITE.and(Mode.CREATE));
        assertThrows(FileAlreadyExistsException.class, () -> open("data", Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE)));
        assertThrows(NonReadableChannelException.class, () -> writer.read(ByteBuffer.allocate(1)));
        assertThrows(
                NonWritableChannelException.class, () -> open("data", Mode.READ).truncate(0));
        assertThrows(IllegalArgumentException.class, () -> writer.position(-1));
        driver.on(DriverCall.Kind.SYNC).fail(Errno.EIO);
        assertThatThrownBy(writer::sync).isInstanceOf(IOException.class).hasMessageContaining("EIO");
        assertThrows(IOException.class, writer::close);
        writer.close();
        assertThrows(ClosedChannelException.class, writer::size);
    }

    @Test
    void refusesToBlockALoopAndDoesNothingThere() throws IOException {
        try (BlockingChannel channel = open("data", Mode.WRITE.and(Mode.CREATE))) {
            Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
            CompletableFuture<Throwable> thrown = new CompletableFuture<>();
            vertx.runOnContext(ignored -> thrown.complete(catchThrowable(() -> channel.write(ByteBuffer.allocate(1)))));

            assertThat(thrown.join()).isInstanceOf(IllegalStateException.class).hasMessageContaining("event loop");
            vertx.close().await();
            assertThat(channel.size()).isZero();
        }
    }

    @Test
    void anInterruptNeitherEndsACallNorClosesTheChannel() throws IOException {
        driver.on(DriverCall.Kind.WRITE).delay(Duration.ofMillis(50));
        try (BlockingChannel channel = open("data", Mode.WRITE.and(Mode.CREATE))) {
            Thread.currentThread().interrupt();
            int written = channel.write(ByteBuffer.allocate(10));

            assertThat(Thread.interrupted()).isTrue();
            assertThat(written).isEqualTo(10);
            assertThat(channel.size()).isEqualTo(10);
        }
    }

    private BlockingChannel open(String name, Modes mode) throws IOException {
        return BlockingChannel.open(io, directory.resolve(name).toString(), mode);
    }
}
