package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.CEPHFS;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS4;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static io.hintio.testing.Storage.NFS4_POSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/**
 * An open finds the file that has the name now, whatever a client remembers of it. In each test one client looks at
 * the name, the other changes it by plain calls, and then hintio opens it.
 */
class RememberedNamesTest {
    private static final String NAME = "parent/file";
    /** Each rank writes a page of its own, so that only the open is under test. */
    private static final int PAGE = 4096;

    private FileChannel held;

    enum Missing {
        FILE,
        PARENT
    }

    /** After all but the first the old file lives on, so the server has no reason to refuse its handle. */
    enum Removal {
        DELETED,
        HELD_OPEN,
        HARD_LINKED,
        RENAMED_AWAY,
        PARENT_RENAMED_AWAY
    }

    @AfterEach
    void release() throws IOException {
        if (held != null) {
            held.close();
        }
    }

    @OnStorage
    void aFollowerThatSawNoNameOpensWhatTheFirstRankCreates(Clients clients, Missing missing) throws IOException {
        seeMissing(clients, clients.b(), missing);
        Files.createDirectories(clients.a().path("parent"));

        assertBothWriteTheNamedFile(clients, NAME, WRITE.and(CREATE));
    }

    @OnStorage({CEPHFS, NFS3, NFS4_NOCTO})
    void aFollowerThatSawARemovedFileOpensWhatTheFirstRankCreates(Clients clients, Removal removal) throws IOException {
        seeOldFile(clients, clients.b());
        remove(clients.a(), removal);

        assertBothWriteTheNamedFile(clients, NAME, WRITE.and(CREATE));
    }

    @OnStorage({CEPHFS, NFS4, NFS3_NOCTO})
    void aFollowerThatSawAReplacedFileReadsTheNewOne(Clients clients, Removal removal) throws IOException {
        seeOldFile(clients, clients.b());
        remove(clients.a(), removal);
        createNewFile(clients.a());

        assertThat(readTogether(clients, NAME)).containsOnly("new");
    }

    @OnStorage
    void aFirstRankThatSawNoNameFindsTheFile(Clients clients, Missing missing) throws IOException {
        seeMissing(clients, clients.a(), missing);
        createNewFile(clients.b());

        assertThat(readTogether(clients, NAME)).containsOnly("new");
    }

    @OnStorage({CEPHFS, NFS4, NFS3_NOCTO})
    void aFirstRankThatSawARemovedFileCreatesANewOne(Clients clients, Removal removal) throws IOException {
        seeOldFile(clients, clients.a());
        remove(clients.b(), removal);

        assertBothWriteTheNamedFile(clients, NAME, WRITE.and(CREATE));
    }

    @OnStorage({CEPHFS, NFS3, NFS4_NOCTO})
    void aFirstRankThatSawAReplacedFileReadsTheNewOne(Clients clients, Removal removal) throws IOException {
        seeOldFile(clients, clients.a());
        remove(clients.b(), removal);
        createNewFile(clients.b());

        assertThat(readTogether(clients, NAME)).containsOnly("new");
    }

    @OnStorage
    void aFirstRankThatSawARemovedFileMayCreateItExclusively(Clients clients) throws IOException {
        seeOldFile(clients, clients.a());
        remove(clients.b(), Removal.RENAMED_AWAY);

        assertBothWriteTheNamedFile(clients, NAME, WRITE.and(CREATE, EXCLUSIVE));
    }

    @OnStorage
    void aLoneOpenerThatSawNoNameFindsTheFile(Clients clients, Missing missing) throws IOException {
        seeMissing(clients, clients.a(), missing);
        createNewFile(clients.b());

        assertThat(clients.a().read(NAME)).asString().isEqualTo("new");
    }

    @OnStorage({CEPHFS, NFS3, NFS4_POSITIVE})
    void aLoneOpenerThatSawAReplacedFileReadsTheNewOne(Clients clients, Removal removal) throws IOException {
        seeOldFile(clients, clients.a());
        remove(clients.b(), removal);
        createNewFile(clients.b());

        assertThat(clients.a().read(NAME)).asString().isEqualTo("new");
    }

