package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.GLUSTERFS;
import static io.hintio.testing.Storage.SMB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;

/**
 * As {@link RememberedNamesTest}, for the clients that remember a file even when the kernel asks them again. Another
 * program on one host has just read the file, and then the other host changes it.
 */
class OldFilesTest {
    private static final String NAME = "parent/file";

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            value = {},
            inLongRun = {},
            everyClient = true)
    @interface OnEachClient {}

    enum Change {
        REWRITTEN,
        REPLACED,
        RENAMED_AWAY_AND_MADE_AGAIN;

        void make(Client client) throws IOException {
            Path file = client.path(NAME);
            if (this == RENAMED_AWAY_AND_MADE_AGAIN) {
                Files.move(file, client.path("away"));
            }
            Path written = Files.writeString(this == REPLACED ? client.path("draft") : file, "new");
            if (this == REPLACED) {
                Files.move(written, file, ATOMIC_MOVE);
            }
        }
    }

    @OnEachClient
    void aLoneOpenerReadsTheNewBytes(Clients clients, Change change) throws IOException {
        seeOldFile(clients, clients.a());
        change.make(clients.b());

        assertThat(clients.a().read(NAME)).asString().isEqualTo("new");
    }

    @OnEachClient
    void aFirstRankReadsTheNewBytes(Clients clients, Change change) throws IOException {
        seeOldFile(clients, clients.a());
        change.make(clients.b());

        assertThat(clients.onFile(NAME, READ, (client, file) -> Contents.textOf(file)))
                .containsOnly("new");
    }

    @OnEachClient
    void aFollowerReadsTheNewBytes(Clients clients, Change change) throws IOException {
        seeOldFile(clients, clients.b());
        change.make(clients.a());

        assertThat(clients.onFile(NAME, READ, (client, file) -> Contents.textOf(file)))
                .containsOnly("new");
    }

    @OnEachClient
    void aFollowerFindsTheFileInADirectoryThatWasSwapped(Clients clients) throws IOException {
        seeOldFile(clients, clients.b());
        Files.move(clients.a().path("parent"), clients.a().path("away"));
        Files.createDirectory(clients.a().path("parent"));
        Files.writeString(clients.a().path(NAME), "new");

        assertThat(clients.onFile(NAME, READ, (client, file) -> Contents.textOf(file)))
                .containsOnly("new");
    }

    @OnEachClient
    void aNameThatWasRenamedAwayIsMissing(Clients clients) throws IOException {
        seeOldFile(clients, clients.a());
        Files.move(clients.b().path(NAME), clients.b().path("away"));

        assertThat(failureOf(clients.a().alone(NAME, READ, Info.empty(), Contents::textOf))
                        .errorClass())
                .isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @OnEachClient
    void aNameThatWasRenamedAwayIsFree(Clients clients) throws IOException {
        seeOldFile(clients, clients.a());
        Files.move(clients.b().path(NAME), clients.b().path("away"));

        clients.a().write(NAME, WRITE.and(CREATE, EXCLUSIVE), "new".getBytes(UTF_8));

        assertThat(clients.stored(NAME)).asString().isEqualTo("new");
        assertThat(clients.stored("away")).asString().isEqualTo("old");
    }

    @OnEachClient
    void aNameThatBothSawMissingIsFound(Clients clients) throws IOException {
        assertThat(clients.a().sees("file")).isFalse();
        Files.writeString(clients.b().path("file"), "new");

        assertThat(clients.a().read("file")).asString().isEqualTo("new");
    }

    /** Only the server's answer shows this change: what the client has cached says that the file is old. */
    @OnStorage(
            value = GLUSTERFS,
            inLongRun = {},
            drivers = "posix")
    void aFileThatHadLongBeenLeftAloneIsSeenToChange(Clients clients, Change change)
            throws IOException, InterruptedException {
        seeOldFile(clients, clients.a());
        Instant made = ((FileTime) Files.getAttribute(clients.truth(NAME), "unix:ctime")).toInstant();
        Thread.sleep(
                Math.max(0, Duration.between(Instant.now(), made.plusSeconds(3)).toMillis()));
        assertThat(clients.a().path(NAME)).hasContent("old");
        change.make(clients.b());

        assertThat(clients.a().read(NAME)).asString().isEqualTo("new");
    }

    @OnStorage(
            value = SMB,
            inLongRun = {})
    void aNameIsRefusedWhileThisHostHasTheFileOpenThatItReplaced(Clients clients) throws IOException {
        Files.writeString(clients.truth("file"), "old");
        ParallelFile old = clients.a().open("file", READ);
        clients.b().write("file", WRITE.and(REPLACE), "new".getBytes(UTF_8));

        assertThat(failureOf(clients.a().alone("file", READ, Info.empty(), Contents::textOf))
                        .errno())
                .contains(Errno.EBUSY);

        old.close().block();
        assertThat(clients.a().read("file")).asString().isEqualTo("new");
    }

    private static void seeOldFile(Clients clients, Client looker) throws IOException {
        Files.createDirectory(clients.truth("parent"));
        Files.writeString(clients.truth(NAME), "old");
        assertThat(looker.path(NAME)).hasContent("old");
    }
}
