package io.hintio.groups.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.ChildJvm;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Slow
class MpiFileTest {
    @Test
    void theSameProgramRunsWithoutALauncherAndNeverLoadsChronicle(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("f");
        String loaded = ChildJvm.of(FileProgram.class)
                .options("-verbose:class", "-XX:TieredStopAtLevel=1")
                .args(file)
                .run()
                .succeeded()
                .out();
        assertThat(loaded.contains("io.hintio.SharedPointer")).isTrue();
        assertThat(loaded.contains("net.openhft.chronicle.core.Jvm")).isFalse();
        assertThat(Files.readAllLines(file)).startsWith("0", "00").hasSize(52);
    }

    @ParameterizedTest
    @EnumSource
    void processesShareAFileItsHintsAndItsPointer(Launch launch, @TempDir Path directory, @TempDir Path etc)
            throws IOException {
        Path hints = Files.writeString(etc.resolve("hints"), "cb_config_list *:2\n");
        Path file = directory.resolve("f");

        String out = launch.of(3, FileProgram.class, file)
                .env("ROMIO_HINTS", hints.toString())
                .env("ROMIO_PRINT_HINTS", "1")
                .run()
                .succeeded()
                .out();

        assertThat(out.lines().filter("NOT_SAME"::equals)).hasSize(3);
        assertThat(out.lines().filter(line -> line.contains("romio_aggregator_list")))
                .singleElement()
                .asString()
                .contains("value = 0 1 ");
        List<String> lines = Files.readAllLines(file);
        assertThat(lines).startsWith("012", "012012").hasSize(152).doesNotHaveDuplicates();
        assertThat(lines.subList(2, 152)).allMatch(line -> line.matches("[012]/\\d{1,2}"));
        assertThat(directory.toFile().list()).containsExactly("f");
    }
}
