package io.hintio.testing;

import static io.hintio.core.Mode.APPEND;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.NO_FOLLOW;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.SEQUENTIAL;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

/** Opening, closing and deleting, as every driver must do them. */
abstract class OpenContract extends NamesContract {
    static final byte[] NEW = {1, 2, 3};

    @Test
    void aMissingFileOrDirectoryIsNamed() {
        for (String path : List.of(path("missing"), path("missing/file"))) {
            HintIOException failure = failureOf(io.open(path, READ));

            assertThat(failure.errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
            assertThat(failure.errno()).contains(Errno.ENOENT);
            assertThat(failure).hasMessage("open " + path + ": No such file or directory (ENOENT)");
        }
        assertThat(failureOf(io.open("", READ)).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
        assertThat(failureOf(io.delete(path("missing"))).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @Test
    void aNameThatCannotBeAFileIsABadFile() throws IOException {
        given("plain", 1);
        Files.createDirectory(directory.resolve("folder"));
        Files.createSymbolicLink(directory.resolve("loop"), Path.of("loop"));

        for (String name : List.of("folder", "plain/below", "loop", "n".repeat(300))) {
            for (Modes mode : List.of(READ, WRITE.and(CREATE), WRITE.and(REPLACE))) {
                HintIOException failure = failureOf(io.open(path(name), mode));
                assertThat(failure.errorClass()).as(failure.getMessage()).isEqualTo(ErrorClass.BAD_FILE);
            }
        }
        assertThat(failureOf(io.open("a\0b", READ)).errorClass()).isEqualTo(ErrorClass.BAD_FILE);
        assertThat(failureOf(io.delete(path("folder"))).errno()).contains(Errno.EISDIR);
        assertThat(names()).containsExactly("folder", "loop", "plain");
    }

    @Test
    void contradictoryModesAreRefusedBeforeAnythingIsCreated() throws IOException {
        for (Modes mode : List.of(
                CREATE,
                READ.and(WRITE),
                READ.and(CREATE),
                READ.and(EXCLUSIVE),
                READ.and(TRUNCATE),
                READ.and(REPLACE),
                READ_WRITE.and(CREATE, SEQUENTIAL),
                WRITE.and(REPLACE, APPEND))) {
            assertThat(failureOf(io.open(path("a"), mode)).errorClass()).isEqualTo(ErrorClass.AMODE);
        }
        assertThat(names()).isEmpty();
    }

    @Test
    void createKeepsWhatIsThereAndExclusiveRefusesIt() throws IOException {
        byte[] old = given("a", 10);

        open("a", WRITE.and(CREATE)).close().block();
        open("a", WRITE.and(EXCLUSIVE)).close().block();

        assertThat(failureOf(io.open(path("a"), WRITE.and(CREATE, EXCLUSIVE))).errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        assertThat(content("a")).isEqualTo(old);
    }

    @Test
    void truncateEmptiesTheFile() throws IOException {
        given("a", 10);

        assertThat(open("a", READ_WRITE.and(TRUNCATE)).size().block()).isZero();
    }

    @Test
    void deleteOnCloseKeepsTheNameUntilThen() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE, DELETE_ON_CLOSE));
        assertThat(names()).containsExactly("a");

        file.close().block();

        assertThat(names()).isEmpty();
    }

    @Test
    void deleteOnCloseSparesAnotherFileThatHasTakenTheName() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE, DELETE_ON_CLOSE));
        Files.move(seen("a"), seen("b"));
        open("a", WRITE.and(CREATE)).close().block();

        assertThat(failureOf(file.close())).hasMessageContaining("another file");

