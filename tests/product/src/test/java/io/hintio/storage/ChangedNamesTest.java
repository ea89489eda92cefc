package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.DELETE_ON_CLOSE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.TRUNCATE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS4_NOCTO;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.Eventually;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** As {@link RememberedNamesTest}, for the calls that would destroy or miss something if they went by an old name. */
class ChangedNamesTest {
    enum OldTarget {
        LINK_OF_THE_SOURCE,
        DIRECTORY
    }

    enum OldParent {
        DIRECTORY,
        LINK,
        FILE
    }

    @OnStorage
    void aCloseDeletesNoFileThatAnotherHostHasPutUnderTheName(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "old");
        ParallelFile file = clients.a().open("file", READ.and(DELETE_ON_CLOSE));
        Files.move(clients.b().path("file"), clients.b().path("away"));
        Files.writeString(clients.b().path("file"), "new");

        assertThat(failureOf(file.close())).hasMessageContaining("another file");
        assertThat(clients.stored("file")).asString().isEqualTo("new");
    }

    @OnStorage
    void anOpenTruncatesAFileThatItsClientTakesForMissing(Clients clients) throws IOException {
        assertThat(clients.a().path("file")).doesNotExist();
        Files.writeString(clients.b().path("file"), "a longer text");

        clients.a()
                .write("file", WRITE.and(CREATE, TRUNCATE), Contents.text("new").array());

        assertThat(clients.stored("file")).asString().isEqualTo("new");
    }

    @OnStorage(value = NFS4_NOCTO, inLongRun = NFS3_NOCTO)
    void aRenameReplacesWhatHasTheNewNameNow(Clients clients, OldTarget old) throws IOException {
        Path original = Files.writeString(clients.truth("source"), "renamed");
        if (old == OldTarget.DIRECTORY) {
            Files.createDirectory(clients.truth("target"));
        } else {
            Files.createLink(clients.truth("target"), original);
        }
        Path source = clients.a().path("source");
        Path target = clients.a().path("target");
        clients.a().io().stat(source).then(clients.a().io().stat(target)).block();
        Files.delete(clients.b().path("target"));
        Files.writeString(clients.b().path("target"), "replaced");

        clients.a().io().rename(source, target).block();

        assertThat(clients.storedNames()).containsExactly("target");
        assertThat(clients.stored("target")).asString().isEqualTo("renamed");
    }

    @OnStorage(value = NFS4_NOCTO, inLongRun = NFS3_NOCTO)
    void aWalkFindsWhatASubdirectoryHoldsNow(Clients clients) throws IOException {
        Files.createFile(Files.createDirectory(clients.truth("parent")).resolve("old"));
        // The client trusts its listing of the top only from the second time on.
        assertThat(walk(clients.a())).containsOnly("parent", "old").isEqualTo(walk(clients.a()));
        Files.createFile(clients.b().path("parent/new"));
        Files.delete(clients.b().path("parent/old"));

        assertThat(walk(clients.a())).containsOnly("parent", "new");
    }

    @OnStorage(value = NFS4_NOCTO, inLongRun = NFS3, drivers = "posix")
    void aDirectoryThatAnotherHostHasReplacedIsSoonNoticed(Clients clients, OldParent old) throws IOException {
        Files.writeString(Files.createDirectory(clients.truth("first")).resolve("file"), "old");
        Files.writeString(Files.createDirectory(clients.truth("second")).resolve("file"), "new");
        switch (old) {
            case DIRECTORY -> Files.move(clients.truth("first"), clients.truth("parent"));
            case LINK -> Files.createSymbolicLink(clients.truth("parent"), Path.of("first"));
            case FILE -> Files.createFile(clients.truth("parent"));
        }
        assertThat(textBelowParent(clients.a())).isEqualTo(old == OldParent.FILE ? "unreadable" : "old");
        Files.move(clients.b().path("parent"), clients.b().path("away"), ATOMIC_MOVE);
        Files.move(clients.b().path("second"), clients.b().path("parent"));

        assertThat(Eventually.within(
                        Duration.ofSeconds(20),
                        () -> textBelowParent(clients.a()).equals("new")))
                .isTrue();
    }

    private static String textBelowParent(Client client) {
        return client.alone("parent/file", READ, Info.empty(), Contents::textOf)
                .onErrorReturn("unreadable")
                .block();
    }

    private static List<String> walk(Client client) {
        return client.io()
                .walk(client.directory())
                .map(entry -> entry.path().getFileName().toString())
                .collectList()
                .block();
    }
}
