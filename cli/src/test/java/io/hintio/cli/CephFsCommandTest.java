package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Acls;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on {@code cephfs:} names, with only {@code CEPH_CONF} set. A ceph-fuse client is the witness. */
class CephFsCommandTest {
    @TempDir
    Path local;

    private Path mounted;
    private Path unmounted;

    @BeforeEach
    void makeDirectory() {
        mounted = CephFs.directory().truth();
        unmounted = CephFs.withoutMount(mounted);
    }

    /** {@code $C} is the directory for the driver, and {@code $M} the same through the mount. */
    private Child.Result shell(String script) {
        return Shell.run(
                local,
                "export LC_ALL=C.UTF-8 CEPH_CONF=%s\nC=%s M=%s\n%s"
                        .formatted(CephFs.sharedConfiguration(), unmounted, mounted, script));
    }

    @Test
    void aCopyGetsItsLayoutAndComesBack() throws IOException {
        Machine.requireProgram("getfattr");
        Files.write(local.resolve("source"), Fixtures.randomBytes(5_000_001, 1));

        Child.Result result = shell("""
                name='12:00 größe 日本'
                hintio copy source "$C/$name" --hint striping_unit=512k --hint striping_factor=3
                cmp source "$M/$name"
                getfattr --absolute-names --only-values -n ceph.file.layout "$M/$name"
                hintio copy "$C/$name" back
                cmp source back
                ! hintio copy "$C/$name" "$C/./$name"
                """).succeeded();

        assertThat(result.out()).startsWith("stripe_unit=524288 stripe_count=3 ");
        assertThat(result.err()).hasLineCount(1).contains("are the same file");
    }

    @Test
    void aTreeKeepsItsAclsGroupsAndHardLinksThereAndBack() {
        Machine.requireProgram("rsync");
        Acls.shell(local, """
                mkdir -p tree/sub; cd tree; echo x > a; ln a sub/b; touch plain; chown 1234:3001 a; chmod 600 a
                setfacl -m u:4242:rw a; setfattr -n user.note -v kept a sub; setfacl -d -m g:3002:rx . sub
                """);

        Child.Result result = shell("""
                hintio copy -r tree $C/copy >/dev/null; hintio copy -r $C/copy back >/dev/null
                rsync -aHAXn --itemize-changes tree/ back
                """);

        assertThat(result).isEqualTo(new Child.Result(0, "", ""));
    }

    @Test
    void aReadOnlyCopyGetsItsLayoutUnderAMount() {
        Machine.requireProgram("getfattr");

        Child.Result result = shell("""
                echo x > source; chmod 400 source; hintio copy source $M/copy --hint striping_factor=3
                stat -c %a $M/copy; getfattr --absolute-names --only-values -n ceph.file.layout.stripe_count $M/copy
                """);

        assertThat(result).isEqualTo(new Child.Result(0, "400\n3", ""));
    }

    @Test
    void aSnapshotIsRestoredOntoItsOwnDirectory() {
        Child.Result result = shell("""
                mkdir -p $M/run/sub; echo good > $M/run/sub/data; sync $M/run/sub/data; mkdir $M/run/.snap/before
                for top in $M $C; do
                    echo damaged > $M/run/sub/data
                    hintio copy -r $top/run/.snap/before $top/run >/dev/null; cat $M/run/sub/data
                done
                """);

        assertThat(result).isEqualTo(new Child.Result(0, "good\ngood\n", ""));
    }

    @Test
    void aTreeGoesThereAndBackWithNamesOfAnyBytes() {
        Child.Result result = shell("""
                mkdir -p tree/sub/empty
                echo one > tree/a:b
                echo two > tree/sub/$'\\xff é'
                ln -s sub/$'\\xff é' tree/link
                chmod 0440 tree/a:b
                touch -d '2001-02-03 04:05:06.789' tree/a:b tree/sub
                hintio copy --recursive tree $C/copy >/dev/null
                hintio copy --recursive $C/copy back >/dev/null
                hintio list --recursive $C/copy
                ! hintio copy --recursive $C/copy $C/copy/sub/inside
                """).succeeded();

        assertThat(Shell.describe(mounted.resolve("copy"))).isEqualTo(Shell.describe(local.resolve("tree")));
        assertThat(Shell.describe(local.resolve("back"))).isEqualTo(Shell.describe(local.resolve("tree")));
        assertThat(result.out()).hasLineCount(5).contains(unmounted + "/copy/sub/empty\n");
        assertThat(result.err()).hasLineCount(1).contains("into itself");
    }

    @Test
    void aTreeUnderAMountIsNotCopiedIntoItselfThroughTheDriver() {
        Child.Result result = shell("echo one > $M/a; hintio copy --recursive $M $C/inside");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("the source and the target meet here");
        assertThat(mounted.resolve("inside").toFile().list()).containsExactly("a");
    }

    @Test
    void tunePrintsAValidHintFileAndLeavesNothingBehind() {
        String out = shell("hintio tune $C --seconds 3 | tee tuned.hints; hintio check tuned.hints")
                .succeeded()
                .out();

        assertThat(out).contains("The default driver is cephfs.", "striping_factor");
        assertThat(mounted).isEmptyDirectory();
    }

    @Test
    void romioReadsThroughAMountWhatTheRanksWrote() throws IOException {
        List<String> romio = new ArrayList<>(Machine.requireMpich(3));
        Machine.requireProgram("mpicc.mpich");
        String program = local.resolve("interleaved").toString();
        Child.of("mpicc.mpich", "-o", program, "../bench/src/main/c/interleaved.c")
                .run()
                .succeeded();
        // A longer file of the same name must be gone afterwards.
        Files.write(mounted.resolve("f"), new byte[3 << 20]);

        String out = shell("hintio bench interleaved $C/f write collective 72 2 --ranks 3 --warm-ups 0")
                .succeeded()
                .out();

        assertThat(out).startsWith("cephfs driver, 3 ranks");
        assertThat(mounted.resolve("f")).hasSize((2 << 20) / 72 / 3 * 72 * 3);
        romio.addAll(List.of(program, mounted.resolve("f").toString(), "read", "collective", "72", "2"));
        assertThat(Child.of(romio).run().succeeded().out()).containsOnlyOnce(" MiB/s\n");
    }
}
