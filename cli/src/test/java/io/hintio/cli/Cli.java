package io.hintio.cli;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** Runs the command for a test. Arguments are taken as their {@code toString}. */
final class Cli {
    private Cli() {}

    /** In this JVM, which is quick, but has the test's environment and does not capture the library's warnings. */
    static Child.Result run(Object... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
        int exitCode = Main.commandLine(words)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(words);
        return new Child.Result(exitCode, out.toString(), err.toString());
    }

    /** In a JVM of its own, as a user runs it. */
    static Child child(Object... args) {
        return ChildJvm.of(Main.class).args(args);
    }
}
