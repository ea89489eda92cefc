package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Stats;
import io.hintio.testing.Child;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A server that has stopped answering holds up the calls to its own mount, and no others. */
class StalledMountTest {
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
    void everyKindOfCallPilesUpWithoutHarmingOtherStorageAndEndsWhenTheServerIsBack(String driver) throws IOException {
        Path link = Files.createSymbolicLink(healthy.resolve("link"), server.path());
        // Atomic mode needs locks that are trusted.
        try (HintIO io = Rig.plain(
                driver, "HINTIO_THREADS", "8", "HINTIO_EVENT_LOOPS", "1", "HINTIO_TRUST", SlowFs.TRUSTED_LOCKS)) {
            List<Publisher<?>> calls = new ArrayList<>();
            for (int i = 0; i < PILE; i++) {
                // Half of them reach the mount through a link on the healthy one.
                calls.addAll(everyKindOfCall(
                        io,
                        (i % 2 == 0 ? server.path() : link).resolve("d" + i),
                        server.backing().resolve("d" + i)));
            }
            Path own = healthy.resolve("own");
            List<CompletableFuture<Void>> piled;
            server.stop();
            try {
                piled = calls.stream()
                        .map(call -> Flux.from(call).then().toFuture())
                        .toList();

                Rig.await(Flux.merge(everyKindOfCall(io, own, own)).then().toFuture());

                assertThat(piled)
                        .noneMatch(CompletableFuture::isCompletedExceptionally)
                        .filteredOn(call -> !call.isDone())
                        .hasSizeGreaterThan(20 * PILE);
            } finally {
                server.resume();
            }
            piled.forEach(Rig::await);
        }
    }

    /** Opens some files, and gives calls that do not depend on each other. {@code backing} is the same directory. */
    static List<Publisher<?>> everyKindOfCall(HintIO io, Path directory, Path backing) throws IOException {
        Files.createDirectories(backing.resolve("tree/sub"));
        Files.createDirectories(backing.resolve("doomed/sub"));
        Files.createDirectories(backing.resolve("empty"));
        Files.createSymbolicLink(backing.resolve("link"), Path.of("file"));
        for (String name : List.of("file", "one", "two", "three")) {
            Files.write(backing.resolve(name), new byte[10]);
        }
        Path file = directory.resolve("file");
        Function<Modes, ParallelFile> open = mode -> Rig.open(io, file, mode);
        ParallelFile atomic = open.apply(READ_WRITE);
        atomic.setAtomic(true).block();
        return List.of(
                open.apply(READ).read(0, ByteBuffer.allocate(1)),
                open.apply(READ).stream(),
                open.apply(READ).size(),
                open.apply(READ).close(),
                open.apply(WRITE).write(0, ByteBuffer.allocate(1)),
                open.apply(WRITE).setSize(10),
                open.apply(WRITE).preallocate(10),
                open.apply(WRITE.and(CREATE)).sync(),
                atomic.write(0, ByteBuffer.allocate(1)),
                Rig.open(io, directory.resolve("replaced"), WRITE.and(REPLACE)).close(),
                Rig.open(io, directory.resolve("scratch"), WRITE.and(CREATE, DELETE_ON_CLOSE))
                        .close(),
                io.withFile(file, READ, ParallelFile::size),
                io.withFile(directory.resolve("tree/sub/cold"), WRITE.and(REPLACE), ParallelFile::size),
                io.hints(directory.resolve("tree/any")),
                io.stat(directory.resolve("link")),
                io.lstat(file),
                io.list(directory.resolve("tree")),
                io.names(directory.resolve("tree")),
                io.walk(directory.resolve("tree")),
                io.createDirectories(directory.resolve("new/deep")),
                io.rename(directory.resolve("one"), directory.resolve("uno")),
                io.renameIfAbsent(directory.resolve("two"), directory.resolve("due")),
                io.delete(directory.resolve("three")),
                io.deleteDirectory(directory.resolve("empty")),
                io.deleteTree(directory.resolve("doomed")),
                io.createLink(directory.resolve("hard"), file),
                io.createSymbolicLink(directory.resolve("soft"), file),
                io.readLink(directory.resolve("link")),
                io.setPermissions(file, 0644),
                io.setTimes(file, Instant.EPOCH, Instant.EPOCH));
    }

