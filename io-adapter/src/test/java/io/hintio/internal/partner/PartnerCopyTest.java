package io.hintio.internal.partner;

import static io.hintio.testing.Fixtures.failureOf;
import static io.hintio.testing.Fixtures.randomBytes;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.testing.Child;
import io.hintio.testing.Fixtures;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Making and restoring copies between two devices of one host. */
class PartnerCopyTest extends PairedDevices {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, Digest.CHUNK_BYTES, Digest.CHUNK_BYTES + 1})
    void aLostDriveIsRestoredWithAWarning(int length) throws IOException {
        byte[] content = randomBytes(length, 3);
        write("local:ckpt/7", REWRITE, COPY.with("file_perm", "0640"), content);
        assertThat(read("local:ckpt/7", COPY)).isEqualTo(content);
        assertThat(warnings()).isEmpty();

        wipe(own);
        assertThat(read("local:ckpt/7", COPY)).isEqualTo(content);
        assertThat(warnings()).hasLineCount(1).contains("ckpt/7 was missing and was restored from alpha:" + partner);
        assertThat(Files.getPosixFilePermissions(own.resolve("ckpt/7")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(reservedFiles(own, "work")).isEmpty();
        assertThat(reservedFiles(partner, "work")).isEmpty();
    }

    @Test
    void longRunsOfZerosTakeNoRoomInACopyOrARestoredFile() throws IOException {
        byte[] content = new byte[8 * Digest.CHUNK_BYTES + 5000];
        content[3 * Digest.CHUNK_BYTES + 70_000] = 1;
        write("local:sparse", REPLACE, COPY, content);
        wipe(own);

        assertThat(read("local:sparse", COPY)).isEqualTo(content);
        for (Path file :
                List.of(own.resolve("sparse"), reservedFiles(partner, "copies").get(0))) {
            String blocks = Child.of("stat", "-c", "%b", file.toString())
                    .run()
                    .succeeded()
                    .out();
            assertThat(Long.parseLong(blocks.strip()) * 512).isLessThan(100_000);
        }
    }

    @Test
    void eachDamagedPrimaryIsKeptBesideTheRestoredOne() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        flipByte(own.resolve("a"), -1);
        byte[] flipped = Files.readAllBytes(own.resolve("a"));
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(warnings()).contains("failed its checksum", "kept as " + own.resolve("a.damaged-1"));

        Files.writeString(own.resolve("a"), "cut short");
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(own.resolve("a.damaged-1")).hasBinaryContent(flipped);
        assertThat(own.resolve("a.damaged-2")).hasContent("cut short");
    }

    @Test
    void aDamagedFileWithTheLongestNameIsKeptUnderAShorterOne() throws IOException {
        String name = "n".repeat(255);
        write("local:" + name, REPLACE, COPY, OLD);
        flipByte(own.resolve(name), 0);

        assertThat(read("local:" + name, COPY)).isEqualTo(OLD);
        assertThat(own.resolve("n".repeat(240) + ".damaged-1")).hasSize(OLD.length);
    }

    @Test
    void aFileThatIsWrittenInPlaceOfALostOneIsAsPrivate() throws IOException {
        Files.createDirectory(
                own.resolve("d"), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        write("local:d/a", REPLACE, COPY.with("file_perm", "0640"), OLD);

        for (Modes mode : List.of(REPLACE, REWRITE)) {
            wipe(own.resolve("d"));
            write("local:d/a", mode, COPY, NEW);
            assertThat(Files.getPosixFilePermissions(own.resolve("d/a")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
            assertThat(Files.getPosixFilePermissions(own.resolve("d")))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }

        Files.delete(own.resolve("d/a"));
        write("local:d/a", REPLACE, COPY.with("file_perm", "0600"), OLD);
        assertThat(Files.getPosixFilePermissions(own.resolve("d/a")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @RepeatedTest(10)
    void manyReadersAtOnceRestoreOnce() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        flipByte(own.resolve("a"), 0);
        Flux<Long> sizes = Flux.range(0, 8).flatMap(i -> io.withFile("local:a", Mode.READ, COPY, ParallelFile::size));
        assertThat(sizes.collectList().block()).hasSize(8).containsOnly((long) OLD.length);
        assertThat(own.resolve("a")).hasBinaryContent(OLD);
        assertThat(own.toFile().list()).containsExactlyInAnyOrder(".hintio", "a", "a.damaged-1");
    }

    @Test
    void anUpdateInPlaceStartsFromTheRestoredContent() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        Files.delete(own.resolve("a"));
        write("local:a", Mode.WRITE.and(Mode.CREATE), COPY, new byte[] {42});
        wipe(own);
        byte[] expected = OLD.clone();
        expected[0] = 42;
        assertThat(read("local:a", COPY)).isEqualTo(expected);
    }

    @Test
    void aSyncLeavesACopyOfWhatWasWrittenUntilThen() throws IOException {
        ParallelFile file = io.open("local:a", REWRITE, COPY).block();
        file.write(0, ByteBuffer.wrap(OLD)).then(file.sync()).block();
        file.write(0, ByteBuffer.wrap(NEW)).then(file.abort()).block();
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(warnings()).contains("as of its last sync or close");
    }

    @Test
    void anAbandonedReplacementKeepsTheOldCopy() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        ParallelFile file = io.open("local:a", REPLACE, COPY).block();
        file.write(0, ByteBuffer.wrap(NEW)).then(file.sync()).then(file.abort()).block();
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void aFullPartnerFailsAReplacementAndChangesNeitherFile() throws IOException {
        try (Tmpfs small = Tmpfs.mount(root, 3 << 20)) {
            useMaps("*:* own", "*:own *:" + small.path());
            write("local:a", REPLACE, COPY, OLD);
            HintIOException failure =
                    failureOf(io.withFile("local:a", REPLACE, COPY, file -> file.write(0, ByteBuffer.wrap(NEW))));
            assertThat(failure.errorClass()).isEqualTo(ErrorClass.NO_SPACE);
            assertThat(failure)
                    .hasMessageContainingAll(
                            "close local:a", "partner", small.path().toString());
            assertThat(own.resolve("a")).hasBinaryContent(OLD);
            assertThat(own.toFile().list()).containsExactlyInAnyOrder(".hintio", "a");
            assertThat(reservedFiles(small.path(), "work")).isEmpty();
            wipe(own);
            assertThat(read("local:a", COPY)).isEqualTo(OLD);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 11, 13, 20, 25, 33, 40, -1})
    void aDamagedCopyIsNeverRestoredAndThePrimaryStays(int offsetInCopy) throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        Path copy = reservedFiles(partner, "copies").get(0);
        flipByte(copy, offsetInCopy);
        Files.writeString(own.resolve("a"), "damaged too");
        HintIOException failure = failureOf(io.open("local:a", Mode.READ, COPY));
        assertThat(failure.errorClass()).isEqualTo(ErrorClass.IO);
        assertThat(failure).hasMessageContainingAll("fails its checksum and cannot be restored", copy.toString());
        assertThat(own.resolve("a")).hasContent("damaged too");
        assertThat(reservedFiles(own, "work")).isEmpty();
    }

    @Test
    void aLostPartnerDoesNotKeepAnIntactFileFromBeingRead() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        wipe(partner);
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
        assertThat(warnings()).contains("is intact, but unprotected", partner + " does not exist");
        assertThat(failureOf(io.open("local:a", REWRITE, COPY))).hasMessageContaining(partner + " does not exist");
        assertThat(own.resolve("a")).hasBinaryContent(OLD);
    }

    @Test
    void aCopyThatCannotBeSyncedNeverBecomesVisible() throws IOException {
        try (SlowFs slow = SlowFs.mount(root, Duration.ZERO)) {
            Path failing = Files.createDirectory(slow.resolve("fail-sync"));
            useMaps("*:* own", "*:own *:" + failing);
            assertThat(failureOf(io.withFile("local:a", REWRITE, COPY, file -> file.write(0, ByteBuffer.wrap(NEW)))))
                    .hasMessageContainingAll("close local:a", failing.toString(), "EIO");
            assertThat(reservedFiles(failing, "copies")).isEmpty();
            assertThat(reservedFiles(failing, "work")).isEmpty();
            assertThat(read("local:a", COPY)).isEqualTo(NEW);
        }
    }

    @Test
    void aWriterFromBeforeARebootDoesNotKeepTheFileUnchecked() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        CreatingProcess sameIdLongAgo =
                new CreatingProcess(ProcessHandle.current().pid(), 1_000_000);
        Files.createFile(
                own.resolve(".hintio/work/" + ReservedDirectory.key("", "a") + ".writer" + sameIdLongAgo.infix() + 1));
        write("local:a", REPLACE, COPY, NEW);
        flipByte(own.resolve("a"), 0);
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    @Test
    void aFileThatNeverWasIsSimplyMissing() {
        assertThat(failureOf(io.open("local:a", Mode.READ, COPY)).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @Test
    void withoutTheHintNothingIsCopiedOrRestored() throws IOException {
        write("local:plain", REPLACE, PLAIN, OLD);
        assertThat(reservedFiles(partner, "copies")).isEmpty();
        write("local:a", REPLACE, COPY, OLD);
        Files.delete(own.resolve("a"));
        assertThat(failureOf(io.open("local:a", Mode.READ)).errorClass()).isEqualTo(ErrorClass.NO_SUCH_FILE);
    }

    @Test
    void twoDevicesHoldEachOthersFilesOfTheSameName() throws IOException {
        write("local:a", REPLACE, COPY, OLD);
        useMaps("*:* partner", "*:own *:partner", "HINTIO_HOSTNAME", "renamed");
        write("local:a", REPLACE, COPY, NEW);
        Files.delete(own.resolve("a"));
        Files.delete(partner.resolve("a"));
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
        useMaps("*:* own", "*:own *:partner", "HINTIO_HOSTNAME", "renamed");
        assertThat(read("local:a", COPY)).isEqualTo(OLD);
    }

    @Test
    void syncsInFlightTogetherEndWithTheLatestCopy() throws IOException {
        io.withFile(
                        "local:a",
                        REWRITE,
                        COPY,
                        file -> file.write(0, ByteBuffer.wrap(NEW))
                                .then(Mono.when(file.sync(), file.sync(), file.sync())))
                .block();
        wipe(own);
        assertThat(read("local:a", COPY)).isEqualTo(NEW);
    }

    /** Written out by hand from docs/devices.md, so that a change to the format cannot pass unnoticed. */
    @Test
    void theCopyHasTheDocumentedFormat() throws IOException {
        write("local:d/n", REWRITE, COPY.with("file_perm", "0600"), "123456789".getBytes(US_ASCII));
        byte[] owner = (":" + own).getBytes(US_ASCII);
        ByteBuffer expected = ByteBuffer.allocate(1000)
                .put("HINTIOPC\0\0\0\2CURR".getBytes(US_ASCII))
                .put(HexFormat.of().parseHex("0000000000000009" + "e3069283" + "00000180"))
                .putShort((short) owner.length)
                .put(owner)
                .put("\0\3d/n".getBytes(US_ASCII));
        ByteBuffer access = ByteBuffer.allocate(500);
        for (Path level : List.of(own.resolve("d/n"), own.resolve("d"), own)) {
            FileInfo info = requireNonNull(io.stat(level).block());
            access.putInt(info.permissions());
            for (String account : List.of(info.owner(), info.group())) {
                access.putShort((short) account.length()).put(account.getBytes(US_ASCII));
            }
            access.putInt(0);
        }
        expected.putInt(access.position()).put(access.flip());
        CRC32C crc = new CRC32C();
        crc.update(Arrays.copyOfRange(expected.array(), 16, expected.position()));
        expected.putInt((int) crc.getValue()).put("123456789".getBytes(US_ASCII));
        Path copy = reservedFiles(partner, "copies").get(0);
        assertThat(copy).hasBinaryContent(Fixtures.filled(expected));

        Files.write(copy, Fixtures.filled(expected.put(11, (byte) 3)));
        wipe(own);
        assertThat(failureOf(io.open("local:d/n", Mode.READ, COPY))).hasMessageContaining("has format version 3");
    }
}
