package io.hintio.storage;

import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.NFS3;
import static io.hintio.testing.Storage.NFS3_NOCTO;
import static io.hintio.testing.Storage.NFS3_NOLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.file.Files;

/** An NFS 3 server does not know who has a file open, so a delete on one client takes it from under another. */
class StaleFileTest {
    enum Use {
        READ,
        WRITE_AND_SYNC
    }

    /** On NFS an open by nio locks briefly, and a file that was locked stays usable after its delete. */
    @OnStorage(value = NFS3_NOLOCK, drivers = "nio")
    void soItDoesOnNioWhereNoLockReachesTheServer(Clients clients, Use use) throws IOException {
        aFileDeletedOnAnotherHostFailsWithAClearError(clients, use);
    }

    @OnStorage(
            value = {NFS3, NFS3_NOLOCK},
            inLongRun = NFS3_NOCTO,
            drivers = {"uring", "posix"})
    void aFileDeletedOnAnotherHostFailsWithAClearError(Clients clients, Use use) throws IOException {
        Files.writeString(clients.truth("file"), "old");
        ParallelFile file = clients.a().open("file", READ_WRITE);
        Files.delete(clients.b().path("file"));

        HintIOException failure = failureOf(
                use == Use.READ
                        ? Contents.of(file)
                        : file.write(0, Contents.text("new")).then(file.sync()));
        file.abort().onErrorComplete().block();

        assertThat(failure.errno()).as(failure.getMessage()).contains(Errno.ESTALE);
        assertThat(failure).hasMessageContainingAll(file.path(), "another host");
    }
}
