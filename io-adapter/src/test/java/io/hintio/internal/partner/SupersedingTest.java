package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An old copy never comes back over newer data, nor after a delete. Each test starts with a copy of OLD. */
class SupersedingTest extends PairedDevices {
    @BeforeEach
    void leaveACopy() {
        write("local:a", REPLACE, COPY, OLD);
    }

    @Test
    void aWriteWithoutTheHintIsKept() {
        write("local:a", Mode.WRITE, PLAIN, NEW);
        assertNewIsKept();
        assertThat(warnings()).contains("is not checked");
    }

    @Test
    void aWriterOfTheFileThatWasReplacedSparesTheNewCopy() throws IOException {
        for (Consumer<BlockingFile> end :
                List.<Consumer<BlockingFile>>of(BlockingFile::close, BlockingFile::abort, BlockingFile::sync)) {
            try (BlockingFile earlier = BlockingFile.open(io, "local:a", Mode.WRITE, PLAIN)) {
                write("local:a", REPLACE, COPY, NEW);
                end.accept(earlier);
            }
            Files.delete(own.resolve("a"));

            assertThat(read("local:a", COPY)).isEqualTo(NEW);
        }
    }

    @Test
    void aWriterWhoseFileWasLostAndRestoredIsTold() throws IOException {
        BlockingFile writer = BlockingFile.open(io, "local:a", Mode.WRITE, COPY);
        Files.delete(own.resolve("a"));
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        writer.write(0, ByteBuffer.wrap(NEW));

        assertThatThrownBy(writer::sync).hasMessageContaining("another file has the name");
        assertThatThrownBy(writer::close).hasMessageContaining("another file has the name");
    }

    @Test
    void aLostFileCanBeTruncatedWithoutBeingCreated() throws IOException {
        Files.delete(own.resolve("a"));

        write("local:a", Mode.WRITE.and(Mode.TRUNCATE), COPY, new byte[] {1});

        assertThat(read("local:a", COPY)).containsExactly(1);
    }

    @Test
    void aWriteThroughALinkIsKept() throws IOException {
        Files.createSymbolicLink(own.resolve("latest"), Path.of("a"));
        write("local:./latest", Mode.WRITE, PLAIN, NEW);
        assertNewIsKept();
    }

    @Test
    void aWriteByAProcessThatKnowsNoPairsIsKept() throws IOException {
        useMaps("*:* own", "");
        write("local:a", REWRITE, PLAIN, NEW);
        useMaps("*:* own", "*:own *:partner");
        assertNewIsKept();
        Files.delete(own.resolve("a"));
        assertThat(missing()).hasMessageContaining("superseded");
    }

    @Test
    void aWriteOnAWipedDriveWhileThePartnerIsAwayIsKept() throws IOException {
        wipe(own);
        Files.createDirectory(own);
        Path away = Files.move(partner, root.resolve("away"));
        write("local:a", REWRITE, PLAIN, NEW);
        assertThat(warnings()).contains("could not be marked as superseded");
        Files.move(away, partner);
        assertNewIsKept();
    }

    @Test
    void aCopyThatMissedAWriteIsNotRestoredEvenIfTheFileHadNoSeal() throws IOException {
        wipe(own);
        Files.createDirectory(own);
        Path away = Files.move(partner, root.resolve("away"));
        write("local:a", REPLACE, PLAIN, NEW);
        Files.move(away, partner);
        Files.delete(own.resolve("a"));
        assertThat(missing()).hasMessageContaining("superseded");
    }

    @Test
    void aRestoreSaysWhetherTheCopyIsKnownToBeTheLatest() throws IOException {
        Files.delete(own.resolve("a"));
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(warnings()).contains("was restored").doesNotContain("cannot be ruled out");
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(warnings()).contains("was restored", "cannot be ruled out");
    }

    @Test
    void aWriteAfterTheLastSyncIsKept() {
        ParallelFile file = io.open("local:a", Mode.WRITE, COPY).block();
        file.sync().then(file.write(0, ByteBuffer.wrap(NEW))).block();
        assertNewIsKept();
        file.abort().block();
        assertNewIsKept();
    }

    @Test
    void aWriterThatOutlastsAnotherOnesCloseIsKept() throws IOException {
        ParallelFile slower = io.open("local:a", Mode.WRITE, PLAIN).block();
        write("local:a", Mode.WRITE, COPY, OLD);
        slower.write(0, ByteBuffer.wrap(NEW)).block();
        assertNewIsKept();
        slower.close().block();
        wipe(own);
        assertThat(missing()).hasMessageContaining("superseded");
    }

    @Test
    void aSupersededCopyIsNamedButNotRestoredAfterTheDriveIsLost() throws IOException {
        write("local:a", REPLACE, PLAIN, NEW);
        wipe(own);
        assertThat(missing())
                .hasMessageContaining(reservedFiles(partner, "copies").get(0) + " was superseded by a later write");
    }

    @Test
    void writingWithTheHintAgainRenewsTheCopy() throws IOException {
        write("local:a", REPLACE, PLAIN, NEW);
        io.withFile("local:a", Mode.WRITE, COPY, ParallelFile::size).block();
        flipByte(own.resolve("a"), 5);
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    @Test
    void anOpenThatIsBoundToFailLeavesTheCopyAlone() throws IOException {
        assertThat(failureOf(io.open("local:a", Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE)))
                        .errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
        Files.delete(own.resolve("a"));
        assertThat(failureOf(io.open("local:a", Mode.WRITE)).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void deleteRetiresTheCopy() throws IOException {
        io.delete("local:a").block();
        assertNothingIsLeft();
        assertThat(failureOf(io.delete("local:a")).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @Test
    void deleteRetiresTheCopyOfALostFile() throws IOException {
        wipe(own);
        Files.createDirectory(own);
        io.delete("local:a").block();
        assertNothingIsLeft();
    }

    @Test
    void deleteOnCloseRetiresTheCopy() throws IOException {
        io.withFile("local:a", Mode.WRITE.and(Mode.DELETE_ON_CLOSE), COPY, ParallelFile::sync)
                .block();
        assertNothingIsLeft();
    }

    @Test
    void aDeleteWhileThePartnerIsAwayIsFinishedLater() throws IOException {
        Path away = Files.move(partner, root.resolve("away"));
        io.delete("local:a").block();
        Files.move(away, partner);
        assertThat(reservedFiles(partner, "copies")).hasSize(1);
        write("local:other", REWRITE, PLAIN, NEW);
        assertNothingIsLeft();
    }

    @Test
    void deleteWorksOnAFullDevice() throws IOException {
        try (Tmpfs small = Tmpfs.mount(root, 3 << 20)) {
            useMaps("*:* " + small.path(), "*:" + small.path() + " *:partner");
            write("local:b", REPLACE, COPY, OLD);
            failureOf(io.withFile("local:filler", REWRITE, file -> file.write(0, ByteBuffer.wrap(NEW))));
            wipe(partner);
            io.delete("local:b").then(io.delete("local:filler")).block();
            assertThat(small.path().toFile().list()).containsExactly(".hintio");
        }
    }

    private void assertNewIsKept() {
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
        assertThat(own.resolve("a.damaged-1")).doesNotExist();
    }

    private void assertNothingIsLeft() throws IOException {
        assertThat(reservedFiles(partner, "copies")).isEmpty();
        assertThat(reservedFiles(own, "seals")).isEmpty();
        assertThat(reservedFiles(own, "retired")).isEmpty();
        missing();
    }

    private HintIOException missing() {
        HintIOException failure = failureOf(io.open("local:a", Mode.READ, COPY));
        assertThat(failure.errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
        return failure;
    }
}
