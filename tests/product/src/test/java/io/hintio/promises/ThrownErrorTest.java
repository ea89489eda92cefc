package io.hintio.promises;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.vertx.FileReadStream;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** An {@code Error}, which Reactor throws on where it would signal an exception, still ends the work and closes its file. */
class ThrownErrorTest {
    private static final Error FATAL = new NoClassDefFoundError("a codec");

    @TempDir
    Path directory;

    private Path path;

    @BeforeEach
    void createFile() throws IOException {
        path = Files.write(directory.resolve("data"), new byte[100_000]);
    }

    static Stream<Named<Function<ParallelFile, Mono<?>>>> throwingWork() {
        return Stream.of(
                work("the work function", file -> fail()),
                work("a subscription", file -> Mono.fromCallable(ThrownErrorTest::fail)),
                work("a signalled error", file -> Mono.error(FATAL)),
                work("a scan function", file -> file.scan(buffer -> fail()).then()),
                work(
                        "an operator on a scan",
                        file -> file.scan(ByteBuffer::remaining)
                                .map(count -> fail())
                                .then()),
                work(
                        "what follows a scan",
                        file -> file.scan(ByteBuffer::remaining).then(Mono.fromCallable(ThrownErrorTest::fail))),
                work(
                        "map on a read",
                        file -> file.read(0, ByteBuffer.allocate(1)).map(count -> fail())),
                work(
                        "flatMap on a write",
                        file -> file.write(0, ByteBuffer.allocate(1)).flatMap(count -> fail())),
                work("what follows a sync", file -> file.sync().then(Mono.defer(ThrownErrorTest::fail))),
                work("what follows settled", file -> file.settled().doOnSuccess(none -> fail())),
                work("what follows a close", file -> file.close().doOnSuccess(none -> fail())),
                work(
                        "a handler of an error",
                        file -> file.read(-1, ByteBuffer.allocate(1)).onErrorResume(refusal -> fail())),
                work("a polled source", file -> file.write(Flux.range(0, 3).map(i -> fail()))),
                work(
                        "a pushing source",
                        file -> file.write(Flux.range(0, 3).hide().map(i -> fail()))),
                work("a source's subscribe", file -> file.write(subscriber -> fail())),
                work(
                        "a copy's operator",
                        file -> file.write(200_000, file.stream(0, 10).concatMap(buffer -> fail()))),
                work(
                        "the shared pointer",
                        file -> file.sharedPointer().position().flatMap(at -> fail())),
                work("a collective call", file -> file.setAtomic(false).doOnSuccess(none -> fail())));
    }

    @ParameterizedTest
    @MethodSource("throwingWork")
    void endsWithFileWithThatErrorAndClosesTheFile(Function<ParallelFile, Mono<?>> work) {
        try (Rig rig = new Rig("nio")) {
            assertThat(Rig.outcomeOf(rig.io
                            .withFile(path.toString(), READ_WRITE, work::apply)
                            .toFuture()))
                    .isSameAs(FATAL);
            rig.awaitIdle();
        }
    }

    @ParameterizedTest
    @MethodSource("throwingWork")
    void endsEveryEnclosingWithFileAndReplacesNothing(Function<ParallelFile, Mono<?>> work) {
        try (Rig rig = new Rig("nio")) {
            Path target = directory.resolve("target");
            Mono<?> nested = rig.io.withFile(
                    target.toString(),
                    WRITE.and(REPLACE),
                    outer -> rig.io.withFile(path.toString(), READ_WRITE, work::apply));

            assertThat(Rig.outcomeOf(nested.toFuture())).isSameAs(FATAL);
            rig.awaitIdle();
            assertThat(target).doesNotExist();
        }
    }

    @Test
    void thrownAfterAnInnerWithFileOrOpenItEndsTheOuterOne() {
        try (Rig rig = new Rig("nio")) {
            String name = path.toString();
            List<Mono<?>> inner = List.of(
                    rig.io.withFile(name, READ, ParallelFile::size).flatMap(size -> fail()),
                    rig.io.withFileMany(name, READ, ParallelFile::stream).next().flatMap(buffer -> fail()),
                    rig.io.open(name, READ).flatMap(file -> fail()),
                    rig.io.hints(name).flatMap(hints -> fail()),
                    rig.io.stat(name).flatMap(info -> fail()),
                    rig.io.walk(directory).map(info -> fail()).then(),
                    rig.io.walk(directory).concatMap(info -> fail()).then(),
                    rig.io.names(directory).then(Mono.defer(ThrownErrorTest::fail)),
                    rig.io.list(directory.resolve("missing")).then().onErrorResume(missing -> fail()));

            for (Mono<?> work : inner) {
                assertThat(Rig.outcomeOf(
                                rig.io.withFile(name, READ, outer -> work).toFuture()))
                        .isSameAs(FATAL);
                rig.awaitIdle();
            }
        }
    }

    @Test
    void thrownByOneRankItEndsAllRanks() {
        try (Rig rig = new Rig("nio")) {
            List<CompletableFuture<Long>> ranks = Group.inProcess(3).stream()
                    .map(group -> rig.io
                            .withFile(
                                    group,
                                    path.toString(),
                                    READ_WRITE,
                                    file -> file.sync()
                                            .then(Mono.fromRunnable(() -> {
                                                if (group.rank() == 1) {
                                                    fail();
                                                }
                                            }))
                                            .then(file.writeAll(
                                                    View.strided(group.rank(), 1, 3), ByteBuffer.allocate(10))))
                            .toFuture())
                    .toList();

            assertThat(ranks.stream().map(Rig::outcomeOf)).doesNotContainNull().containsOnlyOnce(FATAL);
            rig.awaitIdle();
        }
    }

    @Test
    void thrownByAVertxHandlerItFailsTheStream() {
        Vertx vertx = Vertx.vertx();
        try (HintIO io = HintIO.create(vertx)) {
            CompletableFuture<Throwable> told = new CompletableFuture<>();
            ParallelFile file = Rig.open(io, path, READ);
            FileReadStream.of(vertx, file).exceptionHandler(told::complete).handler(buffer -> fail());

            assertThat(Rig.await(told)).isSameAs(FATAL);
        } finally {
            vertx.close().await();
        }
    }

    private static Named<Function<ParallelFile, Mono<?>>> work(String name, Function<ParallelFile, Mono<?>> work) {
        return Named.of(name, work);
    }

    private static <T> T fail() {
        throw FATAL;
    }
}
