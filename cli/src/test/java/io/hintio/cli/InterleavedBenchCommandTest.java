package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterleavedBenchCommandTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"independent", "collective"})
    void eachWordHoldsItsOffsetAndTheLastLineIsTheRate(String manner) throws IOException {
        Files.write(file(), new byte[2 << 20]);

        Child.Result write = bench("write " + manner + " 4096 1 --ranks 3").succeeded();
        Child.Result read = bench("read " + manner + " 4096 1 --ranks 3").succeeded();

        assertThat(file()).hasBinaryContent(offsets(85 * 3 * 4096));
        assertThat(Stream.of(write.out(), read.out()))
                .allMatch(out -> out.matches(".*3 ranks.*\n[0-9]+\\.[0-9] MiB/s\n"));
    }

    @Test
    void aWrongWordIsFoundAndNoRateIsPrinted() throws IOException {
        byte[] content = offsets(1 << 20);
        content[64 + 8]++;
        Files.write(file(), content);

        Child.Result result = bench("read collective 64 1 --ranks 2");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("at 72: rank 1 read wrong data");
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aShortFileIsNamedAsSuch() throws IOException {
        Files.write(file(), offsets(1000));

        assertThat(bench("read independent 64 1").err()).contains("found only 1000 of its 1048576 bytes");
    }

    @ParameterizedTest
    @CsvSource({
        "append collective 64 1, expected write or read",
        "write both 64 1, expected collective or independent",
        "write collective 12 1, multiple of 8",
        "write collective 64 0, TOTAL_MIB is from 1",
        "write collective 1m 1 --ranks 2, less than one block",
        "write collective 64 1000000000, more than this machine",
        "write collective 64 1 --ranks 0, --ranks is from 1"
    })
    void wrongUsageNamesTheCause(String arguments, String cause) {
        Child.Result result = bench(arguments);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(cause);
        assertThat(file()).doesNotExist();
    }

    private Path file() {
        return directory.resolve("data");
    }

    private Child.Result bench(String arguments) {
        return Cli.run(Stream.concat(Stream.of("bench", "interleaved", file()), Stream.of(arguments.split(" ")))
                .toArray());
    }

    private static byte[] offsets(int length) {
        ByteBuffer words = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        while (words.hasRemaining()) {
            words.putLong(words.position());
        }
        return words.array();
    }
}
