package io.hintio.provider;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole programs that share files, are killed or exit. Those on the scheme {@code file} show the right result. */
@Slow
class ProcessesTest {
    private static final int TURNS = 200;
    private static final int RECORDS = 40;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"file, automatic", "hintio, automatic", "hintio, enable"})
    void twoProcessesThatTakeTurnsByALockFileLoseNoUpdate(String scheme, String buffering) throws IOException {
        Path counter = Files.write(directory.resolve("counter"), new byte[8]);

        together(program(scheme, buffering, "count", "a"), program(scheme, buffering, "count", "b"));

        assertThat(ByteBuffer.wrap(Files.readAllBytes(counter)).getLong()).isEqualTo(2 * TURNS);
    }

    @ParameterizedTest
    @CsvSource({"uring, automatic", "uring, enable", "nio, automatic", "nio, enable"})
    void appendedRecordsOfAnySizeStayWholeUnderASpentBudget(String driver, String buffering) throws IOException {
        together(List.of("a", "b").stream()
                .map(name -> program("hintio", buffering, "append", name)
                        .env("HINTIO_DRIVERS", driver)
                        .env("HINTIO_POOL_SIZE", "1M"))
                .toArray(Child[]::new));

        assertThat(Files.readAllLines(directory.resolve("log")))
                .map(line -> line.chars().distinct().count() + " letter, " + line.length())
                .hasSize(2 * RECORDS * 52)
                .isSubsetOf("1 letter, 99", "1 letter, 5000", "1 letter, 600000", "1 letter, 5000000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "hintio"})
    void aKilledProcessHasLostNoWrite(String scheme) {
        kill(program(scheme, "automatic", "write", "nothing"));

        assertThat(directory.resolve("draft/data")).hasSize(1000);
    }

    @ParameterizedTest
    @CsvSource({"move, published", "moveDirectory, published/data", "link, published", "lock, draft/data"})
    void whatWasGatheredIsHandedOverFirst(String step, String name) {
        kill(program("hintio", "enable", "write", step));

        assertThat(directory.resolve(name)).hasSize(1000);
    }

    @Test
    void whatAShutdownHookWritesIsKeptAndTheCountersArePrinted() {
        Child.Result result =
                program("hintio", "enable", "hook", "").env("HINTIO_STATS", "y").run();

        assertThat(result.succeeded().err()).containsOnlyOnce("hintio stats: opens");
        assertThat(directory.resolve("early")).hasContent("before, after");
        assertThat(directory.resolve("late")).hasContent("opened by the hook");
    }

    @Test
    void largeWritesFromTheHeapDoNotPileUpDirectMemory() {
        ChildJvm.of(LargeWrites.class)
                .options("-XX:+DisableExplicitGC", "-Xmx512m", "-XX:MaxDirectMemorySize=100m")
                .args()
                .run()
                .succeeded();
    }

    static final class LargeWrites {
        public static void main(String[] args) throws IOException {
            byte[] large = new byte[30 << 20];
            try (OutputStream out = Files.newOutputStream(Path.of(URI.create("hintio:///dev/null")))) {
                for (int n = 0; n < 10; n++) {
                    out.write(large);
                }
            }
        }
    }

    private Child program(String scheme, String buffering, String job, String argument) {
        return ChildJvm.of(Program.class)
                .args(scheme + "://" + directory.toUri().getRawPath(), job, argument)
                .env("HINTIO_HINTS", "*:hintio_buffering=" + buffering);
    }

    private static void together(Child... pair) {
        try (Child.Running first = pair[0].start();
                Child.Running second = pair[1].start()) {
            first.await().succeeded();
            second.await().succeeded();
        }
    }

    private static void kill(Child program) {
        try (Child.Running running = program.start()) {
            running.awaitOutput("written").kill();
        }
    }

    static final class Program {
        public static void main(String[] args) throws IOException {
            Path directory = Path.of(URI.create(args[0]));
            switch (args[1]) {
                case "count" -> count(directory, args[2]);
                case "append" -> append(directory, args[2]);
                case "write" -> write(directory, args[2]);
                default -> writeAtExit(directory);
            }
        }

        private static void meet(Path directory, String name) throws IOException {
            Files.createFile(directory.resolve(name));
            Eventually.until(
                    "the other", () -> Files.exists(directory.resolve("a")) && Files.exists(directory.resolve("b")));
        }

        private static void count(Path directory, String name) throws IOException {
            try (FileChannel guard = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
                    FileChannel counter = FileChannel.open(directory.resolve("counter"), READ, WRITE)) {
                // Read before the other process begins, so that a buffer would be stale whoever comes first.
                counter.read(ByteBuffer.allocate(1));
                meet(directory, name);
                for (int turn = 0; turn < TURNS; turn++) {
                    try (FileLock lock = guard.lock()) {
                        ByteBuffer value = ByteBuffer.allocate(8);
                        counter.position(0).read(value);
                        counter.write(value.putLong(0, value.getLong(0) + 1).clear(), 0);
                    }
                }
            }
        }

        private static void append(Path directory, String letter) throws IOException {
            List<OutputStream> idle = new ArrayList<>();
            try (OutputStream log = Files.newOutputStream(directory.resolve("log"), CREATE, APPEND)) {
                for (int n = 0; n < 300; n++) {
                    idle.add(Files.newOutputStream(directory.resolve(letter + n)));
                    idle.get(n).write(new byte[8 << 10]);
                }
                meet(directory, letter);
                for (int round = 0; round < RECORDS; round++) {
                    for (int n = 0; n < 50; n++) {
                        log.write((letter.repeat(99) + "\n").getBytes(US_ASCII));
                    }
                    for (int length : new int[] {5000, round % 10 == 0 ? 5_000_000 : 600_000}) {
                        log.write((letter.repeat(length) + "\n").getBytes(US_ASCII));
                    }
                }
            }
        }

        private static void write(Path directory, String step) throws IOException {
            Path data = Files.createDirectory(directory.resolve("draft")).resolve("data");
            Path published = directory.resolve("published");
            try (FileChannel channel = FileChannel.open(data, CREATE, WRITE);
                    FileChannel guard = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
                for (int n = 0; n < 10; n++) {
                    channel.write(ByteBuffer.allocate(100));
                }
                switch (step) {
                    case "move" -> Files.move(data, published, ATOMIC_MOVE);
                    case "moveDirectory" -> Files.move(data.getParent(), published, ATOMIC_MOVE);
                    case "link" -> Files.createLink(published, data);
                    case "lock" -> guard.lock();
                    default -> {}
                }
                System.out.println("written");
                System.in.read();
            }
        }

        private static void writeAtExit(Path directory) throws IOException {
            OutputStream early = Files.newOutputStream(directory.resolve("early"));
            early.write("before".getBytes(US_ASCII));
            Path plain = HintPaths.unwrap(directory.resolve("early"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Eventually.until("hintio's own hook", () -> plain.toFile().length() > 0);
                try {
                    early.write(", after".getBytes(US_ASCII));
                    Files.newOutputStream(directory.resolve("late")).write("opened by the hook".getBytes(US_ASCII));
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }));
        }
    }
}
