package io.hintio.hadoop.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.it.jobs.TableJob;
import io.hintio.hadoop.it.jobs.VectoredJob;
import io.hintio.testing.Child;
import io.hintio.testing.Effort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One bundle on each Hadoop, with the SLF4J and the other jars that it brings. */
class HadoopVersionsIT {
    @TempDir
    Path directory;

    @TempDir
    Path settings;

    static Set<Host> supported() {
        return Effort.LONG
                ? EnumSet.range(Host.HADOOP_3_3_4, Host.HADOOP_3_5_0)
                : EnumSet.of(Host.HADOOP_3_3_4, Host.HADOOP_3_3_6, Host.HADOOP_3_4_1, Host.HADOOP_3_5_0);
    }

    static Set<Host> withVectoredReads() {
        Set<Host> hosts = supported();
        hosts.remove(Host.HADOOP_3_3_4);
        return hosts;
    }

    @ParameterizedTest
    @MethodSource("supported")
    void theShellCopiesAndWarnsThroughTheHostsLogger(Host host) throws IOException {
        byte[] content = new byte[(3 << 20) + 1];
        new Random(Effort.SEED).nextBytes(content);
        Path source = Files.write(directory.resolve("source"), content);
        Path hints = Files.writeString(settings.resolve("site.hints"), "ind_rd_buffer_size large\n");

        Child.Result copied = new Hadoop(host, settings)
                .shell()
                .args("-cp", source.toUri(), directory.resolve("copy").toUri())
                .env("ROMIO_HINTS", hints.toString())
                .env("HINTIO_STATS", "y")
                .run();

        assertThat(host.jar("slf4j-api")).hasFileName("slf4j-api-1.7.36.jar");
        assertThat(copied.succeeded().err())
                .contains("WARN io.hintio.hints: " + hints + ":1: ind_rd_buffer_size")
                .contains("calls moved " + content.length + " bytes")
                .doesNotContain("\tat ");
        assertThat(directory.resolve("copy")).hasBinaryContent(content);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("source", "copy", ".copy.crc");
    }

    @ParameterizedTest
    @MethodSource("supported")
    void aTableIsCommittedListedReadAndDeleted(Host host) {
        Child.Result job = new Hadoop(host, settings)
                .java(TableJob.class.getName())
                .args(directory, "fs.hintio.checksums=none")
                .env("HINTIO_STATS", "y")
                .run();

        assertThat(job.succeeded().err())
                .contains("calls moved " + TableJob.TOTAL_BYTES + " bytes")
                .doesNotContain("WARN", "\tat ");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @MethodSource("supported")
    void theCommitterServesThatTableWithItsChecksums(Host host) {
        Child.Result job = new Hadoop(host, settings)
                .java(TableJob.class.getName())
                .args(directory, Hadoop.COMMITTER)
                .env("HINTIO_STATS", "y")
                .run();

        assertThat(job.succeeded().err()).containsPattern("link [1-9]").doesNotContain("WARN", "\tat ");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @MethodSource("withVectoredReads")
    void vectoredReadsGiveTheirRanges(Host host) {
        Child.Result job = new Hadoop(host, settings)
                .java(VectoredJob.class.getName())
                .args(directory.resolve("file"))
                .run();

        assertThat(job.succeeded().out()).isEqualTo("vectored\ttrue\n");
    }

    @Test
    void aHadoopThatIsTooOldIsRefusedInOneLine() throws IOException {
        Path source = Files.write(directory.resolve("source"), new byte[1]);

        Child.Result refused = new Hadoop(Host.HADOOP_3_2_4, settings)
                .shell()
                .args("-cp", source, directory.resolve("copy"))
                .run();

        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err().lines().filter(line -> !line.startsWith("SLF4J: ")))
                .singleElement()
                .asString()
                .contains("3.3.4", "3.2.4");
        assertThat(directory.toFile().list()).containsExactly("source");
    }
}
