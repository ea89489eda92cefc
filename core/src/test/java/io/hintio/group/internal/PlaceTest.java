package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HINTIO_RANK=1 HINTIO_RANKS=3                                         | ''   | 1 | 3
            SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2 SLURM_JOB_ID=9 SLURM_STEP_ID=1 | 9.1  | 2 | 4
            OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=0 PMIX_NAMESPACE=n@1     | n@1  | 0 | 2
            MPI_LOCALNRANKS=1 PMI_SIZE=5 PMI_RANK=4 SLURM_JOB_ID=9               | SLURM_JOB_ID=9 | 4 | 5
            PALS_RANKID=3 PALS_APID=a HINTIO_RANKS=8                             | a    | 3 | 8
            HINTIO_RANK=6 HINTIO_RANKS=7 SLURM_STEP_NUM_TASKS=1 SLURM_JOB_ID=9   | SLURM_JOB_ID=9 | 6 | 7
            """)
    void hintiosVariablesGiveThePlaceOrElseTheLaunchers(String variables, String job, int rank, int size) {
        assertThat(place("HINTIO_RENDEZVOUS=/d " + variables)).contains(new Place(job, rank, size));
    }

    /** The columns are what both processes have, and what each has besides. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HINTIO_RANK=0                                       | HINTIO_JOB=a          | HINTIO_JOB=b
            HINTIO_RANK=0 SLURM_JOB_ID=9                        | HINTIO_JOB=a          | HINTIO_JOB=b
            HINTIO_RANK=0                                       | SLURM_JOB_ID=8        | SLURM_JOB_ID=9
            HINTIO_RANK=0 SLURM_JOB_ID=9                        | SLURM_ARRAY_TASK_ID=1 | SLURM_ARRAY_TASK_ID=2
            HINTIO_RANK=0 SLURM_JOB_ID=9                        | SLURM_STEP_ID=0       | SLURM_STEP_ID=1
            HINTIO_RANK=0 SLURM_JOB_ID=9 SLURM_STEP_NUM_TASKS=2 | SLURM_STEP_ID=0       | SLURM_STEP_ID=1
            HINTIO_RANK=0 SLURM_JOB_ID=9 SLURM_STEP_NUM_TASKS=1 SLURM_TASK_PID=0 | SLURM_STEP_ID=0 | SLURM_STEP_ID=1
            HINTIO_RANK=0 SLURM_STEP_NUM_TASKS=1                | SLURM_JOB_ID=8        | SLURM_JOB_ID=9
            HINTIO_RANK=0                                       | PBS_JOBID=8[1].srv    | PBS_JOBID=8[2].srv
            HINTIO_RANK=0 PBS_JOBID=8                           | PBS_ARRAY_INDEX=1     | PBS_ARRAY_INDEX=2
            HINTIO_RANK=0 PBS_JOBID=8                           | PBS_ARRAYID=1         | PBS_ARRAYID=2
            HINTIO_RANK=0                                       | LSB_JOBID=8           | LSB_JOBID=9
            HINTIO_RANK=0 LSB_JOBID=8                           | LSB_JOBINDEX=1        | LSB_JOBINDEX=2
            HINTIO_RANK=0 SGE_TASK_ID=undefined                 | JOB_ID=8              | JOB_ID=9
            HINTIO_RANK=0 JOB_ID=8                              | SGE_TASK_ID=1         | SGE_TASK_ID=2
            HINTIO_RANK=0                                       | LSB_JOBID=8           | JOB_ID=8
            HINTIO_RANK=0 OMPI_COMM_WORLD_SIZE=2                | PMIX_NAMESPACE=a      | PMIX_NAMESPACE=b
            MPI_LOCALNRANKS=1 PMI_RANK=0                        | PBS_JOBID=8           | PBS_JOBID=9
            MPI_LOCALNRANKS=1 PMI_RANK=0 PBS_JOBID=8            | HINTIO_JOB=a          | HINTIO_JOB=b
            SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 HINTIO_JOB=a  | SLURM_STEP_ID=0       | SLURM_STEP_ID=1
            """)
    void twoJobsAreToldApart(String both, String one, String other) {
        assertThat(job(both + " " + one)).isNotEqualTo(job(both + " " + other));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HINTIO_RANK=0 SLURM_JOB_ID=9 SLURM_STEP_NUM_TASKS=1 | SLURM_STEP_ID=0        | SLURM_STEP_ID=1
            HINTIO_RANK=0 SLURM_JOB_ID=9                        | SLURM_STEP_NUM_TASKS=1 SLURM_STEP_ID=0 | PBS_JOBID=
            HINTIO_RANK=0 HINTIO_JOB=a                          | SLURM_JOB_ID=8         | SLURM_JOB_ID=9 SLURM_STEP_ID=1
            HINTIO_RANK=0 HINTIO_JOB=a LSB_JOBID=8              | LSB_JOBINDEX=1         | LSB_JOBINDEX=2
            HINTIO_RANK=0 OMPI_COMM_WORLD_SIZE=1                | PMIX_NAMESPACE=a       | PMIX_NAMESPACE=b
            OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=a             | OMPI_COMM_WORLD_RANK=0 PBS_JOBID=8 | OMPI_COMM_WORLD_RANK=1
            MPI_LOCALNRANKS=1 SLURM_JOB_ID=9                    | PMI_RANK=0             | PMI_RANK=1 SLURM_STEP_ID=0
            """)
    void theRanksOfOneJobStayTogether(String both, String one, String other) {
        assertThat(job(both + " " + one)).isEqualTo(job(both + " " + other));
    }

    private static String job(String variables) {
        return place("HINTIO_RENDEZVOUS=/d HINTIO_RANKS=2 " + variables)
                .orElseThrow()
                .job();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PATH=/bin", "HINTIO_RANK=0 HINTIO_RANKS=1", "HINTIO_RENDEZVOUS= PMI_RANK=1 PMI_SIZE=2"})
    void withoutADirectoryThereIsNoRendezvous(String variables) {
        assertThat(place(variables)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HINTIO_RENDEZVOUS=/d                                   | needs HINTIO_RANK and HINTIO_RANKS, which no launcher
            HINTIO_RENDEZVOUS=/d HINTIO_RANKS=2                    | needs HINTIO_RANK,
            HINTIO_RENDEZVOUS=/d PALS_RANKID=0                     | needs HINTIO_RANKS, which Cray's mpiexec (PALS) does not
            HINTIO_RENDEZVOUS=/d HINTIO_RANK=3 HINTIO_RANKS=3      | has the ranks 0 to 2, not 3
            HINTIO_RENDEZVOUS=/d HINTIO_RANK=one HINTIO_RANKS=3    | HINTIO_RANK=one is not valid
            HINTIO_RENDEZVOUS=/d HINTIO_RANK=0 HINTIO_RANKS=70000  | HINTIO_RANKS=70000 is not valid
            HINTIO_RENDEZVOUS=/d PMI_RANK=0 PMI_SIZE=70000         | 1 to 65536 ranks, not 70000
            HINTIO_RANK=0 HINTIO_RANKS=3                           | HINTIO_RENDEZVOUS names no directory
            HINTIO_RENDEZVOUS=/d SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 PMIX_RANK=2 | needs HINTIO_RANKS
            """)
    void aPlaceThatIsUnknownOrImpossibleIsRefused(String variables, String message) {
        assertThatThrownBy(() -> place(variables))
                .isInstanceOfSatisfying(
                        HintIOException.class,
                        error -> assertThat(error.errorClass()).isEqualTo(ErrorClass.CONFIGURATION))
                .hasMessageContaining(message);
    }

    private static Optional<Place> place(String variables) {
        Map<String, String> environment = Arrays.stream(variables.split(" +", -1))
                .map(it -> it.split("=", 2))
                .collect(Collectors.toMap(it -> it[0], it -> it[1]));
        return Place.inRendezvous(Settings.of(environment), environment);
    }
}
