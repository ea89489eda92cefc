package io.hintio.provider;

import static io.hintio.provider.Comparing.same;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.provider.Providers.Background;
import io.hintio.testing.Child;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pipe behaves as it does with the default provider, whatever the hint says. */
@ParameterizedClass
@CsvSource({"uring, automatic", "posix, enable", "nio, automatic", "nio, enable"})
class PipesTest {
    private final String driver;
    private final Info hints;

    @TempDir
    Path scratch;

    PipesTest(String driver, String buffering) {
        this.driver = driver;
        this.hints = Info.of("hintio_buffering", buffering);
    }

    @Test
    void aReaderLeavesTheRestForTheNext() throws Exception {
        Object seen = same(driver, hints, scratch, directory -> {
            Path pipe = fifo(directory);
            try (FileChannel both = FileChannel.open(pipe, READ, WRITE)) {
                both.write(US_ASCII.encode("job-1job-2job-3"));
                try (InputStream in = Files.newInputStream(pipe)) {
                    in.readNBytes(5);
                }
                both.write(new ByteBuffer[] {US_ASCII.encode("job"), US_ASCII.encode("-4")});
                ByteBuffer[] rest = {ByteBuffer.allocate(4), ByteBuffer.allocate(100)};
                both.read(rest);
                return US_ASCII.decode(rest[0].flip()) + "|" + US_ASCII.decode(rest[1].flip());
            }
        });

        assertThat(seen).isEqualTo("job-|2job-3job-4");
    }

    @Test
    void oneLargeWriteGoesThroughWhole() throws Exception {
        byte[] bytes = Fixtures.randomBytes(5_000_000, 1);
        Object seen = same(driver, hints, scratch, directory -> {
            Path pipe = fifo(directory);
            Background writer = Background.start(() -> {
                try (FileChannel out = FileChannel.open(pipe, WRITE)) {
                    return out.write(ByteBuffer.wrap(bytes));
                }
            });
            try (InputStream in = Files.newInputStream(pipe)) {
                return List.of(Arrays.equals(in.readAllBytes(), bytes), writer.outcome());
            }
        });

        assertThat(seen).isEqualTo(List.of(true, "5000000"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCloseEndsAWait(boolean write) throws Exception {
        Object seen = same(driver, hints, scratch, directory -> {
            try (FileChannel pipe = FileChannel.open(fifo(directory), READ, WRITE)) {
                Background waiting = waitingOn(pipe, write);
                Background closing = Background.start(() -> {
                    pipe.close();
                    return "closed";
                });
                return closing.outcome() + " " + waiting.outcome();
            }
        });

        assertThat(seen).isEqualTo("closed AsynchronousCloseException");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptEndsAWaitAndClosesTheChannel(boolean write) throws Exception {
        Object seen = same(driver, hints, scratch, directory -> {
            try (FileChannel pipe = FileChannel.open(fifo(directory), READ, WRITE)) {
                Background waiting = waitingOn(pipe, write);
                waiting.thread().interrupt();
                return waiting.outcome() + " " + pipe.isOpen();
            }
        });

        assertThat(seen).isEqualTo("ClosedByInterruptException false");
    }

    @Test
    void waitingReadersDoNotHoldUpTheirWriters() throws Exception {
        List<FileChannel> readers = new ArrayList<>();
        try (HintIO io = Providers.on(driver, "HINTIO_THREADS", "4")) {
            Path pipe = fifo(HintPaths.wrap(scratch, io, hints));
            try (FileChannel writer = FileChannel.open(pipe, READ, WRITE)) {
                List<Background> reads = new ArrayList<>();
                for (int n = 0; n < 8; n++) {
                    readers.add(FileChannel.open(pipe));
                    reads.add(waitingOn(readers.get(n), false));
                }

                assertThat(Background.start(() -> writer.write(ByteBuffer.allocate(8)))
                                .outcome())
                        .isEqualTo("8");
                assertThat(reads).map(Background::outcome).containsOnly("1");
            } finally {
                for (FileChannel reader : readers) {
                    reader.close();
                }
            }
        }
    }

    /** Starts a read from the empty pipe, or a write to the full one, and returns once that has begun. */
    private static Background waitingOn(FileChannel pipe, boolean write) throws Exception {
        if (write) {
            pipe.write(ByteBuffer.allocate(64 << 10));
        }
        Callable<Integer> call = () -> write ? pipe.write(ByteBuffer.allocate(1)) : pipe.read(ByteBuffer.allocate(1));
        Background waiting = Background.start(call);
        Eventually.until(
                "the call to wait",
                () -> Arrays.stream(waiting.thread().getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().matches("read0|write0|moveBytes")));
        return waiting;
    }

    private static Path fifo(Path directory) {
        Path pipe = directory.resolve("pipe");
        Child.of("mkfifo", pipe.toString()).run().succeeded();
        return pipe;
    }
}
