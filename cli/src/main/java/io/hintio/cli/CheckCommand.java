package io.hintio.cli;

import io.hintio.core.Settings;
import io.hintio.hints.HintFileCheck;
import io.hintio.hints.HintFileCheck.Finding;
import io.hintio.hints.HintFileCheck.Kind;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code hintio check}. */
@Command(
        name = "check",
        description =
                "List a hint file's bad lines and those that ROMIO reads differently, with what to write instead.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "HINTFILE", description = "The hint file.")
    private Path file;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        String name = ErrorReport.printable(file.toString());
        HintFileCheck check = HintFileCheck.of(file, Settings.fromEnvironment());
        for (Finding finding : check.findings()) {
            String start = name + ":" + finding.line() + ": " + Columns.word(finding.kind()) + ": ";
            finding.messages().forEach(message -> out.println(start + message));
            if (finding.kind() != Kind.NOTE) {
                out.println("    found: " + finding.text());
                finding.replacement().forEach(line -> out.println("    write: " + line));
            }
        }
        long faulty =
                check.findings().stream().filter(it -> it.kind() != Kind.NOTE).count();
        String lines = faulty == 1 ? "1 line needs" : faulty + " lines need";
        out.println(name + ": " + (check.isClean() ? "hintio and ROMIO read it alike" : lines + " a change"));
        return check.isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
