package io.hintio.cli;

import java.util.List;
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
        exitCodeList = {"0:success", "1:a failure or a finding", "2:wrong usage"})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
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
            CommandLine.HelpCommand.class);

    private Main() {}

    /** Runs one command and exits with its status. */
    public static void main(String[] args) {
        System.exit(commandLine(args).execute(args));
    }

    /** The parser for these arguments. With none, it knows every command. */
    public static CommandLine commandLine(String... args) {
        // A lambda that names a type of picocli would keep its largest class out of Java 17's class-data archive.
        CommandLine main = new CommandLine(new Main());
        for (Class<?> command : commandsFor(args)) {
            main.addSubcommand(command);
        }
        return main
                // A file's name may start with @.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionStrategy(new SpellingCheck())
                .setParameterExceptionHandler(new ErrorReport())
                .setExecutionExceptionHandler(new ErrorReport());
    }

    /** Only the command that is asked for, if there is one, since picocli loads every class that a command names. */
    private static List<Class<?>> commandsFor(String... args) {
        for (Class<?> command : COMMANDS) {
            Command declared = command.getAnnotation(Command.class);
            if (args.length > 0 && declared.name().equals(args[0]) && !declared.helpCommand()) {
                return List.of(command);
            }
        }
        return COMMANDS;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"hintio " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
