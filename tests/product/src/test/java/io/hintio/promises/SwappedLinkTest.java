package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Stats;
import io.hintio.testing.Eventually;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

/**
 * A link has changed where a known directory leads. A call that it has led to a hung mount keeps its thread, and once
 * that call is late, the later ones find the new mount.
 */
class SwappedLinkTest {
    /** Far more than there are threads. */
    private static final int PILE = 20;

    @TempDir
    Path healthy;

    private SlowFs server;

    @BeforeEach
    void mount(@TempDir Path scratch) {
        server = SlowFs.mount(scratch, Duration.ZERO);
    }

    @AfterEach
    void unmount() {
        if (server != null) {
            server.close();
        }
    }

    @OnEveryDriver
    void callsAfterALateOneDoNotHoldUpTheOldMount(String driver) throws IOException {
        Path known = Files.createDirectory(healthy.resolve("known"));
        Files.createDirectory(server.backing().resolve("sub"));
        try (HintIO io = Rig.plain(driver, "HINTIO_THREADS", "8", "HINTIO_STALL_TIMEOUT", "1s")) {
            io.createDirectory(known.resolve("first"), 0700).block();
            Files.move(known, healthy.resolve("moved"));
            Files.createSymbolicLink(known, server.path());
            List<CompletableFuture<?>> piled = new ArrayList<>();
            server.stop();
            try {
                piled.add(io.createDirectory(known.resolve("late"), 0700).toFuture());
                Eventually.until("the call to be late", () -> !stalledMounts(io).isEmpty());
                for (int i = 0; i < PILE; i++) {
                    piled.add(io.withFile(known.resolve("file" + i), WRITE.and(CREATE), ParallelFile::size)
                            .toFuture());
                    piled.add(
                            io.createDirectories(known.resolve("sub/made" + i)).toFuture());
                }
                Disposable cancelled =
                        io.createDirectory(known.resolve("cancelled"), 0700).subscribe();
                Path own = healthy.resolve("own");

                Rig.await(Flux.merge(StalledMountTest.everyKindOfCall(io, own, own))
                        .then()
                        .toFuture());

                assertThat(piled).noneMatch(Future::isDone);
                cancelled.dispose();
            } finally {
                server.resume();
            }
            piled.forEach(Rig::await);
        }
        assertThat(server.backing().resolve("cancelled")).doesNotExist();
    }

    @Test
    void callsAfterALateOneCountAgainstTheNewMount(@TempDir Path scratch) throws IOException {
        try (SlowFs other = SlowFs.mount(scratch, Duration.ZERO);
                HintIO io = Rig.plain("posix", "HINTIO_MAX_QUEUED", "100", "HINTIO_STALL_TIMEOUT", "2s")) {
            Path way = Files.createSymbolicLink(healthy.resolve("way"), other.path());
            io.createDirectory(way.resolve("first"), 0700).block();
            Files.delete(way);
            Files.createSymbolicLink(way, server.resolve("deep"));
            server.stop();
            try {
                io.lstat(way.resolve("late")).onErrorComplete().subscribe();
                Eventually.until("the call to be late", () -> !stalledMounts(io).isEmpty());
                for (int i = 0; i < 99; i++) {
                    io.lstat(way.resolve("file" + i)).onErrorComplete().subscribe();
                }
                Eventually.until(
                        "the new mount's stall",
                        () -> stalledMounts(io).contains(server.path().toString()));

                Rig.await(Flux.range(0, 90)
                        .flatMap(i -> io.lstat(other.resolve("first")))
                        .then()
                        .toFuture());
            } finally {
                server.resume();
            }
        }
    }

    @Test
    void replacingTheSecondLinkOfAChainMovesTheNamesBehindTheFirst() throws IOException {
        Path current =
                Files.createSymbolicLink(healthy.resolve("current"), Files.createDirectory(healthy.resolve("old")));
        Path file = Files.createSymbolicLink(healthy.resolve("data"), current).resolve("file");
        try (HintIO io = Rig.plain("posix")) {
            assertThat(mountOf(io, file)).doesNotContain(server.path().toString());

            io.blocking().rename(Files.createSymbolicLink(healthy.resolve("next"), server.path()), current);

            assertThat(mountOf(io, file)).contains(server.path().toString());
        }
    }

    private static String mountOf(HintIO io, Path file) {
        return io.blocking()
                .hints(file, Info.empty())
                .get("hintio_mount")
                .orElseThrow()
                .value();
    }

    @Test
    void aLinkToAHungMountCanBeRemovedAndItsNameUsedAgain() throws IOException {
        Path known = Files.createDirectory(healthy.resolve("known"));
        try (HintIO io = Rig.plain("posix", "HINTIO_QUEUE_DEPTH", "2")) {
            io.createDirectory(known.resolve("first"), 0700).block();
            Files.move(known, healthy.resolve("moved"));
            Files.createSymbolicLink(known, server.path());
            server.stop();
            try {
                CompletableFuture<Void> stuck = stuckInMkdir(io, known.resolve("second"));

                Rig.await(io.delete(known).then(io.createDirectory(known, 0700)).toFuture());

                // A call that comes before hintio has noticed waits for the hung mount, so each try is a new one.
                List<CompletableFuture<?>> tries = new ArrayList<>();
                Eventually.until("a call in the new directory", () -> {
                    tries.add(io.lstat(known.resolve(".")).toFuture());
                    return tries.stream().anyMatch(Future::isDone);
                });
                assertThat(stuck).isNotDone();
            } finally {
                server.resume();
            }
        }
    }

    @Test
    void callsThatHangOnAMountStayThereWhenTheLinkToItIsChanged(@TempDir Path scratch) throws IOException {
        try (SlowFs other = SlowFs.mount(scratch, Duration.ZERO);
                HintIO io = Rig.plain("posix", "HINTIO_STALL_TIMEOUT", "2s")) {
            Path way = Files.createSymbolicLink(healthy.resolve("way"), server.path());
            io.createDirectory(way.resolve("first"), 0700).block();
            server.stop();
            try {
                CompletableFuture<Void> stuck = stuckInMkdir(io, way.resolve("second"));
                Files.delete(way);
                Files.createSymbolicLink(way, other.path());
                Eventually.until("the stall", () -> !stalledMounts(io).isEmpty());

                assertThat(stalledMounts(io)).containsExactly(server.path().toString());
                assertThat(stuck).isNotDone();
            } finally {
                server.resume();
            }
        }
    }

    private static CompletableFuture<Void> stuckInMkdir(HintIO io, Path directory) {
        CompletableFuture<Void> stuck = io.createDirectory(directory, 0700).toFuture();
        Eventually.until(
                "the call to begin",
                () -> Thread.getAllStackTraces().values().stream()
                        .anyMatch(stack ->
                                stack.length > 0 && stack[0].getMethodName().startsWith("mkdir")));
        return stuck;
    }

    private static List<String> stalledMounts(HintIO io) {
        return io.stats().mounts().stream()
                .filter(Stats.Mount::stalled)
                .map(Stats.Mount::point)
                .toList();
    }
}
