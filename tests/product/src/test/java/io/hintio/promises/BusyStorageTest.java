package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.DriverCall;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;

/** Storage that answers {@code EAGAIN} gives a caller that blocks what it gives a reactive one. */
class BusyStorageTest {
    private static final Duration BUSY = Duration.ofMillis(200);

    @TempDir
    Path directory;

    @OnEveryDriver
    void aBusySpellIsWaitedOut(String driver) throws IOException {
        try (Rig rig = new Rig(driver)) {
            Map<Path, Long> firstCalls = new ConcurrentHashMap<>();
            Fault busy = rig.driver
                    .on(Kind.READ, Kind.WRITE)
                    .where(call -> {
                        long now = System.nanoTime();
                        return now - firstCalls.computeIfAbsent(call.path(), path -> now) < BUSY.toNanos();
                    })
                    .fail(Errno.EAGAIN);

            assertThat(transferInEveryWay(rig.io)).map(Rig::await).containsOnly(8L);
            assertThat(busy.hits()).isGreaterThanOrEqualTo(4);
        }
    }

    @OnEveryDriver
    void storageThatStaysBusyGivesItsErrnoAfterTheSameNumberOfCalls(String driver) throws IOException {
        try (Rig rig = new Rig(driver)) {
            rig.driver.on(Kind.READ, Kind.WRITE).fail(Errno.EAGAIN);

            assertThat(transferInEveryWay(rig.io))
                    .map(Rig::failureOf)
                    .allSatisfy(failure -> assertThat(failure.errno()).contains(Errno.EAGAIN));
            Map<Path, Long> calls = rig.driver.calls(Kind.READ, Kind.WRITE).stream()
                    .collect(Collectors.groupingBy(DriverCall::path, Collectors.counting()));
            assertThat(Set.copyOf(calls.values())).as("the calls: %s", calls).hasSize(1);
        }
    }

    /** A read and a write of each kind of caller, each on a file of its own. */
    private List<CompletableFuture<Long>> transferInEveryWay(HintIO io) throws IOException {
        return List.of(
                io.withFile(given("reactive-read"), READ, file -> file.read(0, ByteBuffer.allocate(8)))
                        .toFuture(),
                io.withFile(given("reactive-write"), WRITE, file -> file.write(0, ByteBuffer.allocate(8)))
                        .toFuture(),
                blocking(io, given("blocking-read"), READ, file -> file.read(0, ByteBuffer.allocate(8))),
                blocking(io, given("blocking-write"), WRITE, file -> file.writeSome(0, ByteBuffer.allocate(8))));
    }

    private Path given(String name) throws IOException {
        return Files.write(directory.resolve(name), new byte[8]);
    }

    private static CompletableFuture<Long> blocking(
            HintIO io, Path path, Modes mode, ToLongFunction<BlockingFile> work) {
        return Rig.onNewThread(() -> {
            try (BlockingFile file = BlockingFile.open(io, path, mode, Info.empty())) {
                return work.applyAsLong(file);
            }
        });
    }
}
