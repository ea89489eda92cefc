package io.hintio.bridge;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.core.Stats;
import io.hintio.testing.Child;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Each call is counted on the mount that really holds its name, and a mount is asked no more than it has to be. */
class MountsTest {
    private final HintIO io = HintIO.builder()
            .settings(Fixtures.settings("HINTIO_TRUST", SlowFs.TRUSTED))
            .build();

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        io.close();
    }

    @Test
    void manyOpensInAColdDirectoryCostOneLookUpAndTheMountOneStatfs() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO, Duration.ofMillis(1))) {
            for (String name : List.of("one", "two")) {
                Files.write(Files.createDirectory(slow.backing().resolve(name)).resolve("file"), new byte[7]);
                Flux.range(0, 300)
                        .flatMap(
                                i -> io.withFile(
                                        slow.resolve(name + "/file"),
                                        READ,
                                        file -> file.read(0, ByteBuffer.allocate(7))),
                                300)
                        .blockLast();
            }

            assertThat(madeOn(slow.path())).isEqualTo(Map.of("lookup", 2L, "statfs", 1L, "open", 600L));
            assertThat(statsOf(slow.path()))
                    .returns(4200L, Stats.Mount::readBytes)
                    .returns(0L, Stats.Mount::writtenBytes);
        }
    }

    @Test
    void aCallThatSucceedsIsOneCall() {
        try (Tmpfs tmpfs = Tmpfs.mount(directory, 1 << 20)) {
            io.createDirectories(tmpfs.resolve("d"))
                    .then(io.withFile(
                            tmpfs.resolve("d/a"), WRITE.and(CREATE), file -> file.write(0, ByteBuffer.allocate(5))))
                    .then(io.rename(tmpfs.resolve("d/a"), tmpfs.resolve("d/b")))
                    .then(io.renameIfAbsent(tmpfs.resolve("d/b"), tmpfs.resolve("d/c")))
                    .then(io.stat(tmpfs.resolve("d/c")))
                    .then(io.delete(tmpfs.resolve("d/c")))
                    .block();

            assertThat(madeOn(tmpfs.path()))
                    .isEqualTo(Map.of("statfs", 1L, "mkdir", 1L, "open", 1L, "rename", 2L, "stat", 1L, "delete", 1L));
            assertThat(statsOf(tmpfs.path()).writtenBytes()).isEqualTo(5);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"to-directory/new", "chain", "plain/../to-directory/./new", "to-sub/../new"})
    void aLinkGoesByTheMountOfItsTargetEvenIfThatIsRelativeAndMissing(String name) throws IOException {
        try (Tmpfs tmpfs = Tmpfs.mount(directory, 1 << 20)) {
            Files.createDirectory(directory.resolve("plain"));
            Files.createSymbolicLink(
                    directory.resolve("to-directory"), tmpfs.path().getFileName());
            Files.createSymbolicLink(directory.resolve("to-sub"), Files.createDirectory(tmpfs.resolve("sub")));
            Files.createSymbolicLink(directory.resolve("chain"), Path.of("to-directory/new"));

            io.withFile(directory.resolve(name), WRITE.and(CREATE), file -> file.write(0, ByteBuffer.allocate(5)))
                    .block();

            assertThat(tmpfs.resolve("new")).hasSize(5);
            assertThat(statsOf(tmpfs.path()).writtenBytes()).isEqualTo(5);
        }
    }

    @Test
    void aMountThatAppearsOnAKnownDirectoryIsNoticedAndSoIsItsEnd() throws IOException {
        Machine.requireMounting();
        Path point = Files.createDirectory(directory.resolve("point"));
        Mono<Long> write =
                io.withFile(point.resolve("a"), WRITE.and(CREATE), file -> file.write(0, ByteBuffer.allocate(5)));
        write.block();

        Child.of("mount", "-t", "tmpfs", "tmpfs", point.toString()).run().succeeded();
        try {
            io.createDirectories(point.resolve("d")).then(write).block();
        } finally {
            Child.of("umount", "--lazy", point.toString()).run().succeeded();
        }
        write.block();

        assertThat(madeOn(point)).containsEntry("mkdir", 1L).containsEntry("open", 1L);
    }

    @Test
    void aKnownDirectoryThatHasBecomeALinkGetsTheRulesOfTheOtherStorage() throws IOException {
        try (Tmpfs tmpfs = Tmpfs.mount(directory, 1 << 20)) {
            Path known = Files.createDirectory(directory.resolve("known"));
            io.hints(known.resolve("a")).block();
            Files.delete(known);
            Files.createSymbolicLink(known, tmpfs.path());

            io.withFile(known.resolve("a"), WRITE.and(CREATE), file -> file.write(0, ByteBuffer.allocate(5)))
                    .block();

            assertThat(statsOf(tmpfs.path()).writtenBytes()).isEqualTo(5);
        }
    }

    @Test
    void aWalkEntersAnotherMountButADeleteAndARenameDoNot() throws IOException {
        Path top = Files.createDirectory(directory.resolve("top"));
        try (Tmpfs tmpfs = Tmpfs.mount(top, 1 << 20)) {
            Path file = Files.createFile(tmpfs.resolve("a"));

            assertThat(io.walk(top).map(FileInfo::path).collectList().block()).containsExactly(tmpfs.path(), file);
            assertThat(madeOn(tmpfs.path())).containsEntry("stat", 2L).containsEntry("list", 1L);
            assertThat(failureOf(io.deleteTree(top)))
                    .hasMessageContaining(tmpfs.path() + ": other storage is mounted there");
            assertThat(failureOf(io.rename(file, top.resolve("a"))).errno()).contains(Errno.EXDEV);
            assertThat(file).exists();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"top/", "top//", ".//top", "$PWD/top/", "$odd/"})
    void aLinkWithSpareSlashesLeadsToTheSameMounts(String target) throws Exception {
        Path top = Files.createDirectory(directory.resolve("top"));
        shell("odd=$(printf 'caf\\351'); ln -s top \"$odd\"; ln -s \"" + target + "\" link");
        try (Tmpfs tmpfs = Tmpfs.mount(Files.createDirectory(top.resolve("tree")), 1 << 20)) {
            Path file = Files.createFile(tmpfs.resolve("a"));
            Path throughLink = directory.resolve("link").resolve(top.relativize(file));

            io.rename(throughLink, tmpfs.resolve("b")).block();
            assertThat(failureOf(io.deleteTree(directory.resolve("link/tree"))).errno())
                    .contains(Errno.EBUSY);
            assertThat(tmpfs.resolve("b")).exists();
        }
    }

    @Test
    void aDeleteSparesAMountThatItIsGivenOrThatLiesBehindAChangedLink() throws IOException {
        Files.createDirectories(directory.resolve("v1/tree"));
        Path link = Files.createSymbolicLink(directory.resolve("current"), Path.of("v1"));
        try (Tmpfs tmpfs = Tmpfs.mount(Files.createDirectories(directory.resolve("v2/tree")), 1 << 20)) {
            Path file = Files.createFile(tmpfs.resolve("a"));
            io.stat(link.resolve("tree")).block();
            Files.delete(link);
            Files.createSymbolicLink(link, Path.of("v2"));

            assertThat(failureOf(io.deleteTree(link.resolve("tree"))).errno()).contains(Errno.EBUSY);
            assertThat(failureOf(io.deleteTree(tmpfs.path())).errno()).contains(Errno.EBUSY);
            assertThat(file).exists();
        }
    }

    @Test
    void aDeleteSparesAMountWhoseNameIsNoText() throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "mounting needs root");
        String point = "\"top/$(printf 'caf\\351')\"";
        shell("mkdir -p " + point + " && mount -t tmpfs none " + point);
        try {
            shell("touch " + point + "/a");
            assertThat(failureOf(io.deleteTree(directory.resolve("top"))).errno())
                    .contains(Errno.EBUSY);
            shell("test -f " + point + "/a");
        } finally {
            shell("umount " + point + " && rm -r top");
        }
    }

    @Test
    void statFollowsALinkToAPipeThatHasNoName() throws IOException {
        Process reader = new ProcessBuilder("cat").start();
        try {
            assertThat(io.stat("/proc/" + reader.pid() + "/fd/0").block().kind())
                    .isEqualTo(FileInfo.Kind.OTHER);
        } finally {
            reader.destroy();
        }
    }

    private void shell(String script) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", script)
                        .directory(directory.toFile())
                        .start()
                        .waitFor())
                .as(script)
                .isZero();
    }

    @Test
    void hintsAreToldForANameWhoseDirectoriesDoNotExistYet() {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO)) {
            assertThat(io.hints(slow.resolve("not/yet/a"))
                            .block()
                            .get("hintio_transfers")
                            .orElseThrow()
                            .value())
                    .startsWith("threads");
            assertThat(slow.backing()).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @CsvSource({"uring, true", "posix, true", "nio, true", "nio, false"})
    void anOpenThatRacesARenameGetsOneFile(String driver, String direct) throws Exception {
        Path path = Files.writeString(directory.resolve("f"), "A".repeat(4096));
        AtomicBoolean racing = new AtomicBoolean(true);
        CompletableFuture<Void> replacer = CompletableFuture.runAsync(() -> {
            for (int i = 0; racing.get(); i++) {
                try {
                    Files.move(
                            Files.writeString(
                                    directory.resolve("next"), i % 2 == 0 ? "B".repeat(8192) : "A".repeat(4096)),
                            path,
                            StandardCopyOption.ATOMIC_MOVE);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        });
        try {
            for (int i = 0; i < 500; i++) {
                ByteBuffer first = ByteBuffer.allocate(1);
                long size = io.withFile(
                                path,
                                READ,
                                Info.of("hintio_driver", driver, "direct_read", direct),
                                file -> file.read(0, first).thenReturn(file.sizeAtOpen()))
                        .block();

                assertThat(first.get(0)).isEqualTo((byte) (size == 4096 ? 'A' : 'B'));
            }
        } finally {
            racing.set(false);
            replacer.join();
        }
    }

    private Stats.Mount statsOf(Path point) {
        return io.stats().mounts().stream()
                .filter(mount -> mount.point().equals(point.toString()))
                .findFirst()
                .orElseThrow();
    }

    private Map<String, Long> madeOn(Path point) {
        Map<String, Long> made = new HashMap<>(statsOf(point).nameCalls());
        made.values().removeIf(calls -> calls == 0);
        return made;
    }
}
