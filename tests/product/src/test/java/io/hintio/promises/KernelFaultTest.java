package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Segment;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Faults that come from the kernel itself look the same on every driver. */
class KernelFaultTest {
    private static final byte[] BYTES = Fixtures.randomBytes(20_000, 1);

    @TempDir
    Path directory;

    @OnEveryDriver
    void aServersErrorsKeepTheirCause(String driver) throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain(driver)) {
            for (String name : List.of("fail-read", "fail-write", "fail-sync", "fail-close")) {
                Files.write(slow.backing().resolve(name), BYTES);
            }
            Path unreadable = slow.resolve("fail-read");
            Path full = slow.resolve("fail-write");
            List<Segment> comb =
                    List.of(new Segment(0, ByteBuffer.allocate(9)), new Segment(20, ByteBuffer.allocate(9)));

            expect(Errno.EIO, "read", io, unreadable, READ, file -> file.read(5, ByteBuffer.allocate(9)));
            expect(Errno.EIO, "read", io, unreadable, READ, file -> file.read(comb));
            expect(Errno.EIO, "read", io, unreadable, READ, ParallelFile::stream);
            expect(Errno.ENOSPC, "write", io, full, WRITE, file -> file.write(5, ByteBuffer.allocate(9)));
            expect(Errno.ENOSPC, "write", io, full, READ_WRITE, file -> file.write(comb));
            expect(Errno.ENOSPC, "write", io, full, WRITE, file -> file.write(endless()));
            expect(Errno.EIO, "sync", io, slow.resolve("fail-sync"), WRITE, ParallelFile::sync);
            expect(Errno.EDQUOT, "close", io, slow.resolve("fail-close"), WRITE, ParallelFile::size);
            expect(Errno.EIO, "sync", io, slow.resolve("fail-sync"), WRITE.and(REPLACE), ParallelFile::size);
            expect(Errno.EDQUOT, "close", io, slow.resolve("fail-close"), WRITE.and(REPLACE), ParallelFile::size);

            assertThat(slow.backing().toFile().listFiles())
                    .hasSize(4)
                    .allSatisfy(file -> assertThat(file).hasBinaryContent(BYTES));
        }
    }

    @OnEveryDriver
    void aServersShortTransfersAreContinued(String driver) {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO);
                HintIO io = Rig.plain(driver)) {
            ParallelFile file = Rig.open(io, slow.resolve("short-io"), READ_WRITE.and(CREATE));
            ByteBuffer back = ByteBuffer.allocate(BYTES.length);

            file.write(0, Fixtures.direct(BYTES)).then(file.readFully(0, back)).block();

            assertThat(slow.backing().resolve("short-io")).hasBinaryContent(BYTES);
            assertThat(back.array()).isEqualTo(BYTES);
            assertThat(Fixtures.joined(file.stream())).isEqualTo(BYTES);
            assertThat(file.stats().writes().calls()).isBetween(20L, 21L);
        }
    }

    @OnEveryDriver
    void aFullDiskFailsTheWriteAndSparesTheRest(String driver) throws IOException {
        try (Tmpfs small = Tmpfs.mount(directory, 1 << 20);
                HintIO io = Rig.plain(driver)) {
            Path path = Files.write(small.resolve("data"), BYTES);

            expect(Errno.ENOSPC, "write", io, path, WRITE.and(REPLACE), file -> file.write(endless()));
            assertThat(small.path().toFile().list()).containsExactly("data");
            assertThat(path).hasBinaryContent(BYTES);

            expect(Errno.ENOSPC, "preallocate", io, path, WRITE, file -> file.preallocate(2 << 20));
            expect(Errno.ENOSPC, "write", io, path, WRITE, file -> file.write(BYTES.length, endless()));
            expect(
                    Errno.ENOSPC,
                    "write",
                    io,
                    path,
                    WRITE,
                    file -> file.write(BYTES.length, ByteBuffer.allocateDirect(2 << 20)));
            assertThat(Arrays.copyOf(Files.readAllBytes(path), BYTES.length)).isEqualTo(BYTES);

            io.withFile(path.toString(), WRITE, file -> file.setSize(0).then(file.write(0, ByteBuffer.wrap(BYTES))))
                    .block();
            assertThat(path).hasBinaryContent(BYTES);
        }
    }

    @OnEveryDriver
    void refusedOpensKeepTheirCause(String driver) throws IOException {
        Rig.require(driver);
        Machine.requireProgram("prlimit");
        Files.setPosixFilePermissions(Files.createFile(directory.resolve("forbidden")), Set.of());
        Files.createFile(directory.resolve("present"));
        List<String> launcher = new ArrayList<>(List.of("prlimit", "--nofile=512"));
        if (System.getProperty("user.name").equals("root")) {
            // Without its capabilities root is bound by permissions, yet still owns the class path.
            launcher.addAll(List.of("setpriv", "--bounding-set=-all", "--inh-caps=-all"));
        }

        String out = ChildJvm.of(RefusedOpens.class)
                .launcher(launcher)
                .args(directory)
                .env("HINTIO_DRIVERS", driver)
                .run()
                .succeeded()
                .out();

        assertThat(out.replace(directory + "/", "").lines())
                .containsExactly(
                        "NO_SUCH_FILE open missing: No such file or directory (ENOENT)",
                        "FILE_EXISTS open present: File exists (EEXIST)",
                        "ACCESS open forbidden: Permission denied (EACCES)",
                        "ACCESS open forbidden: Permission denied (EACCES)",
                        "IO open present: Too many open files (EMFILE)",
                        "size 0");
    }

    private static void expect(
            Errno errno,
            String operation,
            HintIO io,
            Path path,
            Modes mode,
            Function<ParallelFile, Publisher<?>> work) {
        HintIOException failure = failureOf(io.<Object>withFileMany(path.toString(), mode, Info.empty(), work));

        assertThat(failure.errno()).as(failure.getMessage()).contains(errno);
        assertThat(failure.errorClass()).isEqualTo(errno.errorClass());
        assertThat(failure.operation()).contains(operation);
        assertThat(failure.path()).contains(path.toString());
        Rig.awaitIdle(io);
    }

    private static Flux<ByteBuffer> endless() {
        return Flux.just(ByteBuffer.wrap(BYTES)).repeat();
    }

    static final class RefusedOpens {
        public static void main(String[] args) {
            String present = args[0] + "/present";
            try (HintIO io = HintIO.create()) {
                print(io.open(args[0] + "/missing", READ));
                print(io.open(present, WRITE.and(CREATE, EXCLUSIVE)));
                print(io.open(args[0] + "/forbidden", READ));
                print(io.open(args[0] + "/forbidden", WRITE.and(REPLACE)));
                // A class that is first needed when no descriptor is left could not be read from a directory.
                io.open(args[0] + "/replaced", WRITE.and(REPLACE))
                        .flatMap(ParallelFile::close)
                        .block();
                io.withFile(present, READ, ParallelFile::size).repeat(3).blockLast();
                List<ParallelFile> files = new ArrayList<>();
                print(io.open(present, READ).doOnNext(files::add).repeat());
                Flux.fromIterable(files).concatMap(ParallelFile::close).blockLast();
                System.out.println(
                        "size " + io.withFile(present, READ, ParallelFile::size).block());
            }
        }

        private static void print(Publisher<?> failing) {
            HintIOException failure = failureOf(failing);
            ErrorClass errorClass = failure.errorClass();
            System.out.println(errorClass + " " + failure.getMessage());
        }
    }
}
