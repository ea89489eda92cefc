package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomBenchCommandTest {
    @TempDir
    Path directory;

    @Test
    void endsWithTheRateAndLeavesTheFileAlone() throws IOException {
        byte[] bytes = Fixtures.randomBytes(100_000, 1);
        Path file = Files.write(directory.resolve("data"), bytes);

        var result = Cli.run("bench", "random", file.toString(), "--block", "1k", "--depth", "3", "--seconds", "0.1");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).contains("1024-byte blocks, 3 in flight").containsPattern("\\R[1-9]\\d* IOPS\\R$");
        assertThat(file).hasBinaryContent(bytes);
    }

    @Test
    void aFileSmallerThanABlockIsNamed() throws IOException {
        Path file = Files.write(directory.resolve("tiny"), new byte[10]);

        var result = Cli.run("bench", "random", file.toString());

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(file + ": the file has 10 bytes").hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"--block, 0", "--block, large", "--block, 1g", "--depth, 0", "--seconds, -1"})
    void aBadOptionIsWrongUsage(String option, String value) {
        var result = Cli.run("bench", "random", "unused", option, value);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(option);
    }
}
