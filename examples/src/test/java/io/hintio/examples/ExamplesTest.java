package io.hintio.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each example as a user would, in a JVM of its own. */
@Slow
class ExamplesTest {
    private static final Path EXAMPLES = Path.of("").toAbsolutePath();

    @TempDir
    Path directory;

    @Test
    void countBytesPrintsTheLength() throws IOException {
        Path file = Files.write(directory.resolve("data"), new byte[12_345_678]);
        assertThat(example("CountBytes")
                        .args(file)
                        .env("ROMIO_HINTS", EXAMPLES.resolve("site.hints").toString())
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("12345678 bytes\n");
    }

    @Test
    void aProgramWithoutALoggerIsStillToldOfBadHintsAndSettings() throws IOException {
        Path hints = Files.writeString(directory.resolve("bad.hints"), "ind_wr_buffer_size large\n");
        String withoutProvider = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains("slf4j-simple"))
                .collect(Collectors.joining(File.pathSeparator));

        String err = example("CountBytes")
                .classPath(withoutProvider)
                .args(hints)
                .env("ROMIO_HINTS", hints.toString())
                .env("HINTIO_THREDS", "4")
                .run()
                .succeeded()
                .err();

        assertThat(err).contains("hintio: " + hints + ":1: ind_wr_buffer_size", "hintio: HINTIO_THREDS is set");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MPICH", "Open MPI"})
    void aNewJobReadsEveryCheckpointAfterOneHostIsWiped(String mpi) throws IOException {
        for (String device : List.of("alpha/0", "alpha/1", "beta/0", "beta/1")) {
            Files.createDirectories(directory.resolve(device));
        }
        Files.writeString(
                directory.resolve("local.map"), "alpha:0 alpha/0\nalpha:1 alpha/1\nbeta:0 beta/0\nbeta:1 beta/1\n");
        Files.writeString(directory.resolve("pairs.map"), "alpha:alpha/0 beta:beta/1\nalpha:alpha/1 beta:beta/0\n");
        List<String> launcher = mpi.equals("MPICH") ? Machine.requireMpich(2) : Machine.requireOpenMpi(2);

        checkpointJob(launcher, "save").run().succeeded();
        assertThat(directory.resolve("beta/1/ckpt/3")).exists();
        Child.of("rm", "-r", directory.resolve("beta").toString()).run().succeeded();

        assertThat(checkpointJob(launcher, "load").run().succeeded().out().lines())
                .containsExactlyInAnyOrder(
                        "local:ckpt/0 is as it was saved",
                        "local:ckpt/1 is as it was saved",
                        "local:ckpt/2 is as it was saved",
                        "local:ckpt/3 is as it was saved");
    }

    /** Two ranks on a host named alpha and two on one named beta. */
    private Child checkpointJob(List<String> twoRanks, String action) {
        List<String> command = new ArrayList<>(twoRanks);
        command.addAll(
                example("Checkpoint").launcher("env", "HINTIO_HOSTNAME=alpha").command(action));
        command.addAll(example("Checkpoint")
                .launcher(":", "-n", "2", "env", "HINTIO_HOSTNAME=beta")
                .command(action));
        return Child.of(command)
                .directory(directory)
                .env("HINTIO_LOCAL_DEVICES", "local.map")
                .env("HINTIO_REMOTE_DEVICES", "pairs.map");
    }

    @Test
    void theReadmeShowsCountBytesAsItIs() throws IOException {
        String program = Files.readString(EXAMPLES.resolve("CountBytes.java"));
        assertThat(Files.readString(EXAMPLES.resolveSibling("README.md")))
                .contains(program.substring(program.indexOf("public class")));
    }

    @Test
    void theGreetingOfTheJavaPageIsShownAsItIsAndPrintsItsWord() throws IOException {
        Path file = directory.resolve("hello.txt");

        assertThat(example("Greeting").args(file).run().succeeded().out()).isEqualTo("storage\n");

        assertThat(file).hasContent("Hello, storage");
        assertThat(Files.readString(EXAMPLES.resolveSibling("docs/start-java.md")))
                .contains(Files.readString(EXAMPLES.resolve("Greeting.java")));
    }

    @Test
    void distributedArrayWritesAFileThatNumpyLoads() {
        Path file = directory.resolve("array.npy");

        String out =
                example("DistributedArray").args(file, 12).run().succeeded().out();

        assertThat(out).isEqualTo("12 rank(s) wrote and read back [48, 50, 64]\n");
        String check = """
                import numpy, sys
                assert numpy.array_equal(numpy.load(sys.argv[1]), numpy.arange(48.0 * 50 * 64).reshape(48, 50, 64))
                """;
        Child.of(Machine.requireNumpy(), "-c", check, file.toString()).run().succeeded();
    }

    @Test
    void aKilledSimulationRestartsOnOtherRanksAndEndsAsIfNothingHadHappened() {
        Path killed = directory.resolve("killed.nc");
        Path undisturbed = directory.resolve("undisturbed.nc");
        try (Child.Running job = simulation(3, killed, 5000).start()) {
            job.awaitOutput("saved step 20\n");
            ProcessHandle.of(job.pid()).orElseThrow().descendants().forEach(ProcessHandle::destroyForcibly);
            assertThat(job.await().exitCode()).isNotZero();
        }
        long end = Long.parseLong(xarray("print(int(files[0].step))", killed).strip()) + 30;

        assertThat(simulation(2, killed, end).run().succeeded().out())
                .startsWith("restarted at step " + (end - 30) + " on 2 rank(s)");
        example("Simulation").args(undisturbed, end).run().succeeded();

        assertThat(xarray("""
                        xarray.testing.assert_identical(*files)
                        one = files[0]
                        print(int(one.step), one.t.units, one.t.shape, 0 < one.x.size < 5000, one.t.max().item() > 273)
                        """, killed, undisturbed)).isEqualTo(end + " K (45, 64) True True\n");
    }

    private static Child simulation(int ranks, Path file, long lastStep) {
        return example("Simulation").launcher(Machine.requireMpich(ranks)).args(file, lastStep);
    }

    private static String xarray(String script, Path... files) {
        List<String> command = new ArrayList<>(List.of(
                Machine.requireXarray(),
                "-c",
                "import sys, xarray\nfiles = [xarray.open_dataset(name) for name in sys.argv[1:]]\n" + script));
        Stream.of(files).map(Path::toString).forEach(command::add);
        return Child.of(command).run().succeeded().out();
    }

    @Test
    void thePageOnCheckpointsStartsFromTheSimulationsTenLines() throws IOException {
        String program = Files.readString(EXAMPLES.resolve("Simulation.java"));
        String saving = program.split(" *// spotless:o(ff|n)\n")[1].replaceAll("(?m)^ {8}", "");

        assertThat(saving.lines()).hasSizeLessThanOrEqualTo(10);
        assertThat(Files.readString(EXAMPLES.resolveSibling("docs/netcdf.md"))).contains(saving);
    }

    @Test
    void everyExampleIsRunHere() throws IOException {
        String tests = Files.readString(EXAMPLES.resolve("src/test/java/io/hintio/examples/ExamplesTest.java"));
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            List<String> programs = files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".java"))
                    .map(name -> '"' + name.replace(".java", "") + '"')
                    .toList();
            assertThat(tests).contains(programs);
        }
    }

    private static ChildJvm example(String name) {
        return ChildJvm.of("examples." + name);
    }
}
