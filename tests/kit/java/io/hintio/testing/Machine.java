package io.hintio.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What a test needs of the machine. Where something is missing the test is skipped with the reason, unless
 * {@code REQUIRE_FULL_MACHINE=true}, as under {@code .ci/run}: then it fails.
 */
public final class Machine {
    private static final Map<List<String>, Boolean> PROBES = new ConcurrentHashMap<>();

    private Machine() {}

    /** Goes on only if {@code present}; {@code what} completes "this test needs". */
    public static void require(boolean present, String what) {
        if (present) {
            return;
        }
        if (Boolean.parseBoolean(System.getenv("REQUIRE_FULL_MACHINE"))) {
            fail("this test needs " + what + ", and REQUIRE_FULL_MACHINE forbids skipping it");
        }
        abort("this test needs " + what);
    }

    /** Real servers take minutes to start, so they are left out unless asked for. */
    public static void requireFullRun() {
        assumeTrue(Effort.FULL, "this test starts a real server, and runs only with -Dfull");
    }

    public static void requireLinux() {
        require(System.getProperty("os.name").equals("Linux"), "Linux");
    }

    public static void requireProgram(String name) {
        require(hasProgram(name), name + " on the PATH");
    }

    public static void requireGcc() {
        requireProgram("gcc");
    }

    /** All that {@link SlowFs} needs. */
    public static void requireFuse() {
        requireGcc();
        requireProgram("fusermount3");
        require(Files.isWritable(Path.of("/dev/fuse")), "access to /dev/fuse");
        require(
                succeeds("pkg-config", "--atleast-version=3.12", "fuse3"),
                "pkg-config and the headers of libfuse 3.12 or later");
    }

    public static void requireStrace() {
        require(succeeds("strace", "-o", "/dev/null", "true"), "strace and the right to trace a child");
    }

    /** Requires Debian's NumPy and gives the Python that has it. */
    public static String requireNumpy() {
        String python = "/usr/bin/python3";
        require(succeeds(python, "-c", "import numpy"), python + " with NumPy");
        return python;
    }

    /** Requires Debian's xarray with its netCDF library, and gives the Python that has them. */
    public static String requireXarray() {
        String python = requireNumpy();
        require(succeeds(python, "-c", "import xarray, netCDF4"), python + " with xarray and netCDF4");
        return python;
    }

    public static void requireMounting() {
        require(succeeds("unshare", "--mount", "true"), "the right to mount file systems");
    }

    /** Requires MPICH and gives the words that start so many ranks, for {@link ChildJvm#launcher(List)}. */
    public static List<String> requireMpich(int ranks) {
        requireProgram("mpiexec.mpich");
        return List.of("mpiexec.mpich", "-n", Integer.toString(ranks));
    }

    /** Requires Open MPI and gives the words that start so many ranks, unbound, whatever the user and core count. */
    public static List<String> requireOpenMpi(int ranks) {
        requireProgram("mpiexec.openmpi");
        return List.of(
                "mpiexec.openmpi",
                "--allow-run-as-root",
                "--oversubscribe",
                "--bind-to",
                "none",
                "-n",
                Integer.toString(ranks));
    }

    private static boolean hasProgram(String name) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory).resolve(name)));
    }

    private static boolean succeeds(String... command) {
        return PROBES.computeIfAbsent(
                List.of(command),
                words -> hasProgram(command[0]) && Child.of(command).run().exitCode() == 0);
    }
}
