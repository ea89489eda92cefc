package io.hintio.cli;

import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The method that the benchmarks of a shared file have in common with their peers in C. */
final class TimedRuns {
    private static final int RUNS = 5;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec = CommandSpec.create();

    private int warmUps = 1;

    @Option(names = "--warm-ups", paramLabel = "N", description = "Runs that are not timed (default: 1).")
    void setWarmUps(int count) {
        require(count >= 0, "--warm-ups is not negative");
        warmUps = count;
    }

    /** Makes the runs, each of which gives its time, and gives the median. */
    double medianSeconds(DoubleSupplier run) {
        double[] seconds = new double[RUNS];
        for (int number = -warmUps; number < RUNS; number++) {
            seconds[Math.max(number, 0)] = run.getAsDouble();
        }
        Arrays.sort(seconds);
        return seconds[RUNS / 2];
    }

    /** Lets each write make a new file. A device such as /dev/null stays, and is written in place. */
    static void deleteIfRegular(HintIO io, String path) {
        io.stat(path)
                .onErrorComplete()
                .filter(found -> found.kind() == FileInfo.Kind.FILE)
                .flatMap(file -> io.delete(path))
                .block();
    }

    /** Whether the argument is the first of its two choices. */
    boolean isFirst(String word, String first, String second) {
        require(
                word.equalsIgnoreCase(first) || word.equalsIgnoreCase(second),
                "expected " + first + " or " + second + ", not '" + word + "'");
        return word.equalsIgnoreCase(first);
    }

    /** Ends the command with a usage error unless the rule holds. */
    void require(boolean holds, String rule) {
        if (!holds) {
            throw new ParameterException(spec.commandLine(), rule);
        }
    }
}