        assertThat(names()).containsExactlyInAnyOrder("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {":", "12:00:00.dat", "n:x", "UFS:x", "spaces and\ttabs"})
    void aColonIsPartOfTheNameUnlessItEndsAKnownPrefix(String name) throws IOException {
        String prefixed = at(name).isAbsolute() ? "ufs:" + path(name) : path(name);
        io.withFile(prefixed, WRITE.and(CREATE), file -> file.write(0, ByteBuffer.wrap(NEW)))
                .block();

        assertThat(io.withFile(path(name), READ, ParallelFile::size).block()).isEqualTo(3);
        io.delete(path(name)).block();
        assertThat(names()).isEmpty();
    }

    @Test
    void linksAreFollowedEveryTimeAndAfterTheyChange() throws IOException {
        given("one", 1);
        given("two", 2);
        Path link = directory.resolve("link");
        assertThat(open("one", READ).size().block()).isEqualTo(1);

        Files.createSymbolicLink(link, Path.of("one"));
        assertThat(open("link", READ).size().block()).isEqualTo(1);
        Files.delete(link);
        Files.createSymbolicLink(link, Path.of("two"));
        assertThat(open("link", READ).size().block()).isEqualTo(2);

        io.delete(path("link")).block();
        assertThat(names()).containsExactly("one", "two");
    }

    @Test
    void creatingThroughALinkThatLeadsNowhereMakesItsTarget() throws IOException {
        Files.createDirectory(seen("sub"));
        Files.createSymbolicLink(seen("first"), linkTarget("sub/second"));
        Files.createSymbolicLink(seen("sub/second"), Path.of("../made"));

        assertThat(failureOf(io.open(path("first"), WRITE.and(CREATE, EXCLUSIVE)))
                        .errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        io.withFile(path("first"), WRITE.and(CREATE), file -> file.write(0, ByteBuffer.wrap(NEW)))
                .block();

        assertThat(content("made")).isEqualTo(NEW);
        assertThat(seen("first")).isSymbolicLink();
    }

    @Test
    void noFollowRefusesALinkButNotALinkToItsDirectory() throws IOException {
        byte[] old = given("one", 1);
        Files.createSymbolicLink(seen("link"), Path.of("one"));
        Files.createSymbolicLink(seen("here"), Path.of("."));

        assertThat(failureOf(io.open(path("link"), WRITE.and(TRUNCATE, NO_FOLLOW)))
                        .errno())
                .contains(Errno.ELOOP);
        assertThat(content("one")).isEqualTo(old);
        assertThat(open("here/one", READ.and(NO_FOLLOW)).size().block()).isEqualTo(1);
    }

    @Test
    void aNewFileIsSyncedAfterItsDirectoryHasMoved() throws IOException {
        io.createDirectories(path("before")).block();
        ParallelFile file = open("before/a", WRITE.and(CREATE));
        io.rename(path("before"), path("after")).block();

        file.write(0, ByteBuffer.wrap(NEW)).then(file.sync()).block();

        assertThat(content("after/a")).isEqualTo(NEW);
    }

    @Test
    void filePermSetsANewFilesPermissions() throws IOException {
        open("a", WRITE.and(CREATE), "file_perm", "0400");

        assertThat(permissionsOf("a")).isEqualTo("r--------");
    }

    @Test
    void replaceTakesEffectOnlyAtCloseAndKeepsLinkAndPermissions() throws IOException {
        byte[] old = given("a", 10);
        Files.setPosixFilePermissions(directory.resolve("a"), PosixFilePermissions.fromString("rw-rw---x"));
        Files.createSymbolicLink(directory.resolve("link"), Path.of("a"));
        ParallelFile file = open("link", WRITE.and(REPLACE));
        file.write(0, ByteBuffer.wrap(NEW)).block();
        assertThat(content("a")).isEqualTo(old);

        file.close().block();

        assertThat(content("a")).isEqualTo(NEW);
        assertThat(directory.resolve("link")).isSymbolicLink();
        assertThat(permissionsOf("a")).isEqualTo("rw-rw---x");
        assertThat(names()).containsExactly("a", "link");
        assertThat(file.stats().syncs()).isEqualTo(1);
    }

    @Test
    void replaceLeavesTheOldFileAfterAnErrorACancelOrAnAbort() throws IOException {
        byte[] old = given("a", 10);
        IllegalStateException mine = new IllegalStateException("mine");

        StepVerifier.create(io.withFile(
                        path("a"),
                        WRITE.and(REPLACE),
                        file -> file.write(0, ByteBuffer.wrap(NEW)).then(Mono.error(mine))))
                .verifyErrorMatches(mine::equals);
        io.withFileMany(
                        path("a"),
                        WRITE.and(REPLACE),
                        Info.empty(),
                        file -> file.write(0, ByteBuffer.wrap(NEW)).concatWith(Mono.never()))
                .blockFirst();
        open("a", WRITE.and(REPLACE)).abort().block();
        open("a", WRITE.and(REPLACE));
        io.close();

        assertThat(content("a")).isEqualTo(old);
        assertThat(names()).containsExactly("a");
    }

    @Test
    void replaceRefusesToCommitAfterAStreamBrokeOff() throws IOException {
        byte[] old = given("a", 10);
        ParallelFile file = open("a", WRITE.and(REPLACE));
        file.write(Flux.just(ByteBuffer.wrap(NEW)).concatWith(Mono.error(new IOException("source lost"))))
                .onErrorComplete()
                .block();

        assertThat(failureOf(file.close())).hasMessageContaining("source lost");
        assertThat(content("a")).isEqualTo(old);
        assertThat(names()).containsExactly("a");
    }

    @Test
    void aClosedFileRefusesWorkAndClosesAgainQuietly() throws IOException {
        given("a", 10);
        ParallelFile file = open("a", READ_WRITE);
        file.close().then(file.close()).block();

        for (Publisher<?> work :
                List.of(file.read(0, ByteBuffer.allocate(1)), file.size(), file.sync(), file.stream())) {
            HintIOException failure = failureOf(work);
            assertThat(failure.errorClass()).isEqualTo(ErrorClass.CLOSED);
            assertThat(failure.path()).contains(path("a"));
        }
        io.close();
        assertThat(failureOf(file.size()).errorClass()).isEqualTo(ErrorClass.CLOSED);
        assertThat(failureOf(io.open(path("a"), READ)).errorClass()).isEqualTo(ErrorClass.CLOSED);
    }

    @Test
    void closeWaitsForTheWritesBeforeIt() throws IOException {
        ParallelFile file = open("a", WRITE.and(CREATE));
        for (int i = 0; i < 500; i++) {
            file.write(3L * i, ByteBuffer.wrap(NEW)).subscribe();
        }

        file.close().block();

        assertThat(content("a")).hasSize(1500).doesNotContain(0);
    }

    @Test
    void theLoopRefusesToWait() throws IOException {
        given("a", 1);

        StepVerifier.create(io.withFile(path("a"), READ, file -> Mono.fromRunnable(io::close)))
                .verifyErrorMessage("HintIO.close() would block an event loop; use closeAsync()");
    }

    private String permissionsOf(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve(name)));
    }
}
