package io.hintio.groups.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Slow
class MpiGroupTest {
    private static final String MPICH5 = System.getProperty("mpich5", "");

    @ParameterizedTest
    @EnumSource
    void ranksFindTheLaunchersLibraryAndWorkTogether(Launch launch) {
        assertHealthy(launch.of(3, GroupProgram.class, "healthy"));
    }

    /** No Debian package has this ABI yet. {@code -Dmpich5=DIR} names an installation of MPICH 5. */
    static List<String> librariesOfMpich5() {
        return MPICH5.isEmpty() ? List.of() : List.of("libmpi_abi.so.1", "libmpi.so.12");
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("librariesOfMpich5")
    void bothLibrariesOfMpich5Serve(String library) {
        assertHealthy(ChildJvm.of(GroupProgram.class)
                .launcher(Path.of(MPICH5, "bin", "mpiexec").toString(), "-n", "3")
                .args("healthy")
                .env("HINTIO_MPI_LIBRARY", Path.of(MPICH5, "lib", library).toString()));
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatNeverArrivesIsNamedOnEveryRank(Launch launch) {
        Child.Result result = launch.of(2, GroupProgram.class, "absent")
                .env("HINTIO_GROUP_TIMEOUT", "3s")
                .env("HINTIO_HOSTNAME", "n1")
                .run();
        assertThat(result.out())
                .contains("0: GROUP_BROKEN rank 1 on n1 has not joined barrier for 3 s")
                .contains("1: GROUP_BROKEN rank 1 on n1 has not joined barrier for 3 s");
    }

    @Test
    void openMpisLibraryUnderMpichsLauncherIsReported() {
        assertThat(Launch.MPICH
                        .of(2, GroupProgram.class, "join")
                        .env("HINTIO_MPI_LIBRARY", "libmpi.so.40")
                        .run()
                        .out())
                .contains(
                        "CONFIGURATION this job was started by MPICH's mpiexec (Hydra), but ",
                        "libmpi.so.40 is Open MPI")
                .doesNotContain("joined");
    }

    @Test
    void mpichsLibraryUnderOpenMpisLauncherIsReported() {
        assertThat(Launch.OPEN_MPI
                        .of(2, GroupProgram.class, "join")
                        .env("HINTIO_MPI_LIBRARY", "libmpich.so.12")
                        .run()
                        .out())
                .contains("CONFIGURATION this job was started by Open MPI's mpiexec, but ", "libmpich.so.12 is MPICH")
                .contains("it sees 1 of 2 ranks")
                .doesNotContain("joined");
    }

    @Test
    void aLibraryThatIsMissingOrNotMpiIsReported() {
        assertThat(Launch.MPICH
                        .of(1, GroupProgram.class, "join")
                        .env("HINTIO_MPI_LIBRARY", "/nowhere/libmpi.so")
                        .run()
                        .out())
                .contains("CONFIGURATION no MPI library could be loaded from /nowhere/libmpi.so", "No such file");
        assertThat(Launch.MPICH
                        .of(1, GroupProgram.class, "join")
                        .env("HINTIO_MPI_LIBRARY", "libm.so.6")
                        .run()
                        .out())
                .contains("libm.so.6 is not a library of MPI");
    }

    @Test
    void aRankOfMvapichWithNoJobBehindItDoesNotRunAlone() {
        Machine.requireMpich(1);

        assertThat(ChildJvm.of(GroupProgram.class)
                        .args("join")
                        .env(Map.of("PMI_ID", "0", "MV2_COMM_WORLD_RANK", "0", "MV2_COMM_WORLD_SIZE", "2"))
                        .run()
                        .out())
                .contains("CONFIGURATION this job was started by MVAPICH2's mpirun_rsh", "it sees 1 of 2 ranks");
    }

    @Test
    void rankZeroOfALauncherThatGivesNoSizeRunsAloneOnlyOnTheUsersWord() {
        Machine.requireMpich(1);

        assertThat(joinUnderPals("0")).contains("CONFIGURATION", "sees a job of one rank", "HINTIO_RANKS=1");
        assertThat(joinUnderPals("1")).isEqualTo("0: joined\n");
    }

    private static String joinUnderPals(String ranks) {
        return ChildJvm.of(GroupProgram.class)
                .args("join")
                .env(Map.of("PALS_RANKID", "0", "HINTIO_RANKS", ranks))
                .run()
                .out();
    }

    @Test
    void aSitesLibraryThatCannotLoadIsNotReplacedByTheSystems(@TempDir Path site) throws IOException {
        Path library = Files.writeString(site.resolve("libmpi.so.0"), "no library");

        assertThat(Launch.MPICH
                        .of(1, GroupProgram.class, "join")
                        .env("LD_LIBRARY_PATH", site.toString())
                        .run()
                        .out())
                .contains("CONFIGURATION no MPI library could be loaded from " + library);
    }

    @Test
    void withoutALauncherTheWorldIsOneRankAndNeedsNoMpi() {
        assertThat(ChildJvm.of(GroupProgram.class)
                        .args("join")
                        .env("HINTIO_MPI_LIBRARY", "/nowhere/libmpi.so")
                        .run()
                        .succeeded()
                        .out())
                .isEqualTo("0: joined\n");
    }

    private static void assertHealthy(Child job) {
        Child.Result result = job.env("HINTIO_HOSTNAME", "n1").run().succeeded();
        for (int rank = 0; rank < 3; rank++) {
            String prefix = rank + ": ";
            assertThat(result.out()
                            .lines()
                            .filter(line -> line.startsWith(prefix))
                            .map(line -> line.substring(3)))
                    .containsExactly(
                            "hosts [n1, n1, n1], on node " + rank,
                            "survived 1000 null accesses",
                            "gathered [0, 1, 2]",
                            "values of 2, [0, 2, 4], 1.5",
                            "rounds intact 100",
                            "NOT_SAME",
                            "MPI can be started only once in a process: share the first group",
                            "sleeps while idle true");
        }
        assertThat(result.out().lines()).hasSize(24);
        // From Java 24 on, the JVM itself warns of native access.
        assertThat(result.err().lines().filter(line -> !line.isEmpty() && !line.startsWith("WARNING: ")))
                .isEmpty();
    }
}
