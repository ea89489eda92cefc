package io.hintio.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.cli.Main;
import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import io.netty.channel.uring.IoUring;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The unpacked tarball, on a node that has a JVM, Bash and little else. */
@Slow
class TarballIT {
    private static final Path TARBALL = Path.of(System.getProperty("tarball"));
    private static final String JAVA_HOME = System.getProperty("java.home");

    @TempDir
    static Path node;

    private static Path home;

    @TempDir
    Path directory;

    @BeforeAll
    static void unpack() throws IOException {
        Machine.requireLinux();
        home = Files.createDirectory(node.resolve("opt dir"));
        Child.of("tar", "-xzf", TARBALL.toString(), "--strip-components=1")
                .directory(home)
                .run()
                .succeeded();
        bash(node, """
                mkdir bin
                cp "$(command -v bash)" "$(command -v readlink)" bin
                ln -s "$home/bin/hintio" bin
                """);
    }

    @Test
    void itCopiesAFileWithOnlyAJreFromAReadOnlyDirectoryAndANoexecTmp() throws IOException {
        Machine.requireMounting();
        Machine.require(IoUring.isAvailable(), "io_uring");
        Files.writeString(directory.resolve("node.sh"), """
                mount --bind -o ro "$home" "$home"
                mkdir tmp && mount -t tmpfs -o noexec tmpfs tmp
                jre=--limit-modules=java.se,jdk.unsupported,jdk.net
                run() {
                    env -i PATH="$node/bin" JAVA_HOME="$JAVA_HOME" JAVA_OPTS="$jre -Djava.io.tmpdir=tmp -Duser.home=tmp" hintio "$@"
                }
                run copy "$home/lib/hintio.jar" twin
                run hints twin
                """);

        Child.Result result = bash(directory, "unshare --mount bash -e node.sh");

        assertThat(directory.resolve("twin")).hasSameBinaryContentAs(home.resolve("lib/hintio.jar"));
        assertThat(result.out()).containsPattern("driver\\W+uring");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aClassArchiveIsUsedOnceMadeAndIgnoredInSilenceOnceStale() {
        String loaded = bash(directory, """
                        cp -a "$home" copy
                        copy/libexec/archive-classes >/dev/null
                        JAVA_OPTS=-Xlog:class+load copy/bin/hintio drivers | grep -E 'io.hintio.HintIO |picocli.CommandLine '
                        """).out();
        Child.Result stale = bash(directory, "touch copy/lib/hintio.jar; copy/bin/hintio --version");

        assertThat(loaded.lines()).hasSize(2).allMatch(line -> line.contains("shared objects file"));
        assertThat(stale.out() + stale.err()).matches("hintio \\d[^\n]*\n");
    }

    @Test
    void theExampleRunsOnTheCommandsJarAndOnTheStandaloneJars() throws IOException {
        Files.write(directory.resolve("data"), new byte[12_345]);

        Child.Result result = bash(directory, """
                "$JAVA_HOME/bin/javac" -cp "$home/lib/standalone/*" -d . "$home/share/doc/hintio/examples/CountBytes.java"
                for jars in "$home/lib/hintio.jar" "$home/lib/standalone/*"; do
                    "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED -cp ".:$jars" examples.CountBytes data
                done
                """);

        assertThat(result).isEqualTo(new Child.Result(0, "12345 bytes\n12345 bytes\n", ""));
    }

    @Test
    void itHasTheHadoopBundleAndEveryUserMayReadAll() {
        assertThat(home.resolve("lib/hadoop")).isDirectoryContaining("glob:**/hintio-hadoop-*-bundle.jar");
        assertThat(bash(directory, "tar -tvzf '" + TARBALL + "'").out().lines())
                .allMatch(entry -> entry.matches("(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) .*"));
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        String offered = bash(directory, """
                        set +e
                        source "$home/share/bash-completion/completions/hintio"
                        offer() {
                            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
                            "$(complete -p hintio | sed -E 's/.*-F ([^ ]+).*/\\1/')"
                            echo "${COMPREPLY[*]}"
                        }
                        offer hintio dri
                        offer hintio copy --rec
                        offer hintio bench int
                        """).out();

        assertThat(offered.lines()).containsExactly("drivers", "--recursive", "interleaved");
    }

    @Test
    void manFindsAPageWithEveryCommandAndOption() {
        Machine.requireProgram("man");

        Child.Result page = bash(directory, "PATH=$home/bin:$PATH MANWIDTH=200 LC_ALL=C man --warnings hintio");

        assertThat(page.err()).isEmpty();
        assertThat(page.out())
                .contains("--recursive")
                .contains(words(Main.commandLine()).toList())
                .doesNotContain("${", "%n", "@COMMANDS@");
    }

    private static Stream<String> words(CommandLine command) {
        return Stream.concat(
                Stream.concat(
                        Stream.of(command.getCommandSpec().qualifiedName()),
                        command.getCommandSpec().options().stream()
                                .filter(option -> !option.hidden())
                                .map(option -> option.longestName())),
                command.getSubcommands().values().stream().flatMap(TarballIT::words));
    }

    private static Child.Result bash(Path directory, String script) {
        return Child.of(List.of("bash", "-ec", script))
                .directory(directory)
                .env("node", node.toString())
                .env("home", home.toString())
                .env("JAVA_HOME", JAVA_HOME)
                .env("JAVA_OPTS", "")
                .run()
                .succeeded();
    }
}
