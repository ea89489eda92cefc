package io.hintio.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The command line of a main class on the tests' class path, as in
 * {@code ChildJvm.of(Rank.class).launcher(Machine.requireMpich(4)).args(file).env("A", "b").run()}.
 */
public final class ChildJvm {
    /** The {@code java} that runs the tests. */
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final String mainClass;
    // A short-lived JVM gains nothing from C2, and a killed one would leave its performance counters in /tmp.
    private final List<String> options = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    private List<String> launcher = List.of();
    private String classPath = System.getProperty("java.class.path");

    private ChildJvm(String mainClass) {
        this.mainClass = mainClass;
        // Since Java 24 the JVM itself warns of any native code, which would look like output of hintio's.
        if (Runtime.version().feature() >= 24) {
            options.add("--enable-native-access=ALL-UNNAMED");
        }
    }

    public static ChildJvm of(Class<?> mainClass) {
        return of(mainClass.getName());
    }

    public static ChildJvm of(String mainClass) {
        return new ChildJvm(mainClass);
    }

    /** The words before {@code java}, such as those of {@code mpiexec} or {@code strace}. */
    public ChildJvm launcher(List<String> words) {
        launcher = words;
        return this;
    }

    public ChildJvm launcher(String... words) {
        return launcher(List.of(words));
    }

    public ChildJvm options(String... jvmOptions) {
        options.addAll(List.of(jvmOptions));
        return this;
    }

    /** Replaces the tests' class path. */
    public ChildJvm classPath(String classPath) {
        this.classPath = classPath;
        return this;
    }

    /** The program with these arguments, each taken as its {@code toString}. */
    public Child args(Object... arguments) {
        return Child.of(command(arguments));
    }

    /** The whole command line, for a launcher that takes several programs. */
    public List<String> command(Object... arguments) {
        List<String> words = new ArrayList<>(launcher);
        words.add(JAVA);
        words.addAll(options);
        words.addAll(List.of("-cp", classPath, mainClass));
        Stream.of(arguments).map(Object::toString).forEach(words::add);
        return words;
    }
}
