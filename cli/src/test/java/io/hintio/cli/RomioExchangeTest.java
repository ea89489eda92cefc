package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of hintio and ROMIO, under a real launcher, reads and checks what the other wrote. */
@Slow
class RomioExchangeTest {
    private static final Path SOURCE = Path.of("../bench/src/main/c/interleaved.c");

    @TempDir
    Path directory;

    record Case(String mpi, int ranks, Object blockBytes, String manner) {}

    static List<Case> cases() {
        if (!Effort.LONG) {
            return List.of(
                    new Case("mpich", 3, 8, "collective"),
                    new Case("mpich", 2, "irregular", "collective"),
                    new Case("openmpi", 2, 1 << 20, "collective"));
        }
        List<Case> all = new ArrayList<>();
        for (String mpi : List.of("mpich", "openmpi")) {
            for (int ranks = 1; ranks <= 5; ranks++) {
                for (int blockBytes : List.of(8, 4104, 1 << 20)) {
                    all.add(new Case(mpi, ranks, blockBytes, "collective"));
                }
            }
            all.add(new Case(mpi, 3, 4104, "independent"));
        }
        return all;
    }

    @ParameterizedTest
    @MethodSource("cases")
    void filesPassTheOthersCheck(Case test) {
        List<String> launcher =
                test.mpi.equals("mpich") ? Machine.requireMpich(test.ranks) : Machine.requireOpenMpi(test.ranks);
        Machine.requireProgram("mpicc." + test.mpi);
        Path program = directory.resolve("interleaved");
        Child.of("mpicc." + test.mpi, "-O2", "-o", program.toString(), SOURCE.toString())
                .run()
                .succeeded();
        List<String> romio = new ArrayList<>(launcher);
        romio.add(program.toString());
        List<String> hintio = ChildJvm.of(Main.class)
                .launcher(launcher)
                .options("-XX:TieredStopAtLevel=1")
                // On one host, a read would otherwise not exchange any data.
                .command("bench", "interleaved", "--hint", "romio_cb_read=enable", "--warm-ups", 0);
        Path ours = directory.resolve("ours");
        Path theirs = directory.resolve("theirs");

        assertThat(run(hintio, ours, "write", test)).contains(", " + test.ranks + " rank");
        run(romio, ours, "read", test);
        run(romio, theirs, "write", test);
        run(hintio, theirs, "read", test);

        assertThat(ours).hasSameBinaryContentAs(theirs);
    }

    private static String run(List<String> program, Path file, String direction, Case test) {
        int totalMib = test.blockBytes.equals(1 << 20) ? 2 * test.ranks : 1;
        Stream<String> arguments = Stream.of(file, direction, test.manner, test.blockBytes, totalMib)
                .map(Object::toString);
        String out = Child.of(Stream.concat(program.stream(), arguments).toList())
                // Open MPI's own MPI-IO is the default there; this leaves its copy of ROMIO.
                .env("OMPI_MCA_io", "^ompio")
                .deadline(Duration.ofMinutes(3))
                .run()
                .succeeded()
                .out();
        assertThat(out).containsOnlyOnce(" MiB/s\n");
        return out;
    }
}
