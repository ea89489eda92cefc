package io.hintio.hadoop;

import static io.hintio.testing.DriverCall.Kind.ADVISE;
import static io.hintio.testing.DriverCall.Kind.LOCK;
import static io.hintio.testing.DriverCall.Kind.READ;
import static io.hintio.testing.DriverCall.Kind.WRITE;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.core.Hint;
import io.hintio.spi.Capability;
import io.hintio.spi.DriverFile;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HintsTest extends FileSystemFixture {
    private static final String WRITE_BUFFER = "fs.hintio.hint.ind_wr_buffer_size";

    @Test
    void aFilesOptionsBeatTheConfigurationWhichBeatsTheSite() throws IOException {
        siteHints("ind_wr_buffer_size 1k\n");
        HintFileSystem configured = configured("fs.hintio.hint.IND_WR_BUFFER_SIZE", " 2k ");

        assertThat(largestWrite(fs.create(path("a")))).isEqualTo(1024);
        assertThat(largestWrite(configured.create(path("b")))).isEqualTo(2048);
        assertThat(largestWrite(configured
                        .createFile(path("c"))
                        .must(WRITE_BUFFER, "4k")
                        .build()))
                .isEqualTo(4096);
        assertThat(configured
                        .hints(path("b"))
                        .get("ind_wr_buffer_size")
                        .orElseThrow()
                        .source())
                .isEqualTo(Hint.Source.CALLER);
    }

    private long largestWrite(OutputStream out) throws IOException {
        driver.forgetCalls();
        try (out) {
            out.write(new byte[10_000]);
        }
        return driver.calls(WRITE).stream().mapToLong(DriverCall::length).max().orElseThrow();
    }

    @Test
    void eachFileGetsTheBufferOfItsPathRuleAndASmallReadNoLargeOne() throws IOException {
        siteHints("*.near ind_rd_buffer_size 32k\n*.far ind_rd_buffer_size 8M\n");
        given("a.near", 2 << 20);
        given("a.far", 24 << 20);

        assertThat(largestRead(fs.open(path("a.near")), Integer.MAX_VALUE)).isEqualTo(32 << 10);
        // A large buffer on a local disk is filled by several calls, so its size shows in what is fetched ahead.
        assertThat(reads(fs.open(path("a.far")), 8 << 20).getSum()).isGreaterThanOrEqualTo(12 << 20);
        assertThat(largestRead(fs.open(path("a.far")), 100)).isEqualTo(4096);
        FSDataInputStream optioned = fs.openFile(path("a.far"))
                .must("fs.hintio.hint.ind_rd_buffer_size", "16k")
                .build()
                .join();
        assertThat(largestRead(optioned, 100_000)).isEqualTo(16 << 10);
    }

    private long largestRead(InputStream in, int bytes) throws IOException {
        return reads(in, bytes).getMax();
    }

    private LongSummaryStatistics reads(InputStream in, int bytes) throws IOException {
        try (in) {
            in.readNBytes(bytes);
        }
        Eventually.until("the close", () -> io.stats().openFiles() == 0);
        LongSummaryStatistics lengths =
                driver.calls(READ).stream().mapToLong(DriverCall::length).summaryStatistics();
        driver.forgetCalls();
        return lengths;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "whole-file|SEQUENTIAL",
                "unheard-of, Random, sequential|RANDOM",
                "parquet, columnar, vector, random|",
                "adaptive|"
            })
    void theFirstKnownReadPolicyChoosesTheAccessStyle(String policy, DriverFile.Advice expected) throws IOException {
        given("file", 10);

        fs.openFile(path("file"))
                .opt(FS_OPTION_OPENFILE_READ_POLICY, policy)
                .build()
                .join()
                .close();

        assertThat(driver.calls(ADVISE).stream().map(DriverCall::detail).toList())
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    @Test
    void aConfiguredAccessStyleBeatsTheReadPolicy() throws IOException {
        given("file", 10);
        try (FileSystem configured = configured("fs.hintio.hint.access_style", "random")) {
            configured
                    .openFile(path("file"))
                    .opt(FS_OPTION_OPENFILE_READ_POLICY, "sequential")
                    .build()
                    .join()
                    .close();
        }
        assertThat(driver.calls(ADVISE).stream().map(DriverCall::detail).toList())
                .isEqualTo(List.of(DriverFile.Advice.RANDOM));
    }

    @Test
    void optionsThatCannotBeHonouredAreRefused() throws IOException {
        assertThatThrownBy(() ->
                        fs.openFile(path("file")).must("fs.other.option", "x").build())
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("fs.other.option");
        assertThatThrownBy(() -> configured(WRITE_BUFFER, "9".repeat(2000)).create(path("file")))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("ind_wr_buffer_size has 2000 characters");
    }

    @Test
    void nfsIsAskedForNoLock() throws IOException {
        FaultyDriver locking = FaultyDriver.over("nio").with(Capability.RANGE_LOCKS);
        try (HintIO nfs = locking.builder("ROMIO_FSTYPE_FORCE", "nfs:").build();
                HintFileSystem onNfs = initialized(new HintFileSystem(nfs), new Configuration(false))) {
            write(onNfs, path("file"), "data");

            assertThat(text(onNfs, path("file"))).isEqualTo("data");
            assertThat(onNfs.hints(path("file")).fileSystem()).isEqualTo("nfs");
            assertThat(locking.calls(LOCK)).isEmpty();
        }
    }
}
