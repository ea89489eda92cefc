package io.hintio.storage;

import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Storage.SMB;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.provider.HintPaths;
import io.hintio.testing.Clients;
import io.hintio.testing.OnStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A plain SMB mount shows one mode and one owner for all files, and its client accepts any change of them. */
class FixedModesTest {
    @OnStorage(
            value = SMB,
            inLongRun = {})
    void aChangeThatIsNotKeptFailsExceptThroughTheProvider(Clients clients) throws IOException {
        HintIO io = clients.a().io();
        Path file = Files.createFile(clients.a().path("file"));
        FileInfo before = io.stat(file).block();

        assertThat(failureOf(io.setPermissions(file, 0600)).errorClass()).isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        assertThat(failureOf(io.setOwner(file, "daemon", before.group())).errorClass())
                .isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);

        io.setPermissions(file, before.permissions()).block();
        Files.setPosixFilePermissions(HintPaths.wrap(file, io), PosixFilePermissions.fromString("rw-------"));
        assertThat(io.stat(file).block().permissions()).isEqualTo(before.permissions());
    }
}
