package io.hintio.dist;

import io.hintio.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man page and the completion script. */
public final class CommandHelp {
    private CommandHelp() {}

    /** Takes the man page's template, the version, and the {@code share} directory to fill. */
    public static void main(String[] arguments) throws IOException {
        CommandLine hintio = Main.commandLine();
        Path share = Path.of(arguments[2]);
        String page = Files.readString(Path.of(arguments[0]))
                .replace("@VERSION@", arguments[1])
                .replace("@COMMANDS@\n", ManSections.of(hintio));
        write(share.resolve("man/man1/hintio.1"), page);
        write(share.resolve("bash-completion/completions/hintio"), AutoComplete.bash("hintio", hintio));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