    @OnEveryDriver
    void aCallThatIsCancelledWhileItWaitsIsNeverMade(String driver) throws IOException {
        try (HintIO io = Rig.plain(driver, "HINTIO_THREADS", "1")) {
            ParallelFile file = Rig.open(io, server.resolve("file"), READ_WRITE.and(CREATE));
            ParallelFile other = Rig.open(io, server.resolve("file"), READ_WRITE);
            server.stop();
            CompletableFuture<Long> holdsTheThread =
                    file.read(0, ByteBuffer.allocate(1)).toFuture();
            try {
                Rig.await(io.stat(healthy).toFuture());
                Eventually.until(
                        "the read to begin",
                        () -> Thread.getAllStackTraces().entrySet().stream().anyMatch(StalledMountTest::isReading));
                List<Disposable> waiting = Stream.of(
                                file.write(0, ByteBuffer.allocate(1)),
                                other.setSize(5),
                                io.open(server.resolve("opened"), WRITE.and(CREATE)),
                                io.open(server.resolve("replaced"), WRITE.and(REPLACE)),
                                io.createDirectories(server.resolve("cold/made")),
                                io.open(server.resolve("file"), READ, Info.of("hintio_keep_open", "1m")),
                                io.rename(server.resolve("file"), server.resolve("renamed")),
                                io.deleteTree(server.resolve("file")))
                        .map(Mono::subscribe)
                        .toList();
                Rig.await(io.stat(healthy).repeat(3).then().toFuture());
                waiting.forEach(Disposable::dispose);
            } finally {
                server.resume();
            }
            Rig.await(holdsTheThread);
            assertThat(io.stats().mounts())
                    .filteredOn(mount -> mount.point().equals(server.path().toString()))
                    .singleElement()
                    .returns(2L, mount -> mount.nameCalls().get("open"));
        }
        assertThat(server.backing().toFile().list()).containsExactly("file");
        assertThat(server.backing().resolve("file")).isEmptyFile();
    }

    private static boolean isReading(Map.Entry<Thread, StackTraceElement[]> thread) {
        return thread.getKey().getName().startsWith("hintio-blocking")
                && thread.getValue().length > 0
                && thread.getValue()[0].getMethodName().startsWith("pread");
    }

