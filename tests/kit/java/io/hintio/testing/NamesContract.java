package io.hintio.testing;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.vertx.core.Context;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** The calls about names, as every driver must do them on every storage. */
abstract class NamesContract extends DriverFixture {
    private static final Instant LONG_AGO = Instant.parse("2001-02-03T04:05:06Z");

    @Test
    void statTellsWhatTheSystemTells() throws IOException {
        given("a", 10);
        Files.setAttribute(seen("a"), "unix:mode", 04640);
        PosixFileAttributes expected = Files.readAttributes(seen("a"), PosixFileAttributes.class);

        assertThat(io.stat(path("a")).block())
                .isEqualTo(io.stat(at("a")).block())
                .returns(at("a"), FileInfo::path)
                .returns(FileInfo.Kind.FILE, FileInfo::kind)
                .returns(10L, FileInfo::size)
                .returns(04640, FileInfo::permissions)
                .returns(expected.lastModifiedTime().toInstant(), FileInfo::modified)
                .returns(expected.owner().getName(), FileInfo::owner)
                .returns(expected.group().getName(), FileInfo::group)
                .returns(
                        Files.getAttribute(seen("a"), "unix:ino"),
                        info -> info.identity().inode());
        assertThat(io.stat(named + "/").block().kind()).isEqualTo(FileInfo.Kind.DIRECTORY);
    }

    @Test
    void statFollowsALinkAndLstatDoesNot() throws IOException {
        given("a", 10);
        io.createSymbolicLink(at("link"), Path.of("a"))
                .then(io.createSymbolicLink(path("dangling"), Path.of("none")))
                .block();

        assertThat(io.stat(at("link")).block())
                .returns(at("link"), FileInfo::path)
                .returns(10L, FileInfo::size);
        assertThat(io.lstat(at("link")).block().kind()).isEqualTo(FileInfo.Kind.LINK);
        assertThat(io.readLink(at("dangling")).block()).isEqualTo(Path.of("none"));
        assertThat(failureOf(io.stat(at("dangling"))).errno()).contains(Errno.ENOENT);
        assertThat(failureOf(io.readLink(at("a")))).hasMessageContaining("not a symbolic link");
    }

