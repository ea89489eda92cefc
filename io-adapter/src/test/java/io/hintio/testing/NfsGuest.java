package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the tests tagged {@link OnStorage#TAG} under User-Mode Linux, whose kernel is the NFS server and its clients.
 * The guest is slow, so one boot and one JVM serve every set of mount options.
 */
public final class NfsGuest {
    private static final String INSIDE = "nfs.inside";
    private static final List<String> PASSED_ON = List.of("long", "seed", "patience", "storage", "driver", "nfs.test");
    private static final Duration LIMIT = Duration.ofMinutes(Effort.of(25, 300));

    private NfsGuest() {}

    static boolean isInside() {
        return Boolean.getBoolean(INSIDE);
    }

    /**
     * Runs this module's tests, and gives each one's result as a test of this JVM.
     *
     * @param log where the guest notes each result as it comes
     */
    public static Stream<DynamicTest> run(Path scratch, Path log) throws IOException {
        requireMachine();
        Files.writeString(log, "");
        Child.Result guest = Child.of(command(scratch, log))
                .env("WITH_NFS_SECONDS", Long.toString(LIMIT.toSeconds()))
                .deadline(LIMIT.plusMinutes(1))
                .run();
        List<DynamicTest> results = Stream.of(Files.readString(log).split("\n(?!\t)"))
                .filter(entry -> !entry.isEmpty())
                .map(NfsGuest::replay)
                .toList();
        return Stream.concat(results.stream(), Stream.of(dynamicTest("the guest ran its tests to the end", () -> {
            guest.succeeded();
            assertThat(results).as("the tests that ran").isNotEmpty();
        })));
    }

    /** A skipped test fails too: the guest has all that this machine has. */
    private static DynamicTest replay(String entry) {
        String name = entry.lines().findFirst().orElseThrow().split(" ", 2)[1];
        return dynamicTest(name, () -> {
            if (!entry.startsWith("SUCCESSFUL ")) {
                throw new AssertionError(entry);
            }
        });
    }

    private static void requireMachine() {
        Machine.requireProgram("linux.uml");
        for (String program : List.of("rpc.nfsd", "rpcbind", "mount.nfs", "modprobe", "ip")) {
            Machine.require(
                    Stream.of("/usr/sbin", "/sbin").anyMatch(directory -> Files.exists(Path.of(directory, program))),
                    program + " for the NFS guest");
        }
    }

    private static List<String> command(Path scratch, Path log) {
        List<String> words = new ArrayList<>(
                List.of("bash", Resource.copy("with-nfs", scratch).toString()));
        String added = System.getProperty("nfs.options", "");
        Storage.wanted().filter(Storage::isNfs).forEach(storage -> {
            for (int client = 0; client < 2; client++) {
                String options = storage.options(client) + (added.isEmpty() ? "" : "," + added);
                words.addAll(List.of("-m", storage.mountName(client), options));
            }
        });
        ChildJvm jvm = ChildJvm.of(GuestTests.class)
                .launcher(words)
                .options("-ea", "-Xmx1g", "-XX:+UseSerialGC", "-Djava.io.tmpdir=/run", "-D" + INSIDE + "=true");
        PASSED_ON.stream()
                .filter(System.getProperties()::containsKey)
                .forEach(name -> jvm.options("-D" + name + "=" + System.getProperty(name)));
        return jvm.command(
                Stream.concat(Stream.of(log.toAbsolutePath()), testClasses()).toArray());
    }

    /** Found here, because the guest would take long to search the class path. */
    private static Stream<String> testClasses() {
        TestPlan plan = LauncherFactory.create().discover(GuestTests.request(List.of(selectPackage("io.hintio"))));
        return plan.getRoots().stream()
                .flatMap(engine -> plan.getChildren(engine).stream())
                .map(type -> ((ClassSource) type.getSource().orElseThrow()).getClassName())
                .sorted();
    }
}
