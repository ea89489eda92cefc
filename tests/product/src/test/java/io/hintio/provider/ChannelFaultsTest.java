package io.hintio.provider;

import static io.hintio.provider.Comparing.same;
import static io.hintio.provider.Providers.outcome;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import io.hintio.provider.Providers.Background;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A channel meets faults of real storage, and other threads, as the default provider's does. */
@ParameterizedClass
@ValueSource(strings = {"uring", "posix", "nio"})
class ChannelFaultsTest {
    private final String driver;

    @TempDir
    Path scratch;

    ChannelFaultsTest(String driver) {
        this.driver = driver;
    }

    @ParameterizedTest
    @CsvSource({"1000, false", "300001, true", "9000000, false"})
    void aFullDiskHoldsEveryAcceptedByteAndTheChannelWorksAgain(int length, boolean append) throws Exception {
        try (Tmpfs disk = Tmpfs.mount(scratch, 9 << 20)) {
            Object seen = same(driver, disk.path(), directory -> {
                Path ballast = Files.write(directory.resolve("ballast"), new byte[1 << 20]);
                Path journal = directory.resolve("journal");
                List<Object> observed = new ArrayList<>();
                try (FileChannel channel = FileChannel.open(journal, CREATE, append ? APPEND : WRITE);
                        FileLock lock = channel.lock()) {
                    long accepted = 0;
                    ByteBuffer record = ByteBuffer.allocate(length);
                    try {
                        while (accepted < 100 << 20) {
                            accepted += channel.write(record.clear());
                        }
                    } catch (IOException full) {
                        observed.addAll(List.of(accepted, record.position(), channel.position()));
                    }
                    observed.add(Files.size(HintPaths.unwrap(journal)));
                    Files.delete(ballast);
                    observed.add(channel.write(ByteBuffer.allocate(1000)));
                    channel.force(true);
                    observed.add(channel.truncate(0).size());
                }
                return observed;
            });

            assertThat(seen).hasToString("[8388608, 0, 8388608, 8388608, 1000, 0]");
        }
    }

    /** The file system takes its faults from words in a file's name, so a rename starts and ends one. */
    @ParameterizedTest
    @ValueSource(strings = {"fail-read", "fail-write", "fail-sync", "short-io"})
    void aFaultIsReportedByTheCallThatMeetsItAndByNoOther(String fault) throws Exception {
        try (SlowFs slow = SlowFs.mount(scratch, Duration.ZERO)) {
            Object seen = same(driver, slow.path(), directory -> {
                Path healthy =
                        Files.write(HintPaths.unwrap(directory.resolve("data")), Fixtures.randomBytes(90_000, 1));
                List<String> observed = new ArrayList<>();
                try (FileChannel channel = FileChannel.open(directory.resolve("data"), READ, WRITE)) {
                    observed.addAll(everyCall(channel));
                    Path failing = Files.move(healthy, healthy.resolveSibling(fault));
                    observed.addAll(everyCall(channel));
                    Files.move(failing, healthy);
                    observed.addAll(everyCall(channel));
                }
                return observed + Side.digest(Files.readAllBytes(healthy));
            });

            assertThat(seen.toString()).contains(fault.equals("short-io") ? "read 1000 " : "IOException");
        }
    }

    private static List<String> everyCall(FileChannel channel) throws IOException {
        ByteBuffer in = ByteBuffer.allocate(3000);
        ByteBuffer out = ByteBuffer.wrap(Fixtures.randomBytes(3000, 2));
        ByteBuffer[] parts = {ByteBuffer.allocate(500), ByteBuffer.allocate(1500)};
        return List.of(
                "read " + outcome(() -> channel.read(in)) + " " + Side.digest(in) + " " + channel.position(),
                "write " + outcome(() -> channel.write(out)) + " " + out.position() + " " + channel.position(),
                "gather " + outcome(() -> channel.write(parts)) + " " + List.of(parts) + " " + channel.position(),
                "force "
                        + outcome(() -> {
                            channel.force(false);
                            return "done";
                        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"automatic", "enable"})
    void aWriteThatRacesACloseThrowsOrIsInTheFile(String buffering) throws Exception {
        Object lost = same(driver, Info.of("hintio_buffering", buffering), scratch, directory -> {
            long missing = 0;
            for (int round = 0; round < 40; round++) {
                missing += bytesLostInARace(directory.resolve("log" + round));
            }
            return missing;
        });

        assertThat(lost).isEqualTo(0L);
    }

    private static long bytesLostInARace(Path path) throws IOException {
        AtomicLong next = new AtomicLong();
        AtomicLong accepted = new AtomicLong();
        List<Background> writers;
        try (FileChannel channel = FileChannel.open(path, CREATE, WRITE)) {
            writers = Stream.generate(() -> Background.start(() -> {
                        try {
                            while (true) {
                                accepted.addAndGet(
                                        channel.write(ByteBuffer.wrap(new byte[] {1}), next.getAndIncrement()));
                            }
                        } catch (ClosedChannelException told) {
                            return "closed";
                        }
                    }))
                    .limit(3)
                    .toList();
            Eventually.until("some writes", () -> accepted.get() > 100);
        }
        assertThat(writers).map(Background::outcome).containsOnly("closed");
        byte[] bytes = Files.readAllBytes(path);
        return Math.max(
                0,
                accepted.get()
                        - IntStream.range(0, bytes.length).map(at -> bytes[at]).sum());
    }

    @Test
    void aLockOfTheDefaultProviderInThisJvmOverlaps() throws Exception {
        Object seen = same(driver, scratch, directory -> {
            Path path = Files.createFile(directory.resolve("lock"));
            try (FileChannel theirs = FileChannel.open(HintPaths.unwrap(path), WRITE);
                    FileLock held = theirs.lock(0, 10, false);
                    FileChannel ours = FileChannel.open(path, WRITE)) {
                return outcome(ours::tryLock) + " "
                        + Background.start(ours::lock).outcome() + " "
                        + ours.lock(10, 1, false).isValid();
            }
        });

        assertThat(seen).isEqualTo("OverlappingFileLockException OverlappingFileLockException true");
    }

    @Test
    void aFileThatClaimsToBeEmptyIsTransferredAsTheRunningJdkDoes() throws Exception {
        same(driver, scratch, directory -> {
            Path target = directory.resolve("copy");
            try (FileChannel in = FileChannel.open(directory.resolve("/proc/version"));
                    FileChannel out = FileChannel.open(target, CREATE, WRITE)) {
                return List.of(in.transferTo(0, 1000, out), Files.readString(directory.resolve("/proc/version")));
            }
        });
    }
}
