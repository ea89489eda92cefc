package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.SMB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The calls about names, on each kind of client. Each does what the manual says, or is refused and changes nothing. */
class NamesOnStorageTest {
    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            value = {Storage.CEPHFS, Storage.NFS4},
            everyClient = true,
            drivers = "uring")
    @interface OnEachClient {}

    enum Depth {
        TOP,
        BELOW_IT
    }

    enum Moment {
        BEFORE_THE_OPEN,
        BEFORE_THE_CLOSE
    }

    @OnEachClient
    void oneHostListsWalksAndDeletesTheTreeThatTheOtherMade(Clients clients) {
        Client a = clients.a();
        Client b = clients.b();
        assertThat(b.sees("top")).isFalse();
        a.io().createDirectories(a.path("top/inner")).block();
        write(a, "top/inner/file", "text");
        a.io().syncDirectory(a.path("top/inner")).block();

        assertThat(below(b, b.io().names(b.path("top")))).containsExactly("top/inner");
        assertThat(b.io().list(b.path("top/inner")).single().block().size()).isEqualTo(4);
        assertThat(below(b, b.io().walk(b.path("top")).map(FileInfo::path)))
                .containsExactly("top/inner", "top/inner/file");
        assertThat(failureOf(b.io().deleteDirectory(b.path("top"))).errno()).contains(Errno.ENOTEMPTY);
        b.io().deleteTree(b.path("top")).block();

        assertThat(clients.storedNames()).isEmpty();
    }

    @OnEachClient
    void bothHostsMakeTheSameDirectoriesAtOnce(Clients clients) {
        for (int round = 0; round < 10; round++) {
            String name = round + "/a/b";

            clients.each(client -> client.io().createDirectories(client.path(name)));

            assertThat(clients.truth(name)).isDirectory();
        }
    }

    @OnEachClient
    void aDirectoryThatTheOtherHostHasDeletedIsMadeAgain(Clients clients, Depth depth) {
        String name = depth == Depth.TOP ? "top" : "top/inner";
        Client a = clients.a();
        a.io().createDirectories(a.path("top/inner")).block();
        a.io().walk(a.directory()).blockLast();
        clients.b().io().deleteTree(clients.b().path("top")).block();

        a.io().createDirectories(a.path(name)).block();

        assertThat(clients.truth(name)).isDirectory();
    }

    @OnEachClient
    void aDirectoryTakesTheNameOfAFileThatTheOtherHostHasDeleted(Clients clients) {
        Client a = clients.a();
        write(a, "name", "text");
        a.io().stat(a.path("name")).block();
        clients.b().io().delete(clients.b().path("name")).block();

        a.io().createDirectory(a.path("name"), 0755).block();

        assertThat(clients.truth("name")).isDirectory();
    }

    @OnEachClient
    void aRenameReplacesAFileThatTheOtherHostMade(Clients clients) {
        Client b = clients.b();
        assertThat(b.sees("name")).isFalse();
        write(clients.a(), "name", "old");
        write(clients.a(), "draft", "new");

        assertThat(failureOf(b.io().renameIfAbsent(b.path("draft"), b.path("name")))
                        .errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        b.io().rename(b.path("draft"), b.path("name")).block();

        assertThat(clients.storedNames()).containsExactly("name");
        assertThat(clients.a().read("name")).asString().isEqualTo("new");
    }

    @OnEachClient
    void aDirectoryIsRenamedButNotOnCondition(Clients clients) {
        Client a = clients.a();
        a.io().createDirectories(a.path("draft/inner")).block();

        assertThat(failureOf(a.io().renameIfAbsent(a.path("draft"), a.path("name")))
                        .errorClass())
                .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        assertThat(clients.storedNames()).containsExactly("draft");

        a.io().rename(a.path("draft"), a.path("name")).block();
        assertThat(clients.truth("name/inner")).isDirectory();
    }

    @OnEachClient
    void aHardLinkOutlastsTheOldName(Clients clients) {
        Client a = clients.a();
        write(a, "file", "text");

        a.io().createLink(a.path("link"), a.path("file")).block();
        clients.b().io().delete(clients.b().path("file")).block();

        assertThat(clients.b().read("link")).asString().isEqualTo("text");
        assertThat(clients.storedNames()).containsExactly("link");
    }

    @OnEachClient
    void aSymbolicLinkIsFollowedUntilLinksAreRefused(Clients clients) {
        Client a = clients.a();
        Client b = clients.b();
        write(a, "file", "text");
        Mono<Void> link = a.io().createSymbolicLink(a.path("link"), Path.of("file"));
        if (clients.storage() == SMB) {
            assertThat(failureOf(link).errorClass()).isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
            assertThat(clients.storedNames()).containsExactly("file");
            return;
        }
        link.block();

        assertThat(b.io().readLink(b.path("link")).block()).hasToString("file");
        assertThat(b.read("link")).asString().isEqualTo("text");
        b.io().refuseLinksBelow(b.directory()).block();
        assertThat(failureOf(b.alone("link", READ, Info.empty(), Contents::textOf))
                        .errno())
                .contains(Errno.ELOOP);
    }

    @OnEachClient
    void belowARefusalOfLinksFilesAreReplacedAndReadAsUsual(Clients clients) {
        for (Client client : clients.both()) {
            client.io().refuseLinksBelow(client.directory()).block();
        }

        for (String text : List.of("old", "newer")) {
            clients.a().write("file", WRITE.and(REPLACE), text.getBytes(UTF_8));

            assertThat(clients.b().read("file")).asString().isEqualTo(text);
        }
    }

    @OnEachClient
    void timesReachTheServer(Clients clients) throws IOException {
        Instant time = Instant.parse("2001-02-03T04:05:06Z");
        write(clients.a(), "file", "text");

        clients.a().io().setTimes(clients.a().path("file"), time, time).block();

        assertThat(Files.getLastModifiedTime(clients.truth("file")).toInstant()).isEqualTo(time);
    }

    /** {@link FixedModesTest} has the case of SMB. */
    @OnStorage(
            value = {Storage.CEPHFS, Storage.NFS4, Storage.KERNEL_CEPHFS, Storage.GLUSTERFS},
            drivers = "uring")
    void aReplacementKeepsTheModeThatTheOtherHostHasJustSet(Clients clients, Moment moment) throws IOException {
        Client b = clients.b();
        write(b, "file", "old");
        b.io().stat(b.path("file")).block();
        Mono<Void> restrict = clients.a().io().setPermissions(clients.a().path("file"), 0600);

        if (moment == Moment.BEFORE_THE_OPEN) {
            restrict.block();
        }
        ParallelFile file = b.open("file", WRITE.and(REPLACE));
        if (moment == Moment.BEFORE_THE_CLOSE) {
            restrict.block();
        } else {
            assertThat(clients.storedNames()).hasSize(2).allSatisfy(name -> assertIsPrivate(clients.truth(name)));
        }
        file.close().block();

        assertIsPrivate(clients.truth("file"));
    }

    @OnEachClient
    void aCleanupSparesTheTemporaryFileOfAnotherHostsRun(Clients clients) {
        Client a = clients.a();
        HintIO other = clients.b().io();

        a.io().withCleanup(
                        a.directory(),
                        a.alone(
                                "file",
                                WRITE.and(REPLACE),
                                Info.empty(),
                                file -> file.write(0, Contents.text("text"))
                                        .then(other.withCleanup(clients.b().directory(), Mono.empty()))))
                .block();

        assertThat(clients.stored("file")).asString().isEqualTo("text");
        assertThat(clients.storedNames()).containsExactly("file");
    }

    private static void assertIsPrivate(Path file) throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    private static void write(Client client, String name, String text) {
        client.write(name, WRITE.and(CREATE), text.getBytes(UTF_8));
    }

    private static List<String> below(Client client, Flux<Path> paths) {
        return paths.map(path -> client.directory().relativize(path).toString())
                .collectList()
                .block();
    }
}
