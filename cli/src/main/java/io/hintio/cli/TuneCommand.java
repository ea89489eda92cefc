package io.hintio.cli;

import io.hintio.cli.tune.Tuner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hintio tune}. */
@Command(
        name = "tune",
        description = {
            "Measure drivers and hints in DIR, and print a hint file.",
            "Only gains that stand out from the noise are proposed. The scratch files are removed, also on Ctrl-C."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class TuneCommand implements Runnable {
    private static final int PERCENT = 100;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "A directory on the storage to tune. Up to 256 MiB of it is used.")
    private Path directory;

    @Option(names = "--seconds", paramLabel = "N", description = "The time budget (default: ${DEFAULT-VALUE}).")
    private int seconds = 30;

    @Override
    public void run() {
        if (seconds < 1) {
            throw new ParameterException(spec.commandLine(), "--seconds must be at least 1, not " + seconds);
        }
        tune(Duration.ofSeconds(seconds)).forEach(spec.commandLine().getOut()::println);
    }

    private List<String> tune(Duration budget) {
        if (!Progress.stderrIsTerminal()) {
            return Tuner.tune(directory, budget, share -> {});
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("tune")
                .setInitialMax(PERCENT)
                .setStyle(ProgressBarStyle.ASCII)
                .build()) {
            List<String> lines = Tuner.tune(directory, budget, share -> bar.stepTo((long) (share * PERCENT)));
            bar.stepTo(PERCENT);
            return lines;
        }
    }
}
