package io.hintio.group.internal.transport;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The program that started this process as one rank of a job.
 *
 * @param kind which launcher it is
 * @param ranks how many ranks it started, if it says so
 */
public record Launcher(Kind kind, OptionalInt ranks) {
    /** The known launchers. An {@code mpiexec} comes first, since inside a Slurm job it inherits Slurm's variables. */
    public enum Kind {
        OPEN_MPI("Open MPI's mpiexec", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE"),
        HYDRA("MPICH's mpiexec (Hydra)", "MPI_LOCALNRANKS", "PMI_SIZE"),
        // Slurm's other variables are also set in the shell of an allocation.
        SLURM("srun", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS"),
        PALS("Cray's mpiexec (PALS)", "PALS_RANKID", "PMI_SIZE"),
        PMI("a PMI launcher", "PMI_RANK", "PMI_SIZE"),
        PMIX("a PMIx launcher", "PMIX_RANK", "PMI_SIZE");

        private final String title;
        private final String marker;
        private final String sizeVariable;

        Kind(String title, String marker, String sizeVariable) {
            this.title = title;
            this.marker = marker;
            this.sizeVariable = sizeVariable;
        }

        /** The launcher's name in a message. */
        public String title() {
            return title;
        }
    }

    /** The launcher that left its variables in this environment, if any did. */
    public static Optional<Launcher> detect(Map<String, String> environment) {
        return Arrays.stream(Kind.values())
                .filter(kind -> environment.containsKey(kind.marker))
                .findFirst()
                .map(kind -> new Launcher(kind, count(environment.getOrDefault(kind.sizeVariable, ""))));
    }

    private static OptionalInt count(String text) {
        return text.matches("[0-9]{1,9}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
    }
}
