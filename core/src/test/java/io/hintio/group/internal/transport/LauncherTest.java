package io.hintio.group.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PMI_ID=0 MV2_COMM_WORLD_RANK=0 MV2_COMM_WORLD_SIZE=4 | MVAPICH2
            SLURM_STEP_NUM_TASKS=1 MVP_COMM_WORLD_SIZE=4         | MVAPICH
            MV2_COMM_WORLD_RANK=3                                | MVAPICH2
            OMPI_COMM_WORLD_RANK=3                               | OPEN_MPI
            FLUX_TASK_RANK=0 FLUX_JOB_SIZE=4 SLURM_PROCID=9      | FLUX
            SLURM_PROCID=3                                       | SLURM
            SLURM_STEP_NUM_TASKS=4 PALS_RANKID=0                 | SLURM
            PALS_RANKID=3                                        | PALS
            ALPS_APP_PE=3                                        | ALPS
            JSM_NAMESPACE_RANK=0 JSM_NAMESPACE_SIZE=4            | JSM
            PMI_SIZE=4                                           | PMI
            PMI_ID=3                                             | PMI_BY_PORT
            PMIX_RANK=3                                          | PMIX
            """)
    void oneOfSeveralRanksIsNoJobOfOne(String variables, Launcher.Kind kind) {
        Launcher launcher = Launcher.detect(environment(variables)).orElseThrow();

        assertThat(launcher.kind()).isEqualTo(kind);
        assertThat(launcher.started(1)).isFalse();
        assertThat(launcher.started(4)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"SLURM_STEP_NUM_TASKS=1 PMIX_RANK=2, false", "MPI_LOCALNRANKS=1 PMI_SIZE=1 SLURM_PROCID=2, true"})
    void theInnermostLauncherSaysWhetherARankIsAlone(String variables, boolean alone) {
        assertThat(Launcher.detect(environment(variables)).orElseThrow().started(1))
                .isEqualTo(alone);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PATH=/bin", "SLURM_PROCID=0 SLURM_NTASKS=8", "PMI_SIZE=many"})
    void otherVariablesAreNoLauncher(String variables) {
        assertThat(Launcher.detect(environment(variables))).isEmpty();
    }

    private static Map<String, String> environment(String variables) {
        return Arrays.stream(variables.split(" ", -1))
                .map(it -> it.split("=", 2))
                .collect(Collectors.toMap(it -> it[0], it -> it[1]));
    }
}
