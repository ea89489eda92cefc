package io.hintio.bridge.internal.cephfs;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** What the library does to the JVM that holds it. Each test has a JVM of its own. */
class CephFsProcessTest {
    private static final byte[] BYTES = Fixtures.randomBytes(100_000, 1);

    @Test
    void oneConnectionComesAtFirstUseAndGoesAtCloseAndSignalsAreLeftAlone() {
        Path mounted = CephFs.directory().truth();

        Child.Result result = ChildJvm.of(Lifetime.class)
                .options("-Xcheck:jni")
                .args(CephFs.withoutMount(mounted))
                .env("CEPH_CONF", CephFs.sharedConfiguration())
                .run()
                .succeeded();

        assertThat(result.out()).doesNotContainIgnoringCase("handler modified").contains("done");
        assertThat(result.err()).isEmpty();
        assertThat(mounted.toFile().list()).hasSize(20);
    }

    @Test
    void withoutTheLibraryTheDriverNamesThePackageAndOtherPathsWork(@TempDir Path directory) throws Exception {
        Machine.requireMounting();
        String hide = "mount --bind /dev/null \"$0\" && exec \"$@\"";

        Child.Result result = ChildJvm.of(Tries.class)
                .launcher("unshare", "--mount", "sh", "-c", hide, libraryFile())
                .args(directory.resolve("a"))
                .run()
                .succeeded();

        assertThat(result.out().lines())
                .satisfiesExactly(
                        listed -> assertThat(listed).contains("UNAVAILABLE", "libcephfs.so.2", "package libcephfs2"),
                        used -> assertThat(used).contains("stat cephfs:/a", "package libcephfs2"));
        assertThat(directory.resolve("a")).hasBinaryContent(BYTES);
    }

    /** The child has no network and an empty {@code /etc/ceph}, so it can reach no cluster of this machine's. */
    @Test
    void withNoConfigurationAtAllTheErrorSaysWhatToSet(@TempDir Path home) throws IOException {
        Machine.requireMounting();
        libraryFile();
        String hide = "{ [ ! -d /etc/ceph ] || mount -t tmpfs none /etc/ceph; } && exec \"$@\"";

        Child.Result result = ChildJvm.of(Tries.class)
                .launcher("unshare", "--mount", "--net", "sh", "-c", hide, "sh")
                .args(home.resolve("a"))
                .env("HOME", home.toString())
                .directory(home)
                .run()
                .succeeded();

        assertThat(result.out()).contains("AVAILABLE", "there is no Ceph configuration: set CEPH_CONF");
    }

    /** If the newer library could not be loaded, JNA would take this machine's, and the run would prove nothing. */
    @Test
    @EnabledIfSystemProperty(named = "libcephfs", matches = ".+")
    void aRunForANewerLibraryHasLoadedThatLibrary() throws IOException {
        assertThat(Path.of(libraryFile())).startsWith(Path.of(System.getProperty("libcephfs")));
    }

    private static String libraryFile() throws IOException {
        try (HintIO io = HintIO.builder().settings(Fixtures.settings()).build()) {
            Machine.require(driver(io).state() == ComponentInfo.State.AVAILABLE, "libcephfs2");
        }
        String mapping = mappings().findFirst().orElseThrow();
        return mapping.substring(mapping.indexOf('/'));
    }

    private static Stream<String> mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.contains("libcephfs.so"));
    }

    private static ComponentInfo driver(HintIO io) {
        return io.components().block().stream()
                .filter(it ->
                        it.kind() == ComponentInfo.Kind.DRIVER && it.name().equals("cephfs"))
                .findFirst()
                .orElseThrow();
    }

    private static void write(HintIO io, String name) {
        io.withFile(name, WRITE.and(CREATE), file -> file.write(0, ByteBuffer.wrap(BYTES)))
                .block();
    }

    static final class Tries {
        public static void main(String[] arguments) {
            try (HintIO io = HintIO.create()) {
                System.out.println(driver(io).state() + " " + driver(io).reason() + " "
                        + driver(io).remedy());
                System.out.println(Fixtures.failureOf(io.stat("cephfs:/a")).getMessage());
                write(io, arguments[0]);
            }
        }
    }

    static final class Lifetime {
        public static void main(String[] arguments) throws IOException {
            List<Long> handlers;
            try (HintIO io = HintIO.create()) {
                io.stat("/").block();
                assertThat(mappings()).as("the library before its first use").isEmpty();
                handlers = signalHandlers();

                Flux.range(0, 20)
                        .flatMap(i -> io.withFile(arguments[0] + "/" + i, WRITE.and(CREATE), file -> file.size()))
                        .blockLast();

                assertThat(threads()).containsOnlyOnce("msgr-worker-0");
                assertThat(signalHandlers()).isEqualTo(handlers);
            }
            Eventually.until(
                    "the library's threads have ended",
                    () -> threads().stream()
                            .noneMatch(name ->
                                    name.matches("msgr-.*|ms_.*|safe_timer|fn_.*|flusher|log|service|io_context.*")));
            assertThat(signalHandlers()).isEqualTo(handlers);
            System.out.println("done");
        }

        /** The address that each signal goes to, or the number that says that it is ignored or left to the kernel. */
        private static List<Long> signalHandlers() {
            return IntStream.rangeClosed(1, 31)
                    .mapToObj(signal -> {
                        long[] action = new long[32];
                        NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                                .getFunction("sigaction")
                                .invokeInt(new Object[] {signal, null, action});
                        return action[0];
                    })
                    .toList();
        }

        private static List<String> threads() {
            return Stream.of(new File("/proc/self/task").listFiles())
                    .map(task -> {
                        try {
                            return Files.readString(task.toPath().resolve("comm"))
                                    .strip();
                        } catch (IOException ended) {
                            return "";
                        }
                    })
                    .toList();
        }
    }
}
