package io.hintio.cli;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;
import reactor.core.Exceptions;

/** Tells the user what went wrong, without a stack trace. */
final class ErrorReport implements IParameterExceptionHandler, IExecutionExceptionHandler {
    /** The exit status of a program that SIGPIPE has ended. Like such a program, the command then prints no message. */
    private static final int BROKEN_PIPE = 141;

    static String line(Throwable failure) {
        String message = failure instanceof HintIOException ? failure.getMessage() : failure.toString();
        return "hintio: " + printable(String.valueOf(message));
    }

    @Override
    public int handleExecutionException(Exception thrown, CommandLine command, ParseResult parsed) {
        Throwable failure = Exceptions.unwrap(thrown);
        if (InheritedDescriptor.readerLeft(failure)) {
            return BROKEN_PIPE;
        }
        command.getErr().println(line(failure));
        LoggerFactory.getLogger(Main.class).debug("the command failed", failure);
        return ExitCode.SOFTWARE;
    }

    @Override
    public int handleParseException(ParameterException failure, String[] args) {
        CommandLine command = failure.getCommandLine();
        List<String> near =
                failure instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        print(command.getErr(), failure.getMessage() + (near.isEmpty() ? "" : " (did you mean " + near.get(0) + "?)"));
        if (command.getSubcommands().isEmpty()) {
            command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        } else {
            command.usage(command.getErr());
        }
        return ExitCode.USAGE;
    }

    /** The text as one line that cannot act on a terminal, escaped as the library's own messages are. */
    static String printable(String text) {
        // The library's escaping is public only through an exception's message. Making one is too slow for each line of
        // a listing, so harmless text skips it.
        if (text.chars().allMatch(letter -> (letter >= ' ' && letter <= '~') || Character.isLetter(letter))) {
            return text;
        }
        return String.valueOf(new HintIOException(ErrorClass.ARG, text).getMessage());
    }

    private static void print(PrintWriter err, @Nullable String message) {
        err.println("hintio: " + printable(String.valueOf(message)));
    }
}
