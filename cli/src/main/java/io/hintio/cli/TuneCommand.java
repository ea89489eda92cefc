package io.hintio.cli;

import io.hintio.cli.tune.Tuner;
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
    private String directory;

    @Option(names = "--seconds", paramLabel = "N", description = "The time budget (default: ${DEFAULT-VALUE}).")
    private int seconds = 30;

    @Option(
            names = "--keep-open",
            paramLabel = "SECONDS",
            description = "Accept that readers in DIR miss other programs' changes for this long, so that"
                    + " hintio_keep_open may be put in force. Without it, that hint is only offered in a comment.")
    private int keepOpenSeconds;

    @Override
    public void run() {
        if (seconds < 1) {
            throw new ParameterException(spec.commandLine(), "--seconds must be at least 1, not " + seconds);
        }
        if (keepOpenSeconds < 0) {
            throw new ParameterException(spec.commandLine(), "--keep-open must be at least 0, not " + keepOpenSeconds);
        }
        tune(Duration.ofSeconds(seconds)).forEach(spec.commandLine().getOut()::println);
    }

    private List<String> tune(Duration budget) {
        Duration staleness = Duration.ofSeconds(keepOpenSeconds);
        if (!Progress.stderrIsTerminal()) {
            return Tuner.tune(directory, budget, staleness, share -> {}, Interruptible::closeAtExit);
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("tune")
                .setInitialMax(PERCENT)
                .setStyle(ProgressBarStyle.ASCII)
                .build()) {
            List<String> lines = Tuner.tune(
                    directory,
                    budget,
                    staleness,
                    share -> bar.stepTo((long) (share * PERCENT)),
                    Interruptible::closeAtExit);
            bar.stepTo(PERCENT);
            return lines;
        }
    }
}
