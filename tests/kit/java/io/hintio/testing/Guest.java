package io.hintio.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A server whose clients exist only under User-Mode Linux, or in namespaces of their own. A JVM in there runs the tests
 * tagged {@link OnStorage#TAG}. Guests are slow, so one boot and one JVM serve every set of mount options.
 */
public enum Guest {
    NFS("with-nfs", "linux.uml", "modprobe", "rpc.nfsd", "rpcbind", "mount.nfs"),
    KERNEL_CEPHFS("with-kernel-cephfs", "linux.uml", "modprobe", "ceph", "ceph-mon", "ceph-osd", "ceph-mds"),
    SMB("with-smb", "linux.uml", "modprobe", "smbd"),
    GLUSTERFS("with-gluster", "glusterd", "glusterfs");

    private static final String INSIDE = "guest.inside";
    private static final List<String> PASSED_ON =
            List.of("full", "long", "seed", "patience", "storage", "driver", "guest.test");
    private static final Duration LIMIT = Duration.ofMinutes(Effort.of(25, 300));

    private final String script;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> programs;

    Guest(String script, String... programs) {
        this.script = script;
        this.programs = List.of(programs);
    }

    /** The guest that this JVM runs in. */
    static Optional<Guest> current() {
        return Optional.ofNullable(System.getProperty(INSIDE)).map(Guest::valueOf);
    }

    /**
     * Runs this module's tests, and gives each one's result as a test of this JVM.
     *
     * @param log where the guest notes each result as it comes
     */
    public Stream<DynamicTest> run(Path scratch, Path log) throws IOException {
        assumeTrue(storages().findAny().isPresent(), "-Dstorage leaves nothing for this guest");
        Files.writeString(log, "");
        Child.Result guest = Child.of(command(scratch, log))
                .env("GUEST_SECONDS", Long.toString(LIMIT.toSeconds()))
                .deadline(LIMIT.plusMinutes(1))
                .run();
        List<DynamicTest> results = Stream.of(Files.readString(log).split("\n(?!\t)"))
                .filter(entry -> !entry.isEmpty())
                .map(Guest::replay)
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

    /** The words that run a command in the guest. Skips the test if the machine cannot. */
    public List<String> launcher(Path scratch) {
        requireMachine();
        Stream.of("in-guest", "cephfs").forEach(helper -> Resource.copy(helper, scratch));
        return List.of("bash", Resource.copy(script, scratch).toString());
    }

    private void requireMachine() {
        Machine.requireFullRun();
        for (String program : Stream.concat(Stream.of("ip"), programs.stream()).toList()) {
            Machine.require(
                    Stream.of("/usr/sbin", "/sbin", "/usr/bin")
                            .anyMatch(directory -> Files.exists(Path.of(directory, program))),
                    program + " for " + script);
        }
        if (this == GLUSTERFS) {
            Machine.requireMounting();
            Machine.require(Files.isWritable(Path.of("/dev/fuse")), "access to /dev/fuse");
        }
    }

    private Stream<Storage> storages() {
        return Storage.wanted().filter(storage -> storage.guest().equals(Optional.of(this)));
    }

    private List<String> command(Path scratch, Path log) {
        List<String> words = new ArrayList<>(launcher(scratch));
        String added = System.getProperty("nfs.options", "");
        storages().filter(Storage::isNfs).forEach(storage -> {
            for (int client = 0; client < 2; client++) {
                String options = storage.options(client) + (added.isEmpty() ? "" : "," + added);
                words.addAll(List.of("-m", storage.mountName(client), options));
            }
        });
        ChildJvm jvm = ChildJvm.of(GuestTests.class)
                .launcher(words)
                .options("-ea", "-Xmx1g", "-XX:+UseSerialGC", "-Djava.io.tmpdir=/run", "-D" + INSIDE + "=" + name());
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