    @OnStorage
    void aLoneOpenerThatSawARemovedFileFindsNone(Clients clients) throws IOException {
        seeOldFile(clients, clients.a());
        remove(clients.b(), Removal.RENAMED_AWAY);

        assertThat(failureOf(clients.a().alone(NAME, READ, Info.empty(), Contents::textOf))
                        .errorClass())
                .isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @OnStorage
    void probingAndCreatingInATightLoopNeverMisleadsARank(Clients clients) {
        for (int round = 0; round < Effort.of(10, 200); round++) {
            assertThat(clients.b().path("file" + round)).doesNotExist();

            assertBothWriteTheNamedFile(clients, "file" + round, WRITE.and(CREATE));
        }
    }

    /** Asking the server for the directory's attributes does not help here: on NFS 3 they look as they did. */
    @OnStorage(
            value = NFS3,
            inLongRun = {NFS4, NFS3_NOCTO})
    void aFileCreatedWithinOneTickOfTheDirectorysClockIsFound(Clients clients) throws IOException {
        String hiddenFromFollower = changeWithinOneTick(clients, clients.b(), false);
        assertThat(readTogether(clients, hiddenFromFollower)).containsOnly("new");

        String hiddenFromLoneOpener = changeWithinOneTick(clients, clients.a(), false);
        assertThat(clients.a().read(hiddenFromLoneOpener)).asString().isEqualTo("new");
    }

    @OnStorage(
            value = NFS3,
            inLongRun = {NFS4, NFS3_NOCTO})
    void aFileReplacedWithinOneTickOfTheDirectorysClockIsFound(Clients clients) throws IOException {
        String hiddenFromFollower = changeWithinOneTick(clients, clients.b(), true);
        assertThat(readTogether(clients, hiddenFromFollower)).containsOnly("new");

        String hiddenFromLoneOpener = changeWithinOneTick(clients, clients.a(), true);
        assertThat(clients.a().read(hiddenFromLoneOpener)).asString().isEqualTo("new");
    }

    /** Tries until the server has swapped a name after the client's look, with no trace in the directory's attributes. */
    private static String changeWithinOneTick(Clients clients, Client looker, boolean nameWasTaken) throws IOException {
        for (int attempt = 0; attempt < 2000; attempt++) {
            String parent = "tick-" + looker.rank() + "-" + attempt;
            Path directory = Files.createDirectory(clients.truth(parent));
            Path fresh = Files.writeString(directory.resolve("fresh"), "new");
            Path name = directory.resolve("file");
            if (nameWasTaken) {
                Files.createLink(name, Files.writeString(directory.resolve("old"), "old"));
            }
            Object before = Files.getAttribute(directory, "unix:ctime");
            boolean seen = looker.path(parent + "/file").toFile().exists();
            // A rename over the old name would change the directory's size, which a client notices.
            if (nameWasTaken) {
                Files.delete(name);
                Files.createLink(name, fresh);
            } else {
                Files.move(fresh, name);
            }
            if (Files.getAttribute(directory, "unix:ctime").equals(before)) {
                assertThat(seen).isEqualTo(nameWasTaken);
                return parent + "/file";
            }
        }
        throw new AssertionError("the directory's change time moved in every attempt");
    }

    private static void seeMissing(Clients clients, Client looker, Missing missing) throws IOException {
        if (missing == Missing.FILE) {
            Files.createDirectory(clients.truth("parent"));
        }
        assertThat(looker.path(NAME)).doesNotExist();
    }

    private static void seeOldFile(Clients clients, Client looker) throws IOException {
        Files.createDirectory(clients.truth("parent"));
        Files.writeString(clients.truth(NAME), "old");
        assertThat(looker.path(NAME)).hasContent("old");
    }

    private static void createNewFile(Client client) throws IOException {
        Files.createDirectories(client.path("parent"));
        Files.writeString(client.path(NAME), "new");
    }

    private void remove(Client client, Removal removal) throws IOException {
        Path file = client.path(NAME);
        switch (removal) {
            case DELETED -> Files.delete(file);
            case HELD_OPEN -> {
                held = FileChannel.open(file);
                Files.delete(file);
            }
            case HARD_LINKED -> {
                Files.createLink(client.path("link"), file);
                Files.delete(file);
            }
            case RENAMED_AWAY -> Files.move(file, client.path("away"));
            case PARENT_RENAMED_AWAY -> {
                Files.move(file.getParent(), client.path("away"));
                Files.createDirectory(file.getParent());
            }
        }
    }

    private static List<String> readTogether(Clients clients, String name) {
        return clients.onFile(name, READ, (client, file) -> Contents.textOf(file));
    }

    private static void assertBothWriteTheNamedFile(Clients clients, String name, Modes mode) {
        clients.onFile(
                name,
                mode,
                (client, file) -> file.write(
                        (long) PAGE * client.rank(),
                        Contents.text(Integer.toString(client.rank()).repeat(PAGE))));

        assertThat(clients.truth(name)).exists();
        Contents.assertSame(
                "the server's " + name,
                clients.stored(name),
                Contents.text("0".repeat(PAGE) + "1".repeat(PAGE)).array());
    }
}
