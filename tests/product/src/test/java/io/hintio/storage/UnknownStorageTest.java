package io.hintio.storage;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Info;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Storage that hintio has no entry for gets the careful way. slowfs is such storage, and caches names for a minute. */
class UnknownStorageTest {
    private static final Info SIEVE = Info.of("romio_ds_write", "enable");

    private SlowFs unknown;
    private HintIO io;

    @BeforeEach
    void mount(@TempDir Path scratch) {
        unknown = SlowFs.mount(scratch, Duration.ZERO);
        io = HintIO.builder().settings(Fixtures.settings()).build();
    }

    @AfterEach
    void unmount() {
        if (unknown != null) {
            io.close();
            unknown.close();
        }
    }

    @Test
    void aFileThatAnotherHostHasDeletedIsCreatedAgain() throws IOException {
        Path file = Files.writeString(unknown.resolve("file"), "old");
        Files.delete(unknown.backing().resolve("file"));

        io.withFile(file, WRITE.and(CREATE), open -> open.write(0, Contents.text("new")))
                .block();

        assertThat(unknown.backing().resolve("file")).hasContent("new");
    }

    @Test
    void anOpenRefreshesTheNameAndTheBytes() throws IOException {
        Path file = Files.writeString(unknown.resolve("file"), "old");

        io.withFile(file, READ, ParallelFile::size).block();

        assertThat(io.stats().mounts())
                .filteredOn(mount -> mount.point().equals(unknown.path().toString()))
                .singleElement()
                .satisfies(mount -> assertThat(mount.nameCalls()).containsEntry("refresh", 2L));
    }

    @Test
    void writesAreNotSievedAndAtomicModeIsRefused() {
        ParallelFile file =
                io.open(unknown.resolve("file"), READ_WRITE.and(CREATE), SIEVE).block();

        file.write(Blocks.view(0), ByteBuffer.allocate(Blocks.SHARE)).block();

        assertThat(file.stats().writes().movedBytes()).isEqualTo(Blocks.SHARE);
        assertThat(file.hints().get("romio_ds_write").orElseThrow().reason()).contains("no entry for fuse.slowfs");
        assertThat(failureOf(file.setAtomic(true)).errorClass()).isEqualTo(ErrorClass.UNSUPPORTED_OPERATION);
        file.close().block();
    }

    @Test
    void theHintsSayWhatItIsTrustedWithAndASiteCanAddToThat() {
        assertThat(hint(io, "hintio_trust").value()).isEqualTo("nothing: hintio has no entry for fuse.slowfs");

        try (HintIO trusting = HintIO.builder()
                .settings(Fixtures.settings("HINTIO_TRUST", SlowFs.TRUSTED_LOCKS))
                .build()) {
            assertThat(hint(trusting, "hintio_trust").value()).isEqualTo("locks-between-hosts+locks-between-handles");
            assertThat(hint(trusting, "romio_ds_write").status()).isEqualTo(Hint.Status.APPLIED);
        }
    }

    private Hint hint(HintIO instance, String key) {
        return instance.hints(unknown.resolve("file"), SIEVE).block().get(key).orElseThrow();
    }
}
