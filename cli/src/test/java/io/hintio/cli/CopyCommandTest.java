package io.hintio.cli;

import static io.hintio.testing.Fixtures.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CopyCommandTest {
    private static final byte[] CONTENT = randomBytes(3_000_001, 1);

    @TempDir
    Path directory;

    private Path source;
    private Path target;

    @BeforeEach
    void makeSource() throws IOException {
        source = Files.write(directory.resolve("source"), CONTENT);
        target = Files.createDirectory(directory.resolve("out")).resolve("target");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3_000_001})
    void replacesTheTargetSilently(int length) throws IOException {
        Files.write(source, randomBytes(length, 2));
        Files.writeString(target, "old");
        assertThat(Cli.run("copy", source, target, "--hint", "ind_rd_buffer_size=64k"))
                .isEqualTo(new Child.Result(0, "", ""));
        assertThat(target).hasSameBinaryContentAs(source);
        assertThat(target.getParent().toFile().list()).containsExactly("target");
    }

    @Test
    void aSmallCopyLoadsNoClassOfReactorNettyOrVertx() throws IOException {
        Path log = directory.resolve("classes.log");
        Files.write(source, randomBytes(200_000, 2));

        ChildJvm.of(Main.class)
                .options("-Xlog:class+load:file=" + log + ":none")
                .args("copy", source, target)
                .run()
                .succeeded();

        assertThat(target).hasSameBinaryContentAs(source);
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.startsWith(BlockingFile.class.getName() + " "))
                .filteredOn(line -> line.matches("(reactor|io\\.netty|io\\.vertx)\\..*"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"C, m\\xc3\\xbcller", "C.UTF-8, m\\xfcller"})
    void aNameThatTheLocaleCannotSpellIsRefusedWithTheCause(String locale, String name) {
        String script = "mkdir o; LC_ALL=%s hintio copy source o/$'%s' || ls o".formatted(locale, name);

        Child.Result result = Shell.run(directory, script);

        assertThat(result.err()).contains("the locale cannot spell this name");
        assertThat(result.out()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"C, caf\\xc3\\xa9", "C.UTF-8, caf\\xe9"})
    void aWorkingDirectoryThatTheLocaleCannotSpellLeadsNoCopyElsewhere(String locale, String name) {
        String script = """
                top=$PWD; mkdir -p tree o/$'%2$s'; cd o/*; export LC_ALL=%1$s
                hintio copy -r "$top/tree" out || hintio copy "$top/source" "$top/copied" >&2
                find .. -mindepth 1 | wc -l
                """.formatted(locale, name);

        Child.Result result = Shell.run(directory, script).succeeded();

        assertThat(result.err()).contains("the locale cannot spell the working directory");
        assertThat(result.out()).isEqualToIgnoringNewLines("1");
    }

    @Test
    void aLongStreamKeepsItsOrderThroughPipes() {
        Shell.run(directory, """
                        cat source | hintio copy /dev/stdin piped --hint ind_rd_buffer_size=10000; cmp source piped
                        hintio copy source /dev/stdout --hint ind_rd_buffer_size=10000 | cmp source
                        cat source | hintio copy /dev/stdin /dev/stdout | cmp source
                        """).succeeded();
    }

    @Test
    void refusesToCopyAFileOntoItselfByAnyName() throws IOException {
        Path symbolic = Files.createSymbolicLink(directory.resolve("symbolic"), source);
        Path hard = Files.createLink(directory.resolve("hard"), source);
        for (Object name : new Object[] {source, symbolic, hard, "ufs:" + source, directory + "/out/../source"}) {
            assertThat(Cli.run("copy", source, name))
                    .isEqualTo(new Child.Result(1, "", "hintio: " + source + " and " + name + " are the same file\n"));
        }
    }

    @Test
    void aBadSourceOrTargetIsOneLineThatNamesIt() {
        assertThat(Cli.run("copy", directory.resolve("no\nfile"), target))
                .isEqualTo(new Child.Result(
                        1, "", "hintio: open " + directory + "/no\\nfile: No such file or directory (ENOENT)\n"));
        assertThat(Cli.run("copy", directory, target).err()).contains(directory + ": Is a directory", "--recursive");
        assertThat(Cli.run("copy", source, directory).err()).contains(directory + ": Is a directory", "a slash");
        assertThat(target.getParent()).isEmptyDirectory();
    }

    @Test
    void aFullDiskLeavesTheTargetAsItWas() throws IOException {
        try (Tmpfs small = Tmpfs.mount(directory, 1 << 20)) {
            Path old = Files.writeString(small.resolve("target"), "old");
            Child.Result result = Cli.run("copy", source, old);
            assertThat(result.exitCode()).isOne();
            assertThat(result.err()).hasLineCount(1).contains(old.toString(), "No space left on device");
            assertThat(old).hasContent("old");
            assertThat(small.path().toFile().list()).containsExactly("target");
        }
    }

    @Test
    void anUnreadableSourceLeavesTheTargetAsItWas() throws IOException {
        Files.writeString(target, "old");
        try (SlowFs slow = SlowFs.mount(directory, Duration.ZERO)) {
            Files.write(slow.backing().resolve("fail-read"), CONTENT);
            assertThat(Cli.run("copy", slow.resolve("fail-read"), target).err()).contains("fail-read", "EIO");
        }
        assertThat(target).hasContent("old");
        assertThat(target.getParent().toFile().list()).containsExactly("target");
    }

    @Test
    void aSignalLeavesTheTargetAsItWas() throws IOException {
        Files.writeString(target, "old");
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(100))) {
            Files.write(slow.backing().resolve("source"), CONTENT);
            Child copy = Cli.child("copy", slow.resolve("source"), target, "--hint", "ind_rd_buffer_size=512");
            try (Child.Running running = copy.start()) {
                Eventually.until(
                        "the copy has begun", () -> target.getParent().toFile().list().length == 3);
                assertThat(running.terminate()).isEqualTo(new Child.Result(143, "", ""));
            }
        }
        assertThat(target).hasContent("old");
        assertThat(target.getParent().toFile().list()).containsExactly("target");
    }

    @Test
    void aTerminalGetsAProgressBar() {
        Machine.requireLinux();
        Machine.requireProgram("script");
        String command = ChildJvm.of(Main.class).command("copy", source, target).stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        Child.Result result = Child.of("script", "--quiet", "--return", "--command", command, "/dev/null")
                .run()
                .succeeded();
        assertThat(result.out()).contains("copy 100%", "3000001/3000001");
    }

    @Test
    void wrongUsageExitsWithTwo() {
        assertThat(Cli.run("copy", source))
                .isEqualTo(new Child.Result(
                        2, "", "hintio: Missing required parameter: 'DST'\nTry 'hintio copy --help'.\n"));
        Child.Result badHint = Cli.run("copy", source, target, "--hint", "cb_nodes");
        assertThat(badHint.exitCode()).isEqualTo(2);
        assertThat(badHint.err()).contains("expected KEY=VALUE, not 'cb_nodes'");
        assertThat(Cli.run("cpy").err()).contains("did you mean copy?");
        assertThat(Cli.run().exitCode()).isEqualTo(2);
        assertThat(Cli.run("copy", "--help").succeeded().out()).contains("SRC", "DST", "--hint");
    }
}
