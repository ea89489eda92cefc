package io.hintio.hadoop;

import static io.hintio.testing.DriverCall.Kind.CLOSE;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Errno;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.functional.FutureIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumsTest extends FileSystemFixture {
    /** Its checksum file is too large to be read whole. */
    private static final int LARGE = (9 << 20) + 77;

    private byte[] written(FileSystem through, String name, int size) throws IOException {
        byte[] content = Fixtures.randomBytes(size, size);
        Random random = new Random(Effort.SEED);
        try (OutputStream out = through.create(path(name))) {
            for (int at = 0; at < size; ) {
                out.write(content[at++]);
                int length = Math.min(size - at, random.nextInt(1 << random.nextInt(22)));
                out.write(content, at, length);
                at += length;
            }
        }
        return content;
    }

    private void flip(String name, long offset) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(directory.resolve(name).toFile(), "rw")) {
            file.seek(offset);
            int old = file.read();
            file.seek(offset);
            file.write(old ^ 1);
        }
    }

    private static ByteBuffer read(FSDataInputStream in, String way, int offset, int length) throws IOException {
        ByteBuffer target = offset % 2 == 0 ? ByteBuffer.allocate(length) : ByteBuffer.allocateDirect(length);
        switch (way) {
            case "sequential" -> {
                in.seek(offset);
                in.read(target);
            }
            case "positioned" -> in.readFully(offset, target);
            default -> {
                FileRange range = FileRange.createFileRange(offset, length);
                in.readVectored(List.of(range), size -> target);
                return FutureIO.awaitFuture(range.getData());
            }
        }
        return target.flip();
    }

    @ParameterizedTest
    @CsvSource({"0, 512", "1, 512", "1024, 512", "70001, 512", "9437261, 512", "70001, 100", "2000000, 7", "9, 4096"})
    void bothSidesWriteTheSameChecksumsAndEveryReadAgrees(int size, int chunk) throws IOException {
        Configuration conf = new Configuration(false);
        conf.setInt("file.bytes-per-checksum", chunk);
        LocalFileSystem stock = stock();
        stock.setConf(conf);
        byte[] content = written(stock, "theirs", size);
        written(configured("file.bytes-per-checksum", "" + chunk), "ours", size);

        assertThat(Files.mismatch(directory.resolve(".ours.crc"), directory.resolve(".theirs.crc")))
                .isEqualTo(-1);
        Random random = new Random(Effort.SEED);
        try (FSDataInputStream in = fs.open(path("theirs"))) {
            assertThat(ByteBuffer.wrap(in.readAllBytes())).isEqualTo(ByteBuffer.wrap(content));
            for (int step = 0; step < 90 && size > 0; step++) {
                int offset = random.nextInt(size) / (step % 2 == 0 ? 1 : chunk) * (step % 2 == 0 ? 1 : chunk);
                int length = Math.min(size - offset, 1 + random.nextInt(1 << random.nextInt(21)));
                String way = List.of("sequential", "positioned", "vectored").get(step % 3);
                assertThat(read(in, way, offset, length))
                        .as("seed %d, step %d", Effort.SEED, step)
                        .isEqualTo(ByteBuffer.wrap(content, offset, length));
            }
            assertThat(in.read(size, new byte[1], 0, 1)).isEqualTo(-1);
            assertThat(in.read(size + 5000L, new byte[1], 0, 1)).isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sequential, 5000",
        "positioned, 5000",
        "vectored, 5000",
        "sequential, 0",
        "positioned, 0",
        "vectored, 0"
    })
    void exactlyTheReadsThatTouchADamagedChunkFail(String way, int smallSize) throws IOException {
        int size = smallSize > 0 ? smallSize : LARGE;
        int chunk = (size - 2000) / 512 * 512;
        byte[] content = written(fs, "file", size);
        flip("file", chunk + 300);

        try (FSDataInputStream in = fs.open(path("file"))) {
            for (int[] range : new int[][] {{chunk - 10, 11}, {chunk + 511, 700}, {chunk, 512}, {1, size - 1}}) {
                assertThatThrownBy(() -> read(in, way, range[0], range[1]))
                        .isInstanceOfSatisfying(
                                ChecksumException.class,
                                refusal -> assertThat(refusal.getPos()).isEqualTo(chunk))
                        .hasMessageContaining(directory + "/file");
            }
            assertThat(read(in, way, 3, chunk - 3)).isEqualTo(ByteBuffer.wrap(content, 3, chunk - 3));
            int rest = size - chunk - 512;
            assertThat(read(in, way, chunk + 512, rest)).isEqualTo(ByteBuffer.wrap(content, chunk + 512, rest));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 512, 6000})
    void smallReadsInARowGetEveryByteBeforeADamagedChunk(int length) throws IOException {
        int chunk = 200 * 512;
        byte[] content = written(fs, "file", 300_000);
        flip("file", chunk + 300);
        byte[] read = new byte[chunk];

        try (FSDataInputStream in = fs.open(path("file"))) {
            for (int at = 0; at < chunk; at += length) {
                IOUtils.readFully(in, read, at, Math.min(length, chunk - at));
            }

            assertThat(ByteBuffer.wrap(read)).isEqualTo(ByteBuffer.wrap(content, 0, chunk));
            assertThatThrownBy(in::read).isInstanceOf(ChecksumException.class);
        }
    }

    @Test
    void ofNeighbouringRangesOnlyTheDamagedFailsAndItsBufferIsReleased() throws IOException {
        byte[] content = written(fs, "file", LARGE);
        flip("file", 9_000_900);
        List<FileRange> ranges = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            ranges.add(FileRange.createFileRange(8_999_000 + 700 * i, 700));
        }
        List<ByteBuffer> released = new ArrayList<>();

        try (FSDataInputStream in = fs.open(path("file"))) {
            in.readVectored(ranges, ByteBuffer::allocate, released::add);

            assertThat(ranges.get(0).getData().join()).isEqualTo(ByteBuffer.wrap(content, 8_999_000, 700));
            assertThat(ranges.get(1).getData().join()).isEqualTo(ByteBuffer.wrap(content, 8_999_700, 700));
            assertThatThrownBy(ranges.get(2).getData()::join).hasCauseInstanceOf(ChecksumException.class);
        }
        assertThat(released).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"file, 0", "file, 1024", "file, 1000", "file, 2049", "file, 9000", ".file.crc, 12", ".file.crc, 23"})
    void aFileOrAChecksumFileOfAnotherLengthIsRefused(String changed, int length) throws IOException {
        written(fs, "file", 2048);
        try (RandomAccessFile file =
                new RandomAccessFile(directory.resolve(changed).toFile(), "rw")) {
            file.setLength(length);
        }

        assertThatThrownBy(() -> text(fs, path("file"))).isInstanceOf(ChecksumException.class);
    }

    @Test
    void aChecksumFileThatIsNoneIsPassedOverAndAnImpossibleOneRefused() throws IOException {
        write(fs, path("file"), "data");
        java.nio.file.Path sums = directory.resolve(".file.crc");

        for (String junk : List.of("", "crc", "not a checksum file")) {
            Files.writeString(sums, junk);
            assertThat(text(fs, path("file"))).isEqualTo(text(stock(), path("file")));
        }
        for (int chunk : List.of(0, -1, Integer.MAX_VALUE)) {
            Files.write(
                    sums,
                    ByteBuffer.allocate(12).putInt(0x63726300).putInt(chunk).array());
            assertThatThrownBy(() -> text(fs, path("file"))).isInstanceOf(ChecksumException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"all, true, true", "verify, false, true", "none, false, false", "' NONE ', false, false"})
    void theSettingTurnsThemDownAndLeavesNoStaleOne(String level, boolean writes, boolean verifies) throws IOException {
        HintFileSystem configured = configured("fs.hintio.checksums", level);
        write(stock(), path("old"), "old");
        write(stock(), path("damaged"), "data");
        flip("damaged", 0);

        write(configured, path("old"), "new");

        assertThat(Files.exists(directory.resolve(".old.crc"))).isEqualTo(writes);
        assertThat(text(stock(), path("old"))).isEqualTo("new");
        if (verifies) {
            assertThatThrownBy(() -> text(configured, path("damaged"))).isInstanceOf(ChecksumException.class);
        } else {
            assertThat(text(configured, path("damaged"))).isEqualTo("eata");
            configured.setVerifyChecksum(true);
            assertThatThrownBy(() -> text(configured, path("damaged"))).isInstanceOf(ChecksumException.class);
        }
    }

    @Test
    void anUnknownLevelIsRefusedByName() {
        assertThatThrownBy(() -> configured("fs.hintio.checksums", "off"))
                .isInstanceOf(IOException.class)
                .hasMessage("fs.hintio.checksums is \"off\"; it must be all, verify or none");
    }

    @Test
    void aRefusedCreateOrRenameLeavesTheOldChecksum() throws IOException {
        write(fs, path("file"), "data");
        write(fs, path("other"), "other");

        assertThatThrownBy(() -> fs.create(path("file"), false)).isInstanceOf(IOException.class);
        assertThat(fs.rename(path("other"), path("file"))).isFalse();

        assertThat(text(stock(), path("file"))).isEqualTo("data");
        for (String name : List.of("file", "other")) {
            flip(name, 0);
            assertThatThrownBy(() -> text(stock(), path(name))).isInstanceOf(ChecksumException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 3_000_000})
    void bothSidesReadAllThatAWriterHasFlushed(int size) throws IOException {
        write(fs, path("log"), "an older file");
        try (FSDataOutputStream out = fs.create(path("log"))) {
            for (int round = 1; round <= 2; round++) {
                out.write(new byte[size]);
                out.hflush();
                assertThat(text(fs, path("log")).length()).isEqualTo(round * size);
                assertThat(text(stock(), path("log")).length()).isEqualTo(round * size);
            }
        }
        flip("log", size);
        assertThatThrownBy(() -> text(stock(), path("log"))).isInstanceOf(ChecksumException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing/parent", "full", "other mount"})
    void checksumsMoveWithATreeAndWithAFile(String way, @TempDir java.nio.file.Path scratch) throws IOException {
        write(fs, path("tree/a:1"), "data");
        write(fs, path("file"), "data");
        write(fs, path("full/tree/theirs"), "theirs");
        try (Tmpfs other = way.equals("other mount") ? Tmpfs.mount(scratch, 1 << 20) : null) {
            java.nio.file.Path target = other != null ? other.resolve("moved") : directory.resolve(way);
            java.nio.file.Path moved = way.equals("full") ? target.resolve("tree") : target;

            assertThat(fs.rename(path("tree"), new Path(target.toString()))).isTrue();
            assertThat(fs.rename(path("file"), new Path(moved.toString()))).isTrue();

            for (String name : List.of("a:1", "file")) {
                Path arrived = new Path(moved.resolve(name).toString());
                assertThat(text(fs, arrived)).isEqualTo("data");
                Files.writeString(moved.resolve(name), "Data");
                assertThatThrownBy(() -> text(fs, arrived)).isInstanceOf(ChecksumException.class);
            }
        }
        assertThat(directory.toFile().list()).doesNotContain("tree", "file", ".file.crc");
    }

    @Test
    void aChecksumFileHasTheModeOfItsData() throws IOException {
        siteHints("*.shared file_perm 0640\n");
        write(fs, path("a.shared"), "");
        FileSystem.create(fs, path("chosen"), new FsPermission("606")).close();
        fs.moveFromLocalFile(path("chosen"), path("moved"));

        assertThat(Twin.mode(directory.resolve(".a.shared.crc"))).isEqualTo(0100640);
        assertThat(Twin.mode(directory.resolve(".moved.crc"))).isEqualTo(0100606);
    }

    @Test
    void aDeviceAndANameThatLeavesNoRoomGetNone() throws IOException {
        Files.createSymbolicLink(directory.resolve("null"), java.nio.file.Path.of("/dev/null"));
        String longest = "n".repeat(255);

        write(fs, path("null"), "data");
        write(fs, path(longest), "data");
        write(fs, path("short"), "data");
        assertThat(fs.rename(path("short"), path("m".repeat(255)))).isTrue();

        assertThat(text(fs, path(longest))).isEqualTo("data");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("null", longest, "m".repeat(255));
    }

    @Test
    void aRawCopyGetsNoneAndADamagedFileIsNotCopied() throws IOException {
        write(fs, path("file"), "data");

        fs.copyToLocalFile(false, path("file"), path("raw"), true);
        fs.copyToLocalFile(path("file"), path("summed"));

        assertThat(directory.toFile().list())
                .containsExactlyInAnyOrder("file", ".file.crc", "raw", "summed", ".summed.crc");
        flip("file", 0);
        assertThatThrownBy(() -> fs.moveToLocalFile(path("file"), path("copy"))).isInstanceOf(ChecksumException.class);
        assertThat(directory.resolve("file")).exists();
    }

    @Test
    void aFailureOfTheChecksumFileFailsTheCloseAndLeavesNothingOpen() throws IOException {
        for (var kind : List.of(WRITE, CLOSE)) {
            driver.on(kind)
                    .where(call -> call.path().toString().endsWith(".crc"))
                    .fail(Errno.EDQUOT);

            assertThatThrownBy(() -> write(fs, path("file"), "data"))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining("EDQUOT");

            assertThat(io.stats().openFiles()).isZero();
            driver.heal();
        }
    }

    @Test
    void whileTheChecksumsCannotBeReadNoByteIsGivenOut() throws IOException {
        write(fs, path("file"), "data");
        driver.on(READ).where(call -> call.path().toString().endsWith(".crc")).fail(Errno.EIO);

        try (FSDataInputStream in = fs.open(path("file"))) {
            assertThatThrownBy(in::read).isInstanceOf(IOException.class).hasMessageContaining("EIO");
            driver.heal();
            assertThat(in.readAllBytes()).hasSize(4);
        }
    }
}
