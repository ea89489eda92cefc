package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Acls;
import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import io.hintio.testing.SlowFs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who may use a copy. {@code cp} is the measure, and {@code rsync} the judge. */
class CopyAccessTest {
    private static final String USER = "setpriv --reuid 1234 --regid 1234 --groups 3001,3002";

    private static final String TREE = """
            mkdir -p src/project/deep src/closed; cd src
            for name in plain team named denied readonly program project/deep/one closed/inner; do echo $name > $name; done
            ln project/deep/one two; ln two closed/three; ln -s plain link; ln -P link project/link
            chown -hR 1234:1234 .; chgrp 3001 team program; chgrp -hR 3002 project
            echo other > foreign; chown 4321:3003 foreign
            chmod 640 team; chmod 600 named; setfacl -m u:4242:rw,g:3002:r named; setfacl -m u:4242:- denied
            chmod 2770 project; setfacl -m g:3001:rx -m d:g:3001:rwx project; chmod 6750 program
            setfattr -n user.sum -v 0x00ff00 readonly closed; chmod 444 readonly; chmod 500 closed
            touch -d '1960-05-04 10:00:00.25' plain; touch -d 2300-01-01 team; touch -h -d '2001-02-03 04:05:06.123456789' link
            cd ..; mkdir out; chown 1234 out; setfacl -d -m u:5555:rwx out
            """;

    @TempDir
    Path directory;

    @BeforeEach
    void letUsersIn() {
        Acls.shell(directory, "chmod 755 .");
    }

    /** The user may not read this build's classes, so only its JVM keeps the right to read any file. */
    private Child.Result shell(String user, String script) {
        String wrapper = user.isEmpty() ? "" : user + " --inh-caps +dac_read_search --ambient-caps +dac_read_search";
        return Shell.run(directory, "umask 022; export HOME=/; WRAPPER='%s'\n%s".formatted(wrapper, script));
    }

    @ParameterizedTest
    @CsvSource({"root, posix", "root, nio", "user, posix", "user, nio"})
    void aTreeLeavesRsyncNoMoreToDoThanAfterCp(String who, String driver) {
        Machine.requireProgram("rsync");
        Acls.shell(directory, TREE);
        String user = who.equals("root") ? "" : USER;

        Child.Result copy = shell(user, "HINTIO_DRIVERS=" + driver + " hintio copy -r src out/got")
                .succeeded();
        Acls.shell(directory, user + " cp -a src out/right");

        assertThat(leftToDo("out/got")).isSubsetOf(leftToDo("out/right")).hasSize(user.isEmpty() ? 0 : 1);
        assertThat(copy.err())
                .isEqualTo(
                        user.isEmpty() ? "" : "hintio: src/foreign is copied without its owner 4321, its group 3003\n");
        String times = "; find . -printf '%T@ %n %p\\n' | sort -k3";
        assertThat(Acls.shell(directory, "cd out/got" + times))
                .isEqualTo(Acls.shell(directory, "cd out/right" + times));
    }

    private List<String> leftToDo(String copy) {
        return Acls.shell(directory, "rsync -aHAXn --itemize-changes src/ " + copy)
                .lines()
                .toList();
    }

    @Test
    void aSecondRunCorrectsTheAccessAndTheLinksWithoutCopying() {
        Machine.requireProgram("rsync");
        Acls.shell(directory, TREE);
        Cli.run("copy", "-r", directory.resolve("src"), directory.resolve("dst"))
                .succeeded();
        Acls.shell(directory, """
                cd src; setfacl -b named project; chgrp 3002 team; setfattr -x user.sum readonly
                setfacl -m u:1:r plain; ln -f plain denied
                """);

        Child.Result again = Cli.run("copy", "-r", directory.resolve("src"), directory.resolve("dst"));

        assertThat(again.succeeded().out()).containsPattern("copied [01] files? ");
        assertThat(leftToDo("dst")).isEmpty();
    }

    @Test
    void manyFilesOfOneKindAllGetWhatTheirCreationDidNotGiveThem() {
        Machine.requireProgram("rsync");
        shell("", """
                mkdir src out; for kind in plain wide given named; do seq 20 | split -l1 - src/$kind; done
                chmod 666 src/wide*; chgrp 3001 src/given*; setfacl -m u:4242:r src/named*
                setfacl -d -m u:5555:r out; hintio copy -r src dst; hintio copy -r src out/dst
                """).succeeded();

        assertThat(leftToDo("dst")).isEmpty();
        assertThat(leftToDo("out/dst")).isEmpty();
    }

    @Test
    void aTreeOfHardLinksToTheTargetIsNotOpenedWithIt() {
        shell("", """
                mkdir src; echo x | tee src/f src/g; chmod 600 src/*; cp -a src dst; cp -al dst snapshot
                ln src/g elsewhere; chmod 644 src/*; hintio copy -r src dst
                """).succeeded();

        assertThat(Acls.shell(directory, "stat -c %a dst/* snapshot/*")).isEqualTo("644\n644\n600\n600\n");
    }

    @Test
    void aGroupThatCannotBeKeptIsNamedAndItsRightsPassToNobody() {
        Acls.shell(directory, """
                mkdir src out; cd src; echo x | tee plain program named; cd ..; echo old > out/old
                chown -R 1234:3003 src out; chmod 640 src/plain src/named out/old; chmod 6755 src/program
                setfacl -m u:4242:rw src/named
                """);

        Child.Result result = shell(USER, "hintio copy -r src out/got; hintio copy src/plain out/old")
                .succeeded();

        assertThat(result.err())
                .contains("src/plain is copied without its group 3003, its mode 0640 (now 0600)")
                .contains("out/old is replaced without its group 3003");
        assertThat(result.out()).contains("4 without some attributes, 0 failed");
        assertThat(Stream.of("old", "got/plain", "got/program", "got/named")
                        .map(name -> Acls.describe(directory.resolve("out/" + name))))
                .containsExactly(
                        "600 1234:1234",
                        "600 1234:1234",
                        "4755 1234:1234",
                        "660 1234:1234 user::rw- user:4242:rw- group::--- mask::rw- other::---");
    }

    @Test
    void whatTheTargetCannotHoldIsNamedAndAdmitsNobody() {
        Acls.shell(
                directory,
                "mkdir src; cd src; touch f; chmod 600 f; setfacl -m u:4242:rw f; setfattr -n user.a -v b f");
        try (SlowFs plain = SlowFs.mount(directory, Duration.ZERO)) {
            Child.Result result = Cli.run("copy", "-r", directory.resolve("src"), plain.resolve("dst"));

            assertThat(result.succeeded().err()).contains("src/f is copied without its attribute user.a, its ACL");
            assertThat(Acls.describe(plain.backing().resolve("dst/f"))).isEqualTo("600 0:0");
        }
    }

    @Test
    void aNewFileGetsTheSourcesModeLessTheUmask() {
        Child.Result result = shell("", """
                touch key program old; chmod 600 key; chmod 4777 program; chmod 664 old; echo 'file_perm 0660' > hints
                hintio copy key a; hintio copy program b; hintio copy key old
                hintio copy key c --hint file_perm=0640; ROMIO_HINTS=hints hintio copy key d
                hintio copy key e --hint file_perm=u=rw
                stat -c %a a b old c d e
                """);

        assertThat(result.succeeded().out().lines()).containsExactly("600", "755", "664", "640", "600", "600");
        assertThat(result.err()).contains("u=rw");
    }
}
