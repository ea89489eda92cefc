package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of hintio and PnetCDF, under a real launcher, reads and checks the grid that the other wrote. */
@Slow
class PnetcdfExchangeTest {
    private static final String SOURCE = "../bench/src/main/c/grid.c";
    private static final int EDGE = 13;
    private static final int VARIABLES = 3;

    @TempDir
    Path directory;

    static IntStream ranks() {
        return Effort.LONG ? IntStream.rangeClosed(1, 5) : IntStream.of(4);
    }

    @ParameterizedTest
    @MethodSource("ranks")
    void filesPassTheOthersCheckOnAnotherNumberOfRanks(int ranks) {
        Path ours = directory.resolve("ours.nc");
        Path theirs = directory.resolve("theirs.nc");
        Machine.requireProgram("ncvalidator");
        Child.of("mpicc.openmpi", "-O2", "-o", directory + "/grid", SOURCE, "-lpnetcdf")
                .run()
                .succeeded();

        hintio(ranks, ours, "write");
        pnetcdf(ranks % 5 + 1, ours, "read");
        pnetcdf(ranks, theirs, "write");
        hintio(6 - ranks, theirs, "read");
    }

    @Test
    void theOlderFormatsAreReadAndAWrongValueIsFound() throws IOException {
        Machine.requireProgram("nccopy");
        Path file = directory.resolve("grid.nc");
        Cli.run("bench", "grid", file, "write", EDGE, VARIABLES).succeeded();
        for (String kind : List.of("classic", "64-bit-offset")) {
            Child.of("nccopy", "-k", kind, file.toString(), directory + "/" + kind)
                    .run()
                    .succeeded();
            hintio(kind.equals("classic") ? 1 : 2, directory.resolve(kind), "read");
        }
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 1] ^= 1;

        Child.Result damaged = Cli.run("bench", "grid", Files.write(file, bytes), "read", EDGE, VARIABLES);

        assertThat(damaged.exitCode()).isOne();
        assertThat(damaged.err()).contains("the variable v2 holds wrong data");
    }

    private static void hintio(int ranks, Path file, String direction) {
        run(ChildJvm.of(Main.class).launcher(Machine.requireMpich(ranks)).command("bench", "grid"), file, direction);
    }

    private void pnetcdf(int ranks, Path file, String direction) {
        List<String> program = new ArrayList<>(Machine.requireOpenMpi(ranks));
        program.add(directory + "/grid");
        run(program, file, direction);
    }

    private static void run(List<String> program, Path file, String direction) {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(file.toString(), direction, Integer.toString(EDGE), Integer.toString(VARIABLES)));
        assertThat(Child.of(command).run().succeeded().out()).containsOnlyOnce(" MiB/s\n");
    }
}
