package io.hintio.cli;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionStrategy;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;

/**
 * Runs a command only if its arguments are as they were typed. The JVM puts U+FFFD for the bytes that it cannot decode,
 * so such an argument would name another file.
 */
final class SpellingCheck implements IExecutionStrategy {
    @Override
    public int execute(ParseResult parsed) {
        for (String argument : parsed.originalArgs()) {
            if (argument.indexOf('\uFFFD') >= 0) {
                List<CommandLine> commands = parsed.asCommandLineList();
                throw new ParameterException(
                        commands.get(commands.size() - 1),
                        argument + ": the locale cannot spell this name; set LC_ALL to one that can");
            }
        }
        return new RunLast().execute(parsed);
    }
}
