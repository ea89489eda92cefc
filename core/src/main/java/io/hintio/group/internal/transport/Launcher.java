package io.hintio.group.internal.transport;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The program that started this process as one rank of a job.
 *
 * @param kind which launcher it is
 * @param ranks how many ranks it started, if it says so
 * @param fewestRanks how many there must be by all its variables: rank 3 is one of at least four
 */
public record Launcher(Kind kind, OptionalInt ranks, int fewestRanks) {
    /** The known launchers. An {@code mpiexec} comes first, since inside a Slurm job it inherits Slurm's variables. */
    public enum Kind {
        OPEN_MPI("Open MPI's mpiexec", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"),
        HYDRA("MPICH's mpiexec (Hydra)", "MPI_LOCALNRANKS", "PMI_SIZE", "PMI_RANK"),
        MVAPICH2("MVAPICH2's mpirun_rsh", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK"),
        MVAPICH("MVAPICH's mpirun_rsh", "MVP_COMM_WORLD_SIZE", "MVP_COMM_WORLD_SIZE", "MVP_COMM_WORLD_RANK"),
        FLUX("flux run", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_TASK_RANK"),
        // The marker is a variable of the step, because Slurm's other variables are also set in the shell of an
        // allocation, where no ranks were started.
        SLURM("srun", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID"),
        PALS("Cray's mpiexec (PALS)", "PALS_RANKID", "PMI_SIZE", "PALS_RANKID"),
        ALPS("Cray's aprun", "ALPS_APP_PE", "PMI_SIZE", "ALPS_APP_PE"),
        JSM("jsrun", "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", "JSM_NAMESPACE_RANK"),
        PMI("a PMI launcher", "PMI_RANK", "PMI_SIZE", "PMI_RANK"),
        PMI_BY_PORT("a PMI launcher", "PMI_ID", "PMI_SIZE", "PMI_ID"),
        PMIX("a PMIx launcher", "PMIX_RANK", "PMI_SIZE", "PMIX_RANK");

        private final String title;
        private final String marker;
        private final String sizeVariable;
        private final String rankVariable;

        Kind(String title, String marker, String sizeVariable, String rankVariable) {
            this.title = title;
            this.marker = marker;
            this.sizeVariable = sizeVariable;
            this.rankVariable = rankVariable;
        }

        /** The launcher's name in a message. */
        public String title() {
            return title;
        }

        /** The rank that this launcher gave the process, if it says so. */
        public OptionalInt rank(Map<String, String> environment) {
            return number(environment, rankVariable);
        }

        /** A text that the ranks of one launch share with no other launch. Empty if the launcher gives none. */
        public String job(Map<String, String> environment) {
            List<String> variables = switch (this) {
                case SLURM -> List.of("SLURM_JOB_ID", "SLURM_STEP_ID");
                case OPEN_MPI, PMIX -> List.of("PMIX_NAMESPACE");
                case FLUX -> List.of("FLUX_JOB_ID");
                case PALS -> List.of("PALS_APID");
                default -> List.of();
            };
            return variables.stream()
                    .map(environment::get)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining("."));
        }

        private int fewestRanks(Map<String, String> environment) {
            return Math.max(
                    number(environment, sizeVariable).orElse(1),
                    number(environment, rankVariable).orElse(0) + 1);
        }
    }

    /**
     * These launchers may be run from within a Slurm step of one task. Their ranks then inherit Slurm's variables,
     * which give the wrong size.
     */
    private static final List<Kind> WITHIN_SLURM = List.of(Kind.PALS, Kind.PMI, Kind.PMI_BY_PORT, Kind.PMIX);

    /** A launcher whose variables say no more than the size. */
    public Launcher(Kind kind, OptionalInt ranks) {
        this(kind, ranks, ranks.orElse(1));
    }

    /**
     * The launcher that left its variables in this environment, if any did. It is recognised by its marker variable or,
     * failing that, by a size or rank variable that implies several ranks. Several launchers set the {@code PMI_}
     * variables, so those alone are taken to mean a general PMI launcher.
     */
    public static Optional<Launcher> detect(Map<String, String> environment) {
        return Arrays.stream(Kind.values())
                .filter(kind -> environment.containsKey(kind.marker))
                .findFirst()
                .or(() -> Stream.concat(Stream.of(Kind.PMI), Arrays.stream(Kind.values()))
                        .filter(kind -> kind.fewestRanks(environment) > 1)
                        .findFirst())
                .map(kind -> new Launcher(kind, number(environment, kind.sizeVariable), fewest(kind, environment)));
    }

    /** This launcher with the size that the user gave, if it gives none itself. 0 is no size. */
    public Launcher orOfSize(int givenRanks) {
        return ranks.isPresent() || givenRanks == 0
                ? this
                : new Launcher(kind, OptionalInt.of(givenRanks), fewestRanks);
    }

    /** Whether an MPI library that sees so many ranks has joined the job that this launcher started. */
    public boolean started(int seenRanks) {
        return seenRanks >= fewestRanks && seenRanks == ranks.orElse(seenRanks);
    }

    private static int fewest(Kind kind, Map<String, String> environment) {
        IntStream others = kind == Kind.SLURM
                ? WITHIN_SLURM.stream().mapToInt(inner -> inner.fewestRanks(environment))
                : IntStream.empty();
        return others.reduce(kind.fewestRanks(environment), Math::max);
    }

    private static OptionalInt number(Map<String, String> environment, String variable) {
        String text = environment.getOrDefault(variable, "").strip();
        return text.matches("[0-9]{1,9}") ? OptionalInt.of(Integer.parseInt(text)) : OptionalInt.empty();
    }
}
