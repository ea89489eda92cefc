package io.hintio.promises;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import io.hintio.testing.SlowFs;
import io.hintio.testing.SwappedTree;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** Walks and tree deletes hold little, follow demand, and stay inside the tree whatever happens to it meanwhile. */
@Slow
class TreeWalkTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"files in one directory", "directories in one directory"})
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void aHugeTreeIsWalkedAndDeletedInASmallHeap(String shape) throws IOException {
        int entries = Effort.of(100_000, 1_000_000);
        try (Tmpfs tmpfs = Tmpfs.mount(directory, 4L << 30)) {
            Path top = Files.createDirectory(tmpfs.resolve("top"));
            for (int i = 0; i < entries; i++) {
                Path entry = top.resolve("an-entry-with-a-name-of-the-usual-length-" + i);
                assertThat(shape.startsWith("files") ? Files.createFile(entry) : Files.createDirectory(entry))
                        .isNotNull();
            }

            Child.Result walked = ChildJvm.of(Walker.class)
                    .launcher("prlimit", "--nofile=1024")
                    .options("-Xmx" + Effort.of(24, 64) + "m")
                    .args(top)
                    .deadline(Duration.ofMinutes(20))
                    .run()
                    .succeeded();

            assertThat(walked.out().strip()).isEqualTo(entries + " entries");
            assertThat(top).doesNotExist();
        }
    }

    @Test
    void aPausedSubscriberStopsTheCallsAndClosingTheInstanceEndsItsWalk() throws IOException {
        try (Tmpfs tmpfs = Tmpfs.mount(directory, 1L << 30);
                HintIO io = Rig.plain("posix")) {
            for (int i = 0; i < 20_000; i++) {
                Files.createFile(tmpfs.resolve("f" + i));
            }

            StepVerifier.create(io.list(tmpfs.path()), 1)
                    .expectNextCount(1)
                    .then(() -> Eventually.until("the listing to read ahead", () -> stats(io, tmpfs.path()) > 3500))
                    .then(io::close)
                    .verifyErrorMatches(failure -> ((HintIOException) failure).errorClass() == ErrorClass.CLOSED);

            assertThat(stats(io, tmpfs.path())).isLessThan(5000);
        }
    }

    @Test
    void entriesThatVanishAreLeftOutAndADirectoryThatBecomesALinkIsNotFollowed() throws IOException {
        Path outside = Files.createDirectory(directory.resolve("outside"));
        Files.createFile(outside.resolve("secret"));
        Path top = Files.createDirectory(directory.resolve("top"));
        for (int i = 0; i < 300; i++) {
            Files.createDirectory(top.resolve("d" + i));
        }
        try (HintIO io = Rig.plain("posix", "HINTIO_QUEUE_DEPTH", "1")) {
            AtomicBoolean first = new AtomicBoolean(true);
            List<Path> seen = io.walk(top)
                    .map(FileInfo::path)
                    .doOnNext(path -> {
                        if (first.getAndSet(false)) {
                            IntStream.range(0, 300)
                                    .forEach(i -> replace(top.resolve("d" + i), i % 2 == 0 ? outside : null));
                        }
                    })
                    .collectList()
                    .block();

            assertThat(seen)
                    .hasSizeBetween(150, 299)
                    .allMatch(path -> path.getParent().equals(top));
        }
    }

    @OnEveryDriver
    void aWalkGivesNoAttributesFromBehindALinkThatTakesADirectorysPlace(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver, "HINTIO_QUEUE_DEPTH", "1")) {
            assertThat(SwappedTree.walk(io, directory))
                    .hasSize(SwappedTree.FILES)
                    .allMatch(file -> file.size() == 0);
        }
    }

    @Test
    void aWalkFailsIfItsTopIsRenamedMeanwhile() throws IOException {
        Path top = Files.createDirectory(directory.resolve("top"));
        Files.createFile(Files.createDirectory(top.resolve("sub")).resolve("file"));
        try (HintIO io = Rig.plain("posix")) {
            Flux<FileInfo> walk = io.walk(top)
                    .doOnNext(entry ->
                            top.toFile().renameTo(directory.resolve("moved").toFile()));

            assertThat(Rig.failureOf(walk.then().toFuture()))
                    .hasMessageContaining("moved or deleted while it was being listed");
        }
    }

    @Test
    void aListingFailsIfItsDirectoryIsRenamedMeanwhile() throws IOException {
        Path top = Files.createDirectory(directory.resolve("top"));
        for (int i = 0; i < 6000; i++) {
            Files.createFile(top.resolve("f" + i));
        }
        try (HintIO io = Rig.plain("posix")) {
            Flux<FileInfo> listing = io.list(top)
                    .doOnNext(entry ->
                            top.toFile().renameTo(directory.resolve("moved").toFile()));

            assertThat(Rig.failureOf(listing.then().toFuture()))
                    .hasMessageContaining("moved or deleted while it was being listed");
        }
    }

    @Test
    void aDeleteIsNotLedOutOfTheTreeByALinkInPlaceOfItsTop() throws Exception {
        Path outside = Files.createDirectory(directory.resolve("outside"));
        Path kept = Files.createFile(outside.resolve("kept"));
        try (HintIO io = Rig.plain("posix")) {
            for (int round = 0; round < 300; round++) {
                Path top = Files.createDirectory(directory.resolve("top" + round));
                CompletableFuture<Void> deleting =
                        io.deleteTree(top).onErrorComplete().toFuture();
                LockSupport.parkNanos(round * 1000L);
                if (top.toFile().renameTo(directory.resolve("moved" + round).toFile())) {
                    Files.createSymbolicLink(top, outside);
                }
                Rig.await(deleting);
                assertThat(kept).exists();
            }
        }
    }

    @Test
    void aDeleteUnderWayIsNotLedOutOfTheTreeByALinkInItsPath() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO, Duration.ofMillis(5));
                HintIO io = Rig.plain("posix", "HINTIO_QUEUE_DEPTH", "1")) {
            Path outside = Files.createDirectory(directory.resolve("outside"));
            Path doomed = Files.createDirectories(slow.backing().resolve("top"));
            for (int i = 0; i < 40; i++) {
                Files.createFile(outside.resolve("f" + i));
                Files.createFile(doomed.resolve("f" + i));
            }
            Path way = Files.createSymbolicLink(directory.resolve("way"), slow.path());
            Path decoy = Files.createDirectory(directory.resolve("decoy"));
            Files.createSymbolicLink(decoy.resolve("top"), outside);

            CompletableFuture<Void> deleted = io.deleteTree(way.resolve("top")).toFuture();
            Eventually.until(
                    "the delete to begin",
                    () -> !Files.exists(doomed) || doomed.toFile().list().length < 40);
            replace(way, decoy);
            Rig.outcomeOf(deleted);

            assertThat(outside.toFile().list()).hasSize(40);
        }
    }

    @Test
    void aDirectoryThatCannotBeReadFailsTheWalkUnlessTheCallerTakesSuchFailures() throws IOException {
        Machine.requireMounting();
        Files.createFile(directory.resolve("fine"));
        try (SlowFs dead = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain("posix")) {
            ProcessHandle server = ProcessHandle.of(dead.pid()).orElseThrow();
            server.destroyForcibly();
            List<HintIOException> skipped = new CopyOnWriteArrayList<>();

            assertThat(failureOf(io.walk(directory))).hasMessageStartingWith("walk " + dead.path());
            assertThat(io.walk(directory, skipped::add)
                            .map(FileInfo::path)
                            .collectList()
                            .block())
                    .contains(directory.resolve("fine"));
            assertThat(skipped).singleElement().returns(Optional.of(dead.path().toString()), HintIOException::path);
        }
    }

    private static long stats(HintIO io, Path point) {
        return io.stats().mounts().stream()
                .filter(mount -> mount.point().equals(point.toString()))
                .mapToLong(mount -> mount.nameCalls().get("stat"))
                .sum();
    }

    private static void replace(Path name, Path linkTarget) {
        try {
            Files.delete(name);
            if (linkTarget != null) {
                Files.createSymbolicLink(name, linkTarget);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static final class Walker {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                System.out.println(io.walk(args[0]).count().block() + " entries");
                io.deleteTree(args[0]).block();
            }
        }
    }
}
