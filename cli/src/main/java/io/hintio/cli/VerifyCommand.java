package io.hintio.cli;

import io.hintio.core.Settings;
import io.hintio.group.Group;
import io.hintio.verify.Verification;
import io.hintio.verify.Verification.Finding;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hintio verify}. */
@Command(
        name = "verify",
        description = {
            "Try what the shared storage of DIR can be trusted with, and compare that with what hintio assumes.",
            "Start it on two or more hosts, under mpiexec or srun, or with HINTIO_RENDEZVOUS. It exits with 1 if hintio"
                    + " trusts something that failed."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class VerifyCommand implements Callable<Integer> {
    private static final int MAX_SECONDS = 86_400;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "A directory that the hosts share. The trials make their own in it.")
    private Path directory;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to try each property (default: 5).")
    private double seconds = 5;

    @Override
    public Integer call() {
        if (!(seconds >= 0 && seconds <= MAX_SECONDS)) {
            throw new ParameterException(spec.commandLine(), "--seconds is from 0 to " + MAX_SECONDS);
        }
        Duration time = Duration.ofMillis(Math.round(seconds * 1000));
        try (Group world = Group.world()) {
            List<Finding> findings =
                    Interruptible.call(() -> Verification.run(world, directory, time, Settings.fromEnvironment()));
            if (world.rank() == 0) {
                print(findings, spec.commandLine().getOut());
            }
            return findings.stream().anyMatch(Finding::isFault) ? ExitCode.SOFTWARE : ExitCode.OK;
        }
    }

    private static void print(List<Finding> findings, PrintWriter out) {
        Columns table = new Columns("PROPERTY", "TRUSTED", "TRIAL", "NOTE");
        for (Finding finding : findings) {
            table.add(
                    finding.property(),
                    finding.trusted() ? "yes" : "no",
                    Columns.word(finding.outcome()),
                    ErrorReport.printable(finding.detail()));
        }
        table.print(out);
        List<String> faults = findings.stream()
                .filter(Finding::isFault)
                .map(Finding::property)
                .toList();
        out.println();
        out.println(
                faults.isEmpty()
                        ? "hintio trusts nothing that failed"
                        : "hintio trusts what failed: " + String.join(", ", faults));
    }
}
