package io.hintio.cli;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.SettingValue;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code hintio config}. */
@Command(name = "config", description = "Show every HINTIO_* setting in force, with its help.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ConfigCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        try (HintIO io = HintIO.create()) {
            for (SettingValue setting : requireNonNull(io.settings().block())) {
                String byDefault = setting.defaultValue().isEmpty() ? "none" : setting.defaultValue();
                String origin = setting.origin().equals("default") ? "" : " Set by " + setting.origin() + ".";
                out.println("# " + setting.help());
                out.println(
                        "# " + setting.type() + ": " + setting.accepted() + ". Default: " + byDefault + "." + origin);
                out.println(setting.variable() + "=" + ErrorReport.printable(setting.value()));
                out.println();
            }
        }
        return ExitCode.OK;
    }
}
