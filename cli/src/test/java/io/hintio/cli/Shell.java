package io.hintio.cli;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Runs Bash for a test, for redirections and for names that Java cannot make. {@code hintio} runs the command. */
final class Shell {
    private Shell() {}

    static Child.Result run(Path directory, String script) {
        return run(List.of(), directory, script);
    }

    /** The same under a launcher, such as a guest's. */
    static Child.Result run(List<String> launcher, Path directory, String script) {
        Machine.requireLinux();
        String command = ChildJvm.of(Main.class).command().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        List<String> words = new ArrayList<>(launcher);
        words.addAll(List.of("bash", "-c", "hintio() { $WRAPPER " + command + " \"$@\"; }; set -e\n" + script));
        return Child.of(words).directory(directory).run();
    }

    /** Makes {@code hintio} obey permissions as any user must, also if the tests run as root. */
    static String withoutPrivileges() {
        Machine.requireProgram("setpriv");
        return "[ $UID != 0 ] || WRAPPER='setpriv --bounding-set=-all --inh-caps=-all'\n";
    }

    /** The kind, permissions, time, name and link target of everything in a tree, and each file's checksum. */
    static String describe(Path tree) {
        return run(tree, "{ find . -printf '%y %m %.16T@ %p %l\\n'; find . -type f -exec cksum {} +; } | sort | cat -v")
                .succeeded()
                .out();
    }
}
