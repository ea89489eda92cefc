package io.hintio.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point. A subcommand prints to its command line's writers, and throws to fail with one line. */
@Command(
        name = "hintio",
        description = "Non-blocking file I/O, tuned by ROMIO hint files.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:success", "1:a failure or a finding", "2:wrong usage"},
        subcommands = {
            CopyCommand.class,
            ListCommand.class,
            HintsCommand.class,
            CheckCommand.class,
            TuneCommand.class,
            VerifyCommand.class,
            DriversCommand.class,
            ConfigCommand.class,
            DevicesCommand.class,
            BenchCommand.class,
            CommandLine.HelpCommand.class,
        })
public final class Main {
    private Main() {}

    /** Runs one command and exits with its status. */
    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                // A file's name may start with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(ErrorReport::wrongUsage)
                .setExecutionExceptionHandler(ErrorReport::failure);
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"hintio " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
