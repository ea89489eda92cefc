package io.hintio.testing;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** What a driver for mounted storage must do besides: it also meets the kernel's pipes and devices. */
public abstract class MountedDriverContract extends DriverContract {
    @Test
    void replaceWritesADeviceInPlace() {
        Machine.requireLinux();

        assertThat(io.withFile("/dev/null", WRITE.and(REPLACE), file -> file.write(0, ByteBuffer.wrap(NEW)))
                        .block())
                .isEqualTo(3);
        assertThat(Files.isRegularFile(Path.of("/dev/null"))).isFalse();
    }

    @Test
    void aFifoCarriesAStreamInOrder() {
        Machine.requireProgram("mkfifo");
        Child.of("mkfifo", path("fifo")).run().succeeded();
        byte[] bytes = Fixtures.randomBytes(1_000_000, 1);
        Info small = Info.of("ind_wr_buffer_size", "10k", "ind_rd_buffer_size", "7k");

        Mono<Long> writer = io.withFile(
                path("fifo"), WRITE.and(REPLACE), small, file -> file.write(Mono.just(ByteBuffer.wrap(bytes))));
        CompletableFuture<Long> written =
                writer.delaySubscription(Duration.ofMillis(100)).toFuture();

        assertThat(Fixtures.joined(io.withFileMany(path("fifo"), READ, small, ParallelFile::stream)))
                .isEqualTo(bytes);
        assertThat(written.join()).isEqualTo(bytes.length);
    }

    @Test
    void streamsAppendedToAFifoFollowEachOther() {
        Machine.requireProgram("mkfifo");
        Child.of("mkfifo", path("fifo")).run().succeeded();
        Mono<ByteBuffer> bytes = Mono.just(ByteBuffer.wrap(new byte[] {1, 2}));

        CompletableFuture<Long> written = io.withFile(
                        path("fifo"),
                        WRITE.and(Mode.APPEND),
                        file -> file.write(bytes).then(file.write(bytes)))
                .delaySubscription(Duration.ofMillis(100))
                .toFuture();

        assertThat(Fixtures.joined(io.withFileMany(path("fifo"), READ, ParallelFile::stream)))
                .containsExactly(1, 2, 1, 2);
        assertThat(written.join()).isEqualTo(2);
    }
}