    @Test
    void aFullQueueRefusesCallsToItsOwnMountOnlyAndCancelledOnesFreeTheirPlaces() {
        try (HintIO io = Rig.plain("posix", "HINTIO_MAX_QUEUED", "50", "HINTIO_QUEUE_DEPTH", "2")) {
            io.stat(server.path()).block();
            server.stop();
            try {
                List<CompletableFuture<FileInfo>> waiting = IntStream.range(0, 60)
                        .mapToObj(i -> io.stat(server.resolve("cold/" + i)).toFuture())
                        .toList();
                Eventually.until(
                        "the refusals",
                        () -> waiting.stream().filter(Future::isDone).count() == 10);

                assertThat(waiting)
                        .filteredOn(Future::isDone)
                        .map(Rig::failureOf)
                        .allSatisfy(failure -> assertThat(failure)
                                .returns(ErrorClass.OVERLOADED, HintIOException::errorClass)
                                .hasMessageContaining("the mount " + server.path()));
                assertThat(Rig.await(io.stat(healthy).toFuture()).kind()).isEqualTo(FileInfo.Kind.DIRECTORY);
                waiting.forEach(call -> call.cancel(false));
                assertThat(io.stat(server.resolve("more")).onErrorComplete().toFuture())
                        .isNotDone();
            } finally {
                server.resume();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wait", "fail"})
    void aStallIsWarnedOfOnceAndEndsWithTheFirstAnswer(String onStall) {
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try (HintIO io = Rig.plain("posix", "HINTIO_STALL_TIMEOUT", "1s", "HINTIO_ON_STALL", onStall)) {
            ParallelFile file = Rig.open(io, server.resolve("file"), READ_WRITE.and(CREATE));
            ParallelFile replacement = Rig.open(io, server.resolve("new"), WRITE.and(REPLACE));
            System.setErr(new PrintStream(log, true));
            server.stop();
            CompletableFuture<Long> oldest =
                    file.read(0, ByteBuffer.allocate(1)).toFuture();
            List<CompletableFuture<?>> later;
            try {
                Eventually.until(
                        "the warning", () -> log.toString().contains("the mount " + server.path() + " is stalled"));
                assertThat(io.stats().mounts())
                        .filteredOn(Stats.Mount::stalled)
                        .extracting(Stats.Mount::point)
                        .contains(server.path().toString());
                later = List.of(
                        io.stat(server.resolve("file")).toFuture(),
                        file.size().toFuture(),
                        replacement.close().toFuture());
                if (onStall.equals("fail")) {
                    assertThat(later)
                            .map(Rig::failureOf)
                            .allSatisfy(failure -> assertThat(failure)
                                    .returns(Optional.of(Errno.ETIMEDOUT), HintIOException::errno)
                                    .hasMessageContaining("HINTIO_ON_STALL"));
                }
                Rig.await(io.stat(healthy).toFuture());
                assertThat(oldest).isNotDone();
            } finally {
                server.resume();
            }
            Rig.await(oldest);
            Rig.await(Mono.when(io.stat(server.resolve("file")), file.sync()).toFuture());
            if (onStall.equals("wait")) {
                later.forEach(Rig::await);
            }
        } finally {
            System.setErr(stderr);
        }
        assertThat(log.toString()).containsOnlyOnce("the oldest is read " + server.resolve("file"));
        assertThat(server.backing().toFile().list())
                .as("a close that failed publishes nothing")
                .hasSize(onStall.equals("fail") ? 1 : 2);
    }

    @Test
    void underFailTheCloseOfTheInstanceDoesNotWaitForAStalledMount() {
        HintIO io = Rig.plain("posix", "HINTIO_STALL_TIMEOUT", "200ms", "HINTIO_ON_STALL", "fail");
        io.stat(server.path()).block();
        server.stop();
        CompletableFuture<FileInfo> stuck =
                io.stat(server.resolve("missing")).onErrorComplete().toFuture();
        try {
            assertThat(Rig.failureOf(io.closeAsync().toFuture()).errno()).contains(Errno.ETIMEDOUT);
        } finally {
            server.resume();
        }
        Rig.await(stuck);
    }

    @Test
    void aSilentPipeIsNoStall() {
        Machine.requireProgram("mkfifo");
        Path fifo = healthy.resolve("fifo");
        Child.of("mkfifo", fifo.toString()).run().succeeded();
        try (HintIO io = Rig.plain("posix", "HINTIO_STALL_TIMEOUT", "500ms", "HINTIO_ON_STALL", "fail")) {
            ParallelFile pipe = Rig.open(io, fifo, READ_WRITE);
            CompletableFuture<Long> silent =
                    pipe.read(0, ByteBuffer.allocate(1)).toFuture();
            io.stat(server.path()).block();
            server.stop();
            try {
                // Once a later call has counted as a stall, the read would have too.
                io.stat(server.resolve("any")).onErrorComplete().subscribe();
                Eventually.until("the stall", () -> io.stats().mounts().stream().anyMatch(Stats.Mount::stalled));

                assertThat(io.stats().mounts())
                        .filteredOn(Stats.Mount::stalled)
                        .extracting(Stats.Mount::point)
                        .containsExactly(server.path().toString());
            } finally {
                server.resume();
                Child.of("sh", "-c", "echo >\"$0\"", fifo.toString()).run().succeeded();
            }
            assertThat(Rig.await(silent)).isEqualTo(1);
        }
    }
}
