package io.hintio.testing;

import java.nio.file.Path;
import java.util.stream.Stream;

/** Sets and shows who may use a file through the system's own programs, since the JDK cannot. */
public final class Acls {
    private Acls() {}

    /** Runs a script in the directory, as root, and gives what it prints. */
    public static String shell(Path directory, String script) {
        Stream.of("setfacl", "setfattr", "setpriv").forEach(Machine::requireProgram);
        Machine.require(System.getProperty("user.name").equals("root"), "root, to give files away");
        return Child.of("bash", "-c", "set -e; umask 022\n" + script)
                .directory(directory)
                .run()
                .succeeded()
                .out();
    }

    /** The mode, the owner, the group, the ACLs and the user's attributes, on one line. */
    public static String describe(Path file) {
        return shell(file.getParent(), """
                name='NAME'; stat -c '%a %u:%g' "$name"; getfacl -csnE "$name"; getfattr -d "$name" | sed /^#/d
                """.replace("NAME", file.getFileName().toString()))
                .strip()
                .replaceAll("\\s+", " ");
    }
}