    @Test
    void aNameThatEndsInASlashMustBeADirectory() throws IOException {
        given("a", 1);
        given("b", 2);
        Files.createDirectories(seen("sub/deep"));

        for (Publisher<?> call : List.of(
                io.rename(path("a"), path("b") + "/"),
                io.rename(path("a"), path("missing") + "/"),
                io.renameIfAbsent(path("a") + "/", path("c")),
                io.deleteTree(path("a") + "/"),
                io.stat(path("a") + "/"),
                io.lstat(path("a") + "/"),
                io.setPermissions(path("a") + "/", 0),
                io.setTimes(path("a") + "/", LONG_AGO, LONG_AGO))) {
            assertThat(failureOf(call).errno()).contains(Errno.ENOTDIR);
        }
        assertThat(failureOf(io.createLink(path("c") + "/", path("a"))).errno()).contains(Errno.EISDIR);
        assertThat(seen("a")).hasSize(1);
        assertThat(seen("b")).hasSize(2);

        io.rename(path("sub") + "/", path("moved") + "/")
                .then(io.deleteTree(path("moved") + "/"))
                .block();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aMissingNameIsAnErrorThatNamesIt() {
        Path missing = at("missing");
        for (Publisher<?> call : List.of(
                io.stat(missing),
                io.lstat(missing),
                io.list(missing),
                io.names(missing),
                io.walk(missing),
                io.deleteTree(missing),
                io.deleteDirectory(missing),
                io.readLink(missing),
                io.rename(missing, at("b")),
                io.renameIfAbsent(missing, at("b")),
                io.createLink(at("b"), missing),
                io.setPermissions(missing, 0600),
                io.setTimes(missing, LONG_AGO, LONG_AGO))) {
            assertThat(failureOf(call))
                    .returns(ErrorClass.NO_SUCH_FILE, HintIOException::errorClass)
                    .hasMessageContaining(missing.toString());
        }
    }

    @Test
    void listGivesOneLevelAndWalkEveryLevelWithoutFollowingLinks() throws IOException {
        Files.createDirectories(seen("top/sub/empty"));
        given("top/sub/a", 3);
        given("outside", 1);
        Files.createSymbolicLink(seen("top/up"), linkTarget(""));
        Files.createSymbolicLink(seen("alias"), linkTarget("top"));

        assertThat(io.names(at("top")).collectList().block()).containsExactlyInAnyOrder(at("top/sub"), at("top/up"));
        assertThat(described(io.list(path("top")))).containsExactlyInAnyOrder("top/sub DIRECTORY", "top/up LINK");
        assertThat(described(io.walk(at("alias"))))
                .containsExactlyInAnyOrder(
                        "alias/sub DIRECTORY", "alias/up LINK", "alias/sub/empty DIRECTORY", "alias/sub/a FILE")
                .containsSubsequence("alias/sub DIRECTORY", "alias/sub/a FILE");
    }

    @Test
    void onlyADirectoryCanBeListed() throws IOException {
        Machine.requireProgram("mkfifo");
        given("file", 1);
        Child.of("mkfifo", seen("fifo").toString()).run().succeeded();

        for (String name : List.of("file", "fifo")) {
            assertThat(failureOf(io.list(at(name))).errno()).contains(Errno.ENOTDIR);
        }
    }

    @Test
    void aDirectoryOfSeveralBatchesIsListedAndDeletedWhole() throws IOException {
        Files.createDirectory(seen("many"));
        for (int i = 0; i < 256; i++) {
            Files.createFile(seen("many/" + i));
        }

        assertThat(io.list(at("many")).limitRate(1).collectList().block())
                .hasSize(256)
                .doesNotHaveDuplicates();
        assertThat(io.walk(named).take(3).count().block()).isEqualTo(3);
        io.deleteTree(at("many")).block();

        assertThat(names()).isEmpty();
    }

    @Test
    void createDirectoriesMakesWhatIsMissingAndAcceptsWhatIsThere() throws IOException {
        given("file", 1);
        Files.createSymbolicLink(seen("link"), Path.of("a"));
        Files.createSymbolicLink(seen("dangling"), Path.of("none"));

        Flux.range(0, 8)
                .flatMap(i -> io.createDirectories(at("a/b/c"), 0700))
                .then(io.createDirectories(path("link")))
                .block();

        assertThat(Files.getPosixFilePermissions(seen("a/b/c")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(failureOf(io.createDirectories(at("file"))).errorClass()).isEqualTo(ErrorClass.FILE_EXISTS);
        assertThat(failureOf(io.createDirectories(at("dangling/below"))).errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        assertThat(failureOf(io.createDirectories(at("file/below"))).errno()).contains(Errno.ENOTDIR);
        assertThat(failureOf(io.createDirectories(at("x"), 010000)).errorClass())
                .isEqualTo(ErrorClass.ARG);
    }

    @Test
    void renameReplacesAndRenameIfAbsentDoesNot() throws IOException {
        byte[] first = given("a", 1);
        byte[] second = given("b", 2);

        assertThat(failureOf(io.renameIfAbsent(at("a"), at("b"))))
                .returns(ErrorClass.FILE_EXISTS, HintIOException::errorClass)
                .hasMessageContaining(path("a") + " to " + path("b"));
        assertThat(content("b")).isEqualTo(second);
        io.renameIfAbsent(path("a"), path("c"))
                .then(io.rename(path("c"), path("b")))
                .block();

        assertThat(names()).containsExactly("b");
        assertThat(content("b")).isEqualTo(first);
    }

    @Test
    void aRenameOfAMissingNameLeavesItsTargetUsable() throws IOException {
        assertThat(failureOf(io.rename(at("missing"), at("b"))).errno()).contains(Errno.ENOENT);
        given("b", 2);

        assertThat(io.stat(at("b")).block(Eventually.PATIENCE).size()).isEqualTo(2);
    }

    @Test
    void replaceWithExclusivePublishesOnlyIfTheNameIsStillFreeAtTheClose() throws IOException {
        ParallelFile winner = open("a", WRITE.and(REPLACE, EXCLUSIVE));
        ParallelFile loser = open("a", WRITE.and(REPLACE, EXCLUSIVE));
        loser.write(0, ByteBuffer.wrap(new byte[] {2})).block();
        winner.write(0, ByteBuffer.wrap(new byte[] {1})).then(winner.close()).block();

        assertThat(failureOf(loser.close()).errorClass()).isEqualTo(ErrorClass.FILE_EXISTS);
        assertThat(failureOf(io.open(at("a"), WRITE.and(REPLACE, EXCLUSIVE))).errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        assertThat(content("a")).containsExactly(1);
        assertThat(names()).containsExactly("a");
    }

    @Test
    void deleteTreeRemovesLinksAndNotWhatTheyLeadTo() throws IOException {
        Files.createDirectories(seen("top/a/b"));
        Files.createDirectory(seen("kept"));
        given("top/a/b/file", 1);
        given("kept/file", 1);
        given("lone", 1);
        Files.createSymbolicLink(seen("top/a/link"), linkTarget("kept"));
        Files.createSymbolicLink(seen("alias"), linkTarget("kept"));

        assertThat(failureOf(io.deleteDirectory(at("top"))).errno()).contains(Errno.ENOTEMPTY);
        assertThat(failureOf(io.deleteDirectory(at("alias"))).errno()).contains(Errno.ENOTDIR);
        assertThat(failureOf(io.deleteTree(at("kept/."))).errorClass()).isEqualTo(ErrorClass.ARG);
        io.deleteTree(at("top"))
                .then(io.deleteTree(path("alias") + "/"))
                .then(io.deleteTree(at("lone")))
                .block();

        assertThat(names()).containsExactly("kept");
        assertThat(seen("kept/file")).exists();
    }

    @Test
    void linksPermissionsAndTimesCanBeSet() throws IOException {
        given("a", 1);

        io.createLink(at("b"), at("a"))
                .then(io.setPermissions(at("b"), 0604))
                .then(io.setTimes(path("b"), LONG_AGO, LONG_AGO.plusSeconds(1)))
                .block();

        assertThat(io.stat(at("a")).block())
                .returns(io.stat(at("b")).block().identity(), FileInfo::identity)
                .returns(0604, FileInfo::permissions)
                .returns(LONG_AGO, FileInfo::modified)
                .returns(LONG_AGO.plusSeconds(1), FileInfo::accessed);
        assertThat(failureOf(io.createLink(at("b"), at("a"))).errorClass()).isEqualTo(ErrorClass.FILE_EXISTS);
    }

    @Test
    void aNameThatTheLocaleCannotSpellSurvivesThroughPath() throws IOException {
        Path odd = named.resolve(Path.of(URI.create("file:///a+%FF%20b")).getFileName());

        io.withFile(odd, WRITE.and(CREATE), file -> file.write(0, ByteBuffer.allocate(1)))
                .block();
        io.withFile(odd, WRITE.and(REPLACE), file -> file.write(0, ByteBuffer.allocate(2)))
                .block();
        assertThat(directory.resolve(odd.getFileName())).hasSize(2);
        Path listed = io.names(named).single().block();

        assertThat(listed).isEqualTo(odd);
        assertThat(io.withFile(listed, READ, ParallelFile::size).block()).isEqualTo(2);
        io.setTimes(listed, LONG_AGO, LONG_AGO)
                .then(io.renameIfAbsent(listed, at("plain")))
                .then(io.rename(at("plain"), odd))
                .then(io.delete(odd))
                .block();
        assertThat(names()).isEmpty();
    }

    @Test
    void everyCallAboutANameSignalsOnAnEventLoop() {
        for (Publisher<?> call : List.of(
                io.createDirectories(at("a/b")),
                io.stat(at("a")),
                io.walk(named),
                io.list(at("none")),
                io.deleteTree(at("a")),
                io.deleteTree(at("a")))) {
            assertThat(Flux.from(call)
                            .materialize()
                            .map(signal -> Context.isOnEventLoopThread())
                            .collectList()
                            .block())
                    .containsOnly(true);
        }
    }

    @Test
    void randomCallsAboutNamesGiveWhatTheModelGives() {
        new NamesExerciser(io, named, Effort.SEED).run(Effort.of(150, 5000));
    }

    private List<String> described(Flux<FileInfo> entries) {
        return entries.map(entry -> named.relativize(entry.path()) + " " + entry.kind())
                .collectList()
                .block();
    }
}
