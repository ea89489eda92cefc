package io.hintio.storage;

import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.storage.Contents.assertSame;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.NFS3_LOCAL_LOCK;
import static io.hintio.testing.Storage.NFS3_NOLOCK;
import static io.hintio.testing.Storage.NFS3_NOLOCK_ON_A;
import static io.hintio.testing.Storage.NFS3_NOLOCK_ON_B;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.Client;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.util.List;
import reactor.core.publisher.Signal;

/** Where a lock succeeds but excludes only one host, nothing relies on it. */
class LocalLocksTest {
    private static final Info SIEVE = Info.of("romio_ds_write", "enable");

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            value = {NFS3_NOLOCK, NFS3_LOCAL_LOCK},
            inLongRun = {},
            drivers = {"uring", "posix"})
    @interface OnBothClients {}

    @Retention(RetentionPolicy.RUNTIME)
    @OnStorage(
            value = {NFS3_NOLOCK, NFS3_LOCAL_LOCK, NFS3_NOLOCK_ON_A, NFS3_NOLOCK_ON_B},
            inLongRun = {},
            drivers = {"uring", "posix"})
    @interface OnEitherClient {}

    @OnEitherClient
    void everyRankOfAGroupWritesPieceByPiece(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));

        List<ParallelFile> files = clients.onFile(
                "file",
                READ_WRITE,
                SIEVE,
                (client, file) ->
                        file.write(Blocks.view(client), Blocks.share(client, 1)).thenReturn(file));

        files.forEach(file -> assertNotSieved(clients, file));
        assertSame("the server's file", clients.stored("file"), Blocks.whole(1));
    }

    @OnBothClients
    void aLoneHandleWritesPieceByPiece(Clients clients) throws IOException {
        Files.write(clients.truth("file"), Blocks.whole(0));

        for (Client client : clients.both()) {
            ParallelFile file = client.open("file", READ_WRITE, "romio_ds_write", "enable");
            file.write(Blocks.view(client), Blocks.share(client, 1))
                    .then(file.close())
                    .block();

            assertNotSieved(clients, file);
        }
        assertSame("the server's file", clients.stored("file"), Blocks.whole(1));
    }

    @OnEitherClient
    void everyRankOfAGroupIsRefusedAtomicMode(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));

        List<Signal<Void>> outcomes = clients.onFile(
                "file",
                READ_WRITE,
                (client, file) -> file.setAtomic(true)
                        .materialize()
                        .doOnNext(outcome ->
                                assertThat(file.isAtomic()).as("atomic").isFalse()));

        assertThat(outcomes).extracting(Signal::getThrowable).allSatisfy(LocalLocksTest::assertUnsupported);
    }

    @OnBothClients
    void aLoneHandleIsRefusedAtomicMode(Clients clients) throws IOException {
        Files.createFile(clients.truth("file"));
        ParallelFile file = clients.a().open("file", READ_WRITE);

        assertUnsupported(failureOf(file.setAtomic(true)));
        assertThat(file.isAtomic()).isFalse();
    }

    @OnBothClients
    void theHintsSayThatLocksExcludeThisHostOnly(Clients clients) {
        assertThat(reachOfLocks(clients.a())).startsWith("this host only");
    }

    @OnStorage(drivers = {"uring", "posix"})
    void elsewhereTheHintsSayThatLocksExcludeAllHosts(Clients clients) {
        assertThat(reachOfLocks(clients.a())).startsWith("all hosts");
    }

    private static String reachOfLocks(Client client) {
        return client.io()
                .hints(client.path("file").toString())
                .block()
                .get("hintio_locks")
                .map(Hint::value)
                .orElse("");
    }

    private static void assertNotSieved(Clients clients, ParallelFile file) {
        assertThat(file.stats().reads().calls()).as("reads").isZero();
        assertThat(file.stats().writes().movedBytes()).isEqualTo(Blocks.SHARE);
        Hint hint = file.hints().get("romio_ds_write").orElseThrow();
        assertThat(hint.status()).isEqualTo(Hint.Status.UNUSED);
        assertThat(hint.reason()).contains(clients.storage() == NFS3_LOCAL_LOCK ? "local_lock" : "nolock");
    }

    private static void assertUnsupported(Throwable failure) {
        assertThat(failure)
                .isInstanceOfSatisfying(
                        HintIOException.class,
                        error -> assertThat(error.errorClass()).isEqualTo(ErrorClass.UNSUPPORTED_OPERATION));
    }
}
