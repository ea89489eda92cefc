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
            MPI_LOCALNRANKS=1 PMI_SIZE=5 PMI_RANK=4 SLURM_JOB_ID=9               | ''   | 4 | 5
            PALS_RANKID=3 PALS_APID=a HINTIO_RANKS=8                             | a    | 3 | 8
            HINTIO_RANK=6 HINTIO_RANKS=7 SLURM_STEP_NUM_TASKS=1 SLURM_JOB_ID=9   | ''   | 6 | 7
            """)
    void hintiosVariablesGiveThePlaceOrElseTheLaunchers(String variables, String job, int rank, int size) {
        assertThat(place("HINTIO_RENDEZVOUS=/d " + variables)).contains(new Place(job, rank, size));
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
