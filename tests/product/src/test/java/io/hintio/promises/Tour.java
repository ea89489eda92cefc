package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.transport.Transport;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Every kind of operation, from the start of a {@link HintIO} to its close, all asked for on an application's only
 * event loop. For a fresh JVM, so that whatever happens once happens here.
 */
final class Tour {
    private static final View COMB = View.strided(0, 100, 300);

    private final Path storage;
    private final Path links;
    private final Context loop;
    /** Making a group blocks, so it is done beforehand. */
    private final List<Group> ranks = Group.inProcess(2);

    /** Takes the arguments that {@link #prepare} gave. */
    Tour(String[] args) {
        // The application's own first use of Reactor is no operation of hintio's.
        Flux.empty().then().block();
        storage = Path.of(args[0]);
        links = Path.of(args[1]);
        loop = Vertx.builder()
                .with(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true))
                .withTransport(args[2].equals("nio") ? Transport.NIO : Transport.IO_URING)
                .build()
                .getOrCreateContext();
    }

    /**
     * Makes the files for one tour, and the child that takes it.
     *
     * @param storage where the files and the hint file are, as the tour sees them
     * @param backing the same directory, for making them
     * @param local a local directory, for links into the storage
     */
    static Child prepare(ChildJvm jvm, String driver, String transport, Path storage, Path backing, Path local)
            throws IOException {
        Rig.require(driver);
        Path files = Files.createTempDirectory(backing, driver);
        Path seen = storage.resolve(files.getFileName());
        Path links = Files.createTempDirectory(local, "links");
        Files.writeString(files.resolve("site.hints"), "access_style sequential\n");
        Files.write(files.resolve("data"), new byte[3000]);
        Files.write(links.resolve("plain"), new byte[3000]);
        Files.createSymbolicLink(links.resolve("file"), seen.resolve("data"));
        Files.createSymbolicLink(links.resolve("directory"), seen);
        return jvm.args(seen, links, transport)
                .env("HINTIO_DRIVERS", driver)
                .env("ROMIO_HINTS", seen.resolve("site.hints").toString());
    }

    Context loop() {
        return loop;
    }

    <T> T onLoop(Supplier<Mono<T>> work) {
        CompletableFuture<CompletableFuture<T>> started = new CompletableFuture<>();
        loop.runOnContext(now -> started.complete(Mono.defer(work).toFuture()));
        return started.join().join();
    }

    /** Together the legs take less time, but the classes that each loads add up in one turn of the loop. */
    void take(boolean oneAtATime) {
        HintIO io = onLoop(() -> Mono.just(HintIO.create(loop.owner())));
        // The plain file leaves its directory known as local, which the links in it then belie.
        ParallelFile first = onLoop(() -> io.open(links.resolve("plain").toString(), READ));
        onLoop(() -> first.stream().then(first.close()));
        if (first.hints().get("access_style").orElseThrow().source() != Hint.Source.FILE) {
            throw new IllegalStateException("the hint file was not read");
        }
        List<Supplier<Mono<?>>> legs = List.of(
                () -> use(
                        io,
                        links.resolve("file"),
                        READ,
                        Info.empty(),
                        file -> file.stream().then()),
                () -> use(io, links.resolve("directory/data"), READ, Info.empty(), ParallelFile::size),
                () -> use(
                        io,
                        storage.resolve("data"),
                        READ,
                        Info.empty(),
                        file -> file.read(COMB, ByteBuffer.allocate(900))),
                () -> use(
                        io,
                        storage.resolve("plain"),
                        READ_WRITE.and(CREATE, DELETE_ON_CLOSE),
                        Info.empty(),
                        Tour::transfers),
                () -> use(
                        io,
                        storage.resolve("direct"),
                        READ_WRITE.and(CREATE),
                        Info.of("direct_read", "true", "direct_write", "true"),
                        Tour::transfers),
                () -> use(
                        io,
                        storage.resolve("sized"),
                        READ_WRITE.and(CREATE),
                        Info.empty(),
                        file -> file.preallocate(10)
                                .then(file.setSize(5))
                                .then(file.setInfo(Info.of("access_style", "random")))),
                () -> use(
                        io,
                        storage.resolve("sieved"),
                        READ_WRITE.and(CREATE),
                        Info.of("romio_ds_write", "enable"),
                        file -> file.write(COMB, ByteBuffer.allocate(900))
                                .then(file.sharedPointer().write(ByteBuffer.allocate(1)))),
                () -> use(
                                io,
                                storage.resolve("replaced"),
                                READ_WRITE.and(REPLACE),
                                Info.empty(),
                                file -> file.write(Flux.just(ByteBuffer.allocate(10))))
                        .then(io.delete(storage.resolve("replaced").toString())),
                () -> io.open(storage.resolve("missing").toString(), READ).onErrorComplete(HintIOException.class),
                () -> io.reloadHints().then(io.hints(storage.resolve("data").toString(), Info.empty())),
                () -> collectively(io));
        List<CompletableFuture<?>> begun = new ArrayList<>();
        for (Supplier<Mono<?>> leg : legs) {
            begun.add(onLoop(() -> Mono.just(leg.get().toFuture())));
            if (oneAtATime) {
                begun.forEach(CompletableFuture::join);
            }
        }
        begun.forEach(CompletableFuture::join);
        onLoop(io::closeAsync);
    }

    private Mono<?> collectively(HintIO io) {
        return Flux.fromIterable(ranks)
                .index()
                .flatMap(rank -> io.withFile(
                        rank.getT2(),
                        storage.resolve("shared").toString(),
                        READ_WRITE.and(CREATE),
                        Info.of("romio_cb_write", "enable"),
                        file -> file.writeAll(COMB.displacedBy(100 * rank.getT1()), ByteBuffer.allocate(900))))
                .then();
    }

    private static Mono<?> use(HintIO io, Path path, Modes mode, Info info, Function<ParallelFile, Mono<?>> work) {
        return io.withFile(path.toString(), mode, info, work::apply);
    }

    private static Mono<?> transfers(ParallelFile file) {
        return file.write(0, ByteBuffer.allocate(4096))
                .then(Mono.when(file.sync(), file.read(1, ByteBuffer.allocateDirect(100))));
    }
}
