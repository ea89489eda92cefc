package io.hintio.group.internal;

import io.hintio.group.internal.transport.Launcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds the text that the processes of one job share with no other job. Only processes with the same text meet in a
 * rendezvous directory. In doubt it tells too many apart: ranks that miss each other fail, whereas two jobs that meet
 * would write a mixed file.
 */
final class JobName {
    /** The job and the array task of Slurm, PBS and Torque, LSF, and Grid Engine. */
    private static final List<String> SCHEDULERS_VARIABLES = List.of(
            "SLURM_JOB_ID",
            "SLURM_ARRAY_TASK_ID",
            "PBS_JOBID",
            "PBS_ARRAY_INDEX",
            "PBS_ARRAYID",
            "LSB_JOBID",
            "LSB_JOBINDEX",
            "JOB_ID",
            "SGE_TASK_ID");

    private JobName() {}

    /** For a process whose rank the launcher gave. All ranks then belong to one launch, whatever the user calls it. */
    static String ofLaunchedRank(String given, Launcher launcher, Map<String, String> environment) {
        String launch = launcher.kind().job(environment);
        return given.isEmpty() ? orSchedulers(launch, environment) : given + "\n" + launch;
    }

    /** For a process whose rank was given by hand. The user's name may join several launches, or several jobs. */
    static String ofRankByHand(String given, Optional<Launcher> launcher, Map<String, String> environment) {
        if (!given.isEmpty()) {
            return given + "\n";
        }
        if (launcher.isPresent() && startedOnlyThisProcess(launcher.get(), environment)) {
            return orSchedulers("", environment);
        }
        Optional<Launcher.Kind> kind = launcher.map(Launcher::kind)
                .or(() -> Optional.of(Launcher.Kind.SLURM).filter(slurm -> environment.containsKey("SLURM_STEP_ID")));
        return orSchedulers(kind.map(it -> it.job(environment)).orElse(""), environment);
    }

    /**
     * If so, the other ranks come from other launches, as from a loop of {@code srun -n 1}. A step's only task may also
     * be a script that starts all the ranks, and then has another process id.
     */
    private static boolean startedOnlyThisProcess(Launcher launcher, Map<String, String> environment) {
        String own = Long.toString(ProcessHandle.current().pid());
        return launcher.ranks().orElse(0) == 1
                && (launcher.kind() != Launcher.Kind.SLURM
                        || environment.getOrDefault("SLURM_TASK_PID", own).equals(own));
    }

    /** A launch's name stands alone, since ranks that a launcher starts through ssh lack the scheduler's variables. */
    private static String orSchedulers(String launch, Map<String, String> environment) {
        return !launch.isEmpty()
                ? launch
                : SCHEDULERS_VARIABLES.stream()
                        .filter(variable ->
                                !environment.getOrDefault(variable, "").isEmpty())
                        .map(variable -> variable + "=" + environment.get(variable))
                        .collect(Collectors.joining(" "));
    }
}
