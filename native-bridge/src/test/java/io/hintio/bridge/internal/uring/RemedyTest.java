package io.hintio.bridge.internal.uring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.ComponentInfo;
import io.hintio.core.Errno;
import io.hintio.core.Mode;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import io.netty.channel.uring.IoUring;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test gives a child JVM one real obstacle. The next driver must serve, and the remedy must fit the obstacle. */
@Slow
class RemedyTest {
    private static final String NATIVE_JARS = "netty-transport-native-io_uring";

    @TempDir
    Path directory;

    @BeforeEach
    void requireRing() {
        Machine.require(IoUring.isAvailable(), "io_uring");
    }

    @Test
    void anOldGlibcIsNamedWithTheVersionThatTheLibraryWants() throws IOException {
        String processor = System.getProperty("os.arch").equals("aarch64") ? "aarch_64" : "x86_64";
        String name = "META-INF/native/libnetty_transport_native_io_uring42_" + processor + ".so";
        Path library = directory.resolve(name);
        Files.createDirectories(library.getParent());
        try (InputStream real = ClassLoader.getSystemResourceAsStream(name)) {
            // To a library that asks for a glibc of the future, every glibc is old.
            String bytes = new String(real.readAllBytes(), ISO_8859_1);
            Files.writeString(library, bytes.replace("GLIBC_2.", "GLIBC_9."), ISO_8859_1);
        }

        List<String> lines = report(user().classPath(without(NATIVE_JARS) + File.pathSeparator + directory));

        assertThat(lines).hasSize(2).endsWith("posix serves");
        assertThat(lines.get(0)).matches("uring: .*GLIBC_(9[.\\d]+)' not found.* -> .*needs glibc \\1 or later.*");
    }

    @ParameterizedTest
    @ValueSource(strings = {NATIVE_JARS, "netty-transport-classes-io_uring"})
    void aMissingJarIsNamed(String jar) {
        List<String> lines = report(user().classPath(without(jar)));

        assertThat(lines).hasSize(2).endsWith("posix serves");
        assertThat(lines.get(0)).startsWith("uring: ").contains("-> add " + jar);
    }

    @Test
    void withoutJnaBothNativeDriversAskForIt() {
        assertThat(report(user().classPath(without("/jna-"))))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("uring: ").endsWith("-> add the jar net.java.dev.jna:jna"),
                        line -> assertThat(line).startsWith("posix: ").endsWith("-> add the jar net.java.dev.jna:jna"),
                        line -> assertThat(line).isEqualTo("nio serves"));
    }

    @ParameterizedTest(name = "{0} is {1}")
    @CsvSource({
        "java.io.tmpdir, noexec, is not mounted noexec, posix",
        "java.io.tmpdir, ro, can be written, posix",
        "jna.tmpdir, noexec, is not mounted noexec, nio",
        "jna.tmpdir, ro, can be written, nio"
    })
    void anUnfitTemporaryDirectoryIsBlamedWithThePropertyThatMovesIt(
            String property, String mountOption, String remedy, String next) throws IOException {
        Machine.requireMounting();
        Path unfit = Files.createDirectory(directory.resolve("unfit"));
        String mountThenRun = "mount -t tmpfs -o " + mountOption + " tmpfs \"$0\" && exec \"$@\"";

        List<String> lines = report(user().launcher("unshare", "--mount", "sh", "-c", mountThenRun, unfit.toString())
                .options("-Djna.tmpdir=" + directory, "-D" + property + "=" + unfit));

        assertThat(lines).endsWith(next + " serves");
        assertThat(lines.subList(0, lines.size() - 1))
                .isNotEmpty()
                .allSatisfy(line ->
                        assertThat(line).contains("-D" + property + "=DIR").endsWith(remedy));
    }

    @Test
    void aPropertyThatTurnsNativeTransportsOffIsNamed() {
        assertThat(report(user().options("-Dio.netty.transport.noNative=true")).get(0))
                .contains("-Dio.netty.transport.noNative")
                .endsWith("-> start Java without that property");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"EPERM, seccomp", "EACCES, SELinux", "ENOSYS, Linux 5.14", "ENOMEM, ulimit -l", "EMFILE, ulimit -n"})
    void eachRefusalByTheKernelHasItsOwnRemedy(String errno, String remedy) {
        Machine.requireStrace();
        String inject = "--inject=io_uring_setup:error=" + errno;

        List<String> lines = report(
                user().launcher("strace", "-f", "--seccomp-bpf", "-o", "/dev/null", "--trace=io_uring_setup", inject));

        assertThat(lines).hasSize(2).endsWith("posix serves");
        assertThat(lines.get(0).split(" -> ")[1]).contains(remedy).doesNotContain("sysctl", "tmpdir");
    }

    /** The sysctl is the whole machine's, so no test may set it. */
    @Test
    void theSysctlIsBlamedOnlyIfItIsSet() {
        assertThat(RingRefusal.remedy(Errno.EPERM, "2")).isEqualTo("set the sysctl kernel.io_uring_disabled=0");
        assertThat(RingRefusal.remedy(Errno.EPERM, "1")).contains("kernel.io_uring_group");
    }

    private static ChildJvm user() {
        return ChildJvm.of(User.class);
    }

    private List<String> report(ChildJvm user) {
        return user.args(directory.resolve("data"))
                .run()
                .succeeded()
                .out()
                .lines()
                .toList();
    }

    private static String without(String jar) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains(jar))
                .collect(Collectors.joining(File.pathSeparator));
    }

    static final class User {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                for (ComponentInfo it : io.components().block()) {
                    if (List.of("uring", "posix").contains(it.name()) && it.state() != ComponentInfo.State.AVAILABLE) {
                        System.out.println(it.name() + ": " + it.reason() + " -> " + it.remedy());
                    }
                }
                String driver = io.withFile(
                                args[0],
                                Mode.WRITE.and(Mode.CREATE),
                                file -> file.write(0, ByteBuffer.allocate(1))
                                        .thenReturn(file.hints().driver()))
                        .block();
                System.out.println(driver + " serves");
            }
        }
    }
}
