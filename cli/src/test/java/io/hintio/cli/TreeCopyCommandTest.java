package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Guest;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TreeCopyCommandTest {
    @TempDir
    Path directory;

    private Path source;
    private Path target;

    @BeforeEach
    void makeSource() {
        source = directory.resolve("src");
        target = directory.resolve("dst");
        shell("""
                mkdir -p src/sub/deep src/empty outside; echo precious > outside/file
                echo one > src/a; echo two > src/sub/b; head -c 700000 /dev/urandom > src/sub/deep/large
                ln -s ../outside src/out; ln -s nowhere src/dangling; ln src/a src/hard
                chmod 666 src/a; chmod 4750 src/sub/b; chmod 1777 src/empty; chmod 750 src
                find src -exec touch -h -d '2020-01-02 03:04:05.123456' {} +
                """);
    }

    private String shell(String script) {
        return Shell.run(directory, script).succeeded().out();
    }

    private Child.Result copy() {
        return Cli.run("copy", "--recursive", source, target);
    }

    private void assertCopied() {
        assertThat(Shell.describe(target)).isEqualTo(Shell.describe(source));
    }

    @Test
    void aProcessOnItsOwnLoadsNoEventLoop() throws IOException {
        Path log = directory.resolve("classes");

        ChildJvm.of(Main.class)
                .options("-Xlog:class+load:file=" + log + ":none")
                .args("copy", "--recursive", source, target)
                .run()
                .succeeded();

        assertCopied();
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.startsWith("io.hintio.cli.copy.TreeCopy "))
                .noneMatch(line -> line.matches("(reactor|io\\.netty|io\\.vertx)\\..*"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s/.", "%s/./", "ufs:%s", "nfs:%s/./"})
    void keepsContentsLinksPermissionsAndTimes(String form) {
        Child.Result result =
                Cli.run("copy", "--recursive", form.replace("%s", "" + source), form.replace("%s", "" + target));
        assertThat(result.succeeded().out())
                .matches("copied 3 files \\(683.6 KiB\\), 3 links and 4 directories in .* s; 0 up to date, 0 failed\n");
        assertCopied();
    }

    @Test
    void aSecondRunCopiesOnlyWhatDiffersAndRemovesNothing() {
        copy().succeeded();
        shell("""
                echo TWO > src/sub/b; chmod 600 src/sub/deep/large; ln -sfn elsewhere src/dangling
                echo longer > dst/hard; touch -r src/hard dst/hard; echo extra > dst/extra
                """);
        assertThat(copy().succeeded().out()).contains("2 files (8 bytes)", "2 links and 0 directories", "2 up to date");
        shell("rm dst/extra; touch -r src dst");
        assertCopied();
    }

    @Test
    void aChangeWithinOneSecondIsCopied() {
        shell("touch -d @1600000000 src/sub/b");
        copy().succeeded();
        shell("echo TWO > src/sub/b; touch -d @1600000000.5 src/sub/b");
        copy().succeeded();
        assertThat(target.resolve("sub/b")).hasContent("TWO");
    }

    @Test
    void whatAnotherHostHasJustWrittenIsCopiedAlthoughTheClientRemembersTheOldFiles() throws IOException {
        List<String> guest = new ArrayList<>(Guest.NFS.launcher(directory));
        guest.addAll(List.of("-m", "a", "vers=4.2,actimeo=3600", "-m", "b", "vers=4.2"));

        Child.Result result = Shell.run(guest, directory, """
                cd /run/nfs; mkdir b/src b/old; echo old | tee b/src/{changed,kept} >/dev/null; cp -a b/src/. b/old
                remember() { ls -l a/src a/old >/dev/null; }
                remember; echo changed > b/src/changed; echo spoilt > b/old/kept
                hintio copy -r a/src a/old >/dev/null; cat /run/export/old/*
                remember; echo again >> b/src/changed
                hintio copy -r a/src a/new >/dev/null; cat /run/export/new/*
                """);

        assertThat(result.succeeded().out().lines()).containsExactly("changed", "old", "changed", "again", "old");
    }

    @Test
    void refusesTreesThatHoldEachOther() {
        shell("ln -s src/sub alias");
        String before = Shell.describe(source);
        for (String inside : List.of("src", "src/new/deeper", "alias", "alias/new", "alias/..", "outside/../src/x")) {
            Child.Result result = Cli.run("copy", "-r", source, directory + "/" + inside);
            assertThat(result.exitCode()).as(inside).isOne();
            assertThat(result.err()).as(inside).contains("into itself");
        }
        assertThat(Cli.run("copy", "-r", source, directory + "/missing/../src/x")
                        .err())
                .contains("ENOENT");
        assertThat(Cli.run("copy", "-r", source.resolve("sub/deep"), source).err())
                .contains("which holds it");
        assertThat(Shell.describe(source)).isEqualTo(before);
    }

    @Test
    void theTwoNamesMayBeLinks() {
        shell("mkdir dst; ln -s src from; ln -s dst to");
        Cli.run("copy", "-r", directory.resolve("from"), directory.resolve("to"))
                .succeeded();
        assertCopied();
    }

    @Test
    void replacesOtherKindsAndNeverWritesThroughALink() {
        shell("""
                mkdir -p dst/hard; ln -s ../outside/file dst/a; ln -s ../outside dst/sub
                echo file > dst/empty; mkfifo dst/out
                """);
        String before = Shell.describe(directory.resolve("outside"));
        copy().succeeded();
        assertCopied();
        assertThat(Shell.describe(directory.resolve("outside"))).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({"posix, dst/sub/deep", "nio, dst/sub", "posix, dst"})
    void aDirectoryOfTheTargetThatBecomesALinkIsNotFollowed(String driver, String swapped) throws IOException {
        Path outside = directory.resolve("outside");
        Path deep = target.resolve("sub/deep");
        Files.createDirectories(outside.resolve(directory.resolve(swapped).relativize(deep)));
        String before = Shell.describe(outside);
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(100))) {
            Shell.run(slow.backing(), "mkdir -p sub/deep/more; cd sub/deep; ln -s x link; seq 30 | split -l1")
                    .succeeded();
            try (Child.Running running = Cli.child("copy", "-r", slow.path(), target)
                    .env("HINTIO_DRIVERS", driver)
                    .start()) {
                Eventually.until(
                        "the copy has begun",
                        () -> Files.exists(deep) && deep.toFile().list().length > 0);
                swapForLink(directory.resolve(swapped), outside);
                assertThat(running.await().err()).doesNotContain("/proc/");
            }
        }
        assertThat(Shell.describe(outside)).isEqualTo(before);
    }

    @Test
    void aDirectoryOfTheSourceThatBecomesALinkIsNotFollowed() throws IOException {
        shell("""
                rm -r src; mkdir -p src/sub; yes ours | head -30 | split -l1 - src/sub/
                yes leak | head -30 | split -l1 - outside/; touch -d @1600000000 src/sub/* outside/*
                """);
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(50));
                Child.Running running =
                        Cli.child("copy", "-r", source, slow.path()).start()) {
            Path copy = slow.backing().resolve("sub");
            Eventually.until(
                    "the copy has begun",
                    () -> Files.exists(copy) && copy.toFile().list().length > 0);
            swapForLink(source.resolve("sub"), directory.resolve("outside"));
            running.await();

            assertThat(Shell.run(copy, "find . -type f -exec cat {} +").out()).doesNotContain("leak");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mv src/sub src/moved", "mv src/sub moved; mkdir src/sub"})
    void aDirectoryThatIsMovedDuringItsCopyIsAFailure(String move) throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(50))) {
            Child.Result result = copyOfManyFilesDuring(move, slow);

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).containsOnlyOnce("sub: it was moved or deleted while it was being copied");
        }
    }

    @Test
    void aDirectoryThatIsMadePrivateDuringItsCopyEndsPrivate() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(50))) {
            copyOfManyFilesDuring("chmod 700 src src/sub", slow).succeeded();

            assertThat(Shell.run(slow.backing(), "stat -c %a . sub").out()).isEqualTo("700\n700\n");
        }
    }

    private Child.Result copyOfManyFilesDuring(String change, SlowFs slow) {
        shell("rm -r src; mkdir -p src/sub; seq 60 | split -l1 - src/sub/");
        Path copy = slow.backing().resolve("sub");
        try (Child.Running running =
                Cli.child("copy", "-r", source, slow.path()).start()) {
            Eventually.until(
                    "the copy has begun",
                    () -> Files.exists(copy) && copy.toFile().list().length > 0);
            shell(change);
            return running.await();
        }
    }

    private void swapForLink(Path swapped, Path linkTarget) throws IOException {
        Files.move(swapped, directory.resolve("moved"));
        Files.createSymbolicLink(swapped, linkTarget);
    }

    @Test
    void namesWhatItCannotCopyAndGoesOn() {
        shell("mkfifo src/$'fi\\nfo'; mkdir -p dst/a; echo kept > dst/a/inner");
        Child.Result result = copy();
        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).hasLineCount(2).contains("src/fi\\nfo: a pipe", "dst/a: Directory not empty");
        assertThat(result.out()).contains("3 files", "2 failed");
        assertThat(target.resolve("a/inner")).hasContent("kept");
    }

    @Test
    void aTopThatIsNoDirectoryIsRefused() {
        shell("mkfifo pipe; echo old > dst");
        assertThat(copy().err()).contains("dst: it is not a directory");
        assertThat(Cli.run("copy", "-r", directory.resolve("pipe"), target).err())
                .contains("pipe: it is not a directory");
        assertThat(target).hasContent("old");
    }

    @Test
    void readOnlyFilesAndDirectoriesAreUpdatedWithoutPrivileges() {
        shell("chmod -R a-w src");
        copy().succeeded();
        shell("ln dst/a snapshot; chmod -R u+w src; echo changed > src/a; echo new > src/sub/c; chmod -R a-w src");
        shell(Shell.withoutPrivileges() + "hintio copy -r src dst");
        assertCopied();
        assertThat(shell("stat -c %a snapshot; cat snapshot")).isEqualTo("444\none\n");
    }

    @Test
    void unreadableEntriesAreNamed() {
        Child.Result result = Shell.run(
                directory, Shell.withoutPrivileges() + "chmod 0 src/sub/deep src/sub/b; hintio copy -r src dst");
        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).hasLineCount(2).contains("src/sub/deep: Permission", "src/sub/b: Permission");
        assertThat(target.resolve("a")).hasContent("one");
    }

    @Test
    void aDirectoryThatIsNamedWithASlashReceivesTheCopy() {
        shell("mkdir -m 2775 dst; echo theirs > dst/a; mkdir flat");

        Cli.run("copy", "-r", source + "/", target + "/").succeeded();
        Cli.run("copy", "ufs:" + source.resolve("sub/b"), target + "/").succeeded();
        Cli.run("copy", "-r", source + "/.", directory + "/flat/").succeeded();

        assertThat(shell("stat -c %a dst; ls dst; cat dst/a dst/b")).isEqualTo("2775\na\nb\nsrc\ntheirs\ntwo\n");
        assertThat(Shell.describe(target.resolve("src"))).isEqualTo(Shell.describe(source));
        assertThat(Shell.describe(directory.resolve("flat"))).isEqualTo(Shell.describe(source));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s/", "nfs:%s/"})
    void aMissingOneIsMadeSoThatASecondRunCopiesToTheSamePlace(String form) {
        String slashed = form.replace("%s", "" + target);

        Cli.run("copy", "-r", source, slashed).succeeded();
        Child.Result again = Cli.run("copy", "-r", source, slashed);

        assertThat(again.succeeded().out()).startsWith("copied 0 files");
        assertThat(target.toFile().list()).containsExactly("src");
        assertThat(Shell.describe(target.resolve("src"))).isEqualTo(Shell.describe(source));
        assertThat(shell("stat -c %a dst")).isEqualTo(shell("mkdir plain; stat -c %a plain"));
    }

    @Test
    void namesKeepTheirBytesInAnyLocale() {
        shell("""
                mkdir src/$'\\xff\\xc3\\xa9' src/nfs:; echo x > src/$'\\xff\\xc3\\xa9/\\xfe\\e[2J'; echo y > src/nfs:/z
                ln -s $'\\xfd' src/odd; LC_ALL=C hintio copy -r src dst
                """);
        assertCopied();
    }

    @Test
    void aFileGetsTheHintsOfItsFinalName() {
        Machine.requireStrace();
        String direct = shell("""
                echo x > src/sub/run.h5; echo '*.h5 direct_write true' > hints
                export WRAPPER='strace -f --seccomp-bpf -e trace=open,openat -o trace'
                HINTIO_DRIVERS=posix ROMIO_HINTS=hints hintio copy -r src dst > summary; grep -w O_DIRECT trace
                """);
        assertThat(direct).hasLineCount(1).contains("/.run.h5.hintio-");
    }

    @Test
    void aFileThatChangesIsNotPublishedAndOneThatVanishesIsNoFailure() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(2))) {
            Path changing = Files.write(slow.backing().resolve("changing"), new byte[30_000]);
            Path vanishing = Files.write(slow.backing().resolve("vanishing"), new byte[30_000]);
            try (Child.Running running = slowCopy(slow, 16)) {
                Eventually.until("both copies have begun", () -> entriesOfTarget() == 2);
                Files.write(changing, new byte[10]);
                Files.delete(vanishing);
                Child.Result result = running.await();
                assertThat(result.err()).hasLineCount(1).contains("changing: it changed while it was being copied");
                assertThat(result.out()).contains("0 files (0 bytes)", "1 vanished, 1 failed");
            }
        }
        assertThat(target).isEmptyDirectory();
    }

    @Test
    void aSignalLeavesNoPartialFile() throws IOException {
        try (SlowFs slow = SlowFs.mount(directory, Duration.ofMillis(100))) {
            Files.write(slow.backing().resolve("file"), new byte[3_000_000]);
            try (Child.Running running = slowCopy(slow, 512)) {
                Eventually.until("the copy has begun", () -> entriesOfTarget() == 1);
                assertThat(running.terminate()).isEqualTo(new Child.Result(143, "", ""));
            }
        }
        assertThat(target).isEmptyDirectory();
    }

    @Test
    void aTerminalGetsABarThatDrawsOverNoFailure() {
        Machine.requireProgram("script");
        Child.Result result = Shell.run(directory, """
                mkfifo src/pipe; export -f hintio
                TERM=xterm SHELL=$BASH script --quiet --command 'hintio copy -r src dst' /dev/null
                """);
        assertThat(result.out())
                .contains("src/pipe: a pipe", "copy 100%", "1 failed")
                .doesNotContain("\033[1A");
    }

    private Child.Running slowCopy(SlowFs slow, int bufferBytes) {
        return Cli.child("copy", "-r", slow.path(), target, "--hint", "ind_rd_buffer_size=" + bufferBytes)
                .start();
    }

    /** Leaves out the file that marks the run as alive. */
    private int entriesOfTarget() {
        return Files.exists(target) ? target.toFile().list((in, name) -> !name.startsWith(".hintio-run")).length : 0;
    }
}
