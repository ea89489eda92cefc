package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A replacement that does not take effect costs the old file neither its checksum nor its copy. */
class FailedReplacementTest extends PairedDevices {
    @BeforeEach
    void leaveACopy() {
        write("local:a", REPLACE, COPY, OLD);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theOldFileIsProtectedDuringAReplacementAndAfterItsAbort(boolean hinted) throws IOException {
        ParallelFile file = startReplacing(hinted ? COPY : PLAIN);
        file.sync().block();
        assertDamageIsMended();
        file.abort().block();
        assertDamageIsMended();
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void aRenameThatFailsLeavesTheSealAsItWas() throws IOException {
        Path seal = reservedFiles(own, "seals").get(0);
        byte[] before = Files.readAllBytes(seal);
        ParallelFile file = startReplacing(PLAIN);
        try (Stream<Path> files = Files.list(own)) {
            Files.delete(files.filter(path -> path.getFileName().toString().startsWith(".a."))
                    .findFirst()
                    .orElseThrow());
        }
        assertThat(failureOf(file.close()).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
        assertThat(seal).hasBinaryContent(before);
        assertThat(reservedFiles(own, "work")).isEmpty();
        assertDamageIsMended();
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void aLostPartnerFailsAReplacementAtItsOpen() throws IOException {
        Path away = Files.move(partner, root.resolve("away"));
        assertThat(failureOf(io.open("local:a", REPLACE, COPY))).hasMessageContaining(partner + " does not exist");
        Files.move(away, partner);
        assertDamageIsMended();
    }

    @Test
    void anExclusiveOpenRespectsAFileThatIsLostButRestorable() throws IOException {
        wipe(own);
        Files.createDirectory(own);
        for (Modes mode : List.of(REPLACE.and(Mode.EXCLUSIVE), Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE))) {
            for (Info info : List.of(COPY, PLAIN)) {
                assertThat(failureOf(io.open("local:a", mode, info)).errorClass())
                        .isEqualTo(ErrorClass.FILE_EXISTS);
            }
        }
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void theSealAnswersForAPartnerThatIsAway() throws IOException {
        Files.delete(own.resolve("a"));
        Files.move(partner, root.resolve("away"));
        assertThat(failureOf(io.open("local:a", REPLACE.and(Mode.EXCLUSIVE))).errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        io.delete("local:a").block();
        write("local:a", REPLACE.and(Mode.EXCLUSIVE), PLAIN, NEW);
        assertThat(own.resolve("a")).hasBinaryContent(NEW);
    }

    @Test
    void aSupersededCopyDoesNotKeepItsNameTaken() throws IOException {
        write("local:a", REPLACE, PLAIN, NEW);
        Files.delete(own.resolve("a"));
        write("local:a", REPLACE.and(Mode.EXCLUSIVE), COPY, NEW);
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    private ParallelFile startReplacing(Info info) {
        ParallelFile file = io.open("local:a", REPLACE, info).block();
        file.write(0, ByteBuffer.wrap(NEW)).block();
        return file;
    }

    private void assertDamageIsMended() throws IOException {
        flipByte(own.resolve("a"), 3);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }
}
