package io.hintio.bridge.internal.cephfs;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.EXCLUSIVE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.testing.Fixtures.failureOf;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.testing.Acls;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.Effort;
import io.hintio.testing.Fixtures;
import io.hintio.testing.LinkedTree;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the contract leaves open: layouts, the root, permissions and quotas. A ceph-fuse client is the witness. */
class CephFsFilesTest {
    private static final byte[] BYTES = Fixtures.randomBytes(3_000_000, 1);

    private Path mounted;
    private HintIO io;

    @BeforeEach
    void useANewDirectoryAsTheRoot() {
        mounted = CephFs.directory().truth();
        io = start("");
    }

    @AfterEach
    void close() {
        if (io != null) {
            io.close();
        }
    }

    private HintIO start(String cephArguments) {
        return HintIO.builder()
                .settings(Fixtures.settings(
                        "CEPH_CONF",
                        CephFs.sharedConfiguration(),
                        "CEPH_ARGS",
                        cephArguments,
                        "HINTIO_CEPHFS_ROOT",
                        "/" + mounted.getFileName()))
                .build();
    }

    private Hints write(String name, Modes mode, String... hints) {
        return io.withFile(
                        name,
                        mode,
                        Info.of(hints),
                        file -> file.write(0, ByteBuffer.wrap(BYTES)).thenReturn(file.hints()))
                .block();
    }

    private String layoutOf(String name) {
        Machine.requireProgram("getfattr");
        return Child.of(
                        "getfattr",
                        "--only-values",
                        "-n",
                        "ceph.file.layout",
                        mounted.resolve(name).toString())
                .run()
                .succeeded()
                .out();
    }

    private void setAttribute(String name, String attribute, String value) {
        Machine.requireProgram("setfattr");
        Child.of("setfattr", "-n", attribute, "-v", value, mounted.resolve(name).toString())
                .run()
                .succeeded();
    }

    private static String outcome(Hints report, String hint) {
        Hint found = report.get(hint).orElseThrow();
        return found.value() + " " + found.status() + " " + found.reason();
    }

    @Test
    void aNamelessOwnerWithALargeNumberIsKeptFromAMountedFile(@TempDir Path directory) throws IOException {
        Path original = Files.createFile(directory.resolve("original"));
        io.blocking().setOwner(original, "4000000000", "4000000001");
        FileAttributes access = io.blocking().attributes(original);
        write("cephfs:/copy", Mode.WRITE.and(Mode.CREATE));

        assertThat(io.blocking().setAccess("cephfs:/copy", access)).isEmpty();

        assertThat(io.blocking().attributes("cephfs:/copy").sameAccessAs(access))
                .isTrue();
    }

    @Test
    void noCallFollowsALinkBelowADirectoryThatRefusesThem() throws IOException {
        LinkedTree.assertRefused(io, mounted, Path.of("cephfs:/"));
    }

    @Test
    void hintsSetTheLayoutAndTheDirectoryFillsInTheRest() throws IOException {
        Files.createDirectory(mounted.resolve("wide"));
        setAttribute("wide", "ceph.dir.layout", "stripe_unit=1048576 stripe_count=5 object_size=8388608");

        Hints both = write("cephfs:/a", WRITE.and(REPLACE), "striping_unit", "512k", "striping_factor", "3");
        Hints unitOnly = write("cephfs:/wide/b", WRITE.and(CREATE), "striping_unit", "192k");

        assertThat(layoutOf("a")).startsWith("stripe_unit=524288 stripe_count=3 object_size=4194304");
        assertThat(layoutOf("wide/b")).startsWith("stripe_unit=196608 stripe_count=5 object_size=8257536");
        assertThat(mounted.resolve("a")).hasBinaryContent(BYTES);
        assertThat(mounted.resolve("wide/b")).hasBinaryContent(BYTES);
        assertThat(outcome(both, "striping_unit")).isEqualTo("524288 APPLIED ");
        assertThat(outcome(both, "striping_factor")).isEqualTo("3 APPLIED ");
        assertThat(outcome(both, "hintio_data_pool")).startsWith("data ");
        assertThat(outcome(unitOnly, "striping_factor")).startsWith("5 ");
        assertThat(outcome(io.hints("cephfs:/a").block(), "striping_factor")).startsWith("3 ");
        assertThat(outcome(
                        io.hints("cephfs:/no/file", Info.of("striping_factor", "2"))
                                .block(),
                        "striping_factor"))
                .isEqualTo("2 APPLIED ");
    }

    @Test
    void aHintThatDoesNotTakeIsReportedAndSparesTheOthers() {
        Hints first = write(
                "cephfs:/a",
                WRITE.and(CREATE),
                "striping_unit",
                "1000",
                "striping_factor",
                "2",
                "hintio_data_pool",
                "none");
        Hints again = write("cephfs:/a", WRITE.and(CREATE), "striping_factor", "4", "direct_write", "true");
        Hints all = write("cephfs:/b", WRITE.and(CREATE), "striping_factor", "-1");

        assertThat(layoutOf("a")).startsWith("stripe_unit=4194304 stripe_count=2");
        assertThat(outcome(first, "striping_unit")).contains("4194304 UNUSED", "multiple of 64 KiB");
        assertThat(outcome(first, "hintio_data_pool")).contains("data UNUSED", "no data pool none");
        assertThat(first.warnings()).hasSize(2);
        assertThat(outcome(again, "striping_factor")).contains("2 UNUSED", "another layout");
        assertThat(outcome(again, "direct_write")).contains("UNUSED", "no direct I/O");
        assertThat(outcome(all, "striping_factor")).contains("1 UNUSED", "number of objects");
    }

    @Test
    void noPathLeadsAboveTheRoot() throws IOException {
        Files.createDirectory(mounted.resolve("sub"));
        Files.createSymbolicLink(mounted.resolve("sub/up"), Path.of("../../.."));
        Files.createSymbolicLink(mounted.resolve("top"), Path.of("/"));
        FileInfo.Identity root = io.stat("cephfs:/").block().identity();

        for (String name : List.of("cephfs:/..", "cephfs:sub/../..", "cephfs:/sub/up", "cephfs:/top/sub/up/.")) {
            assertThat(io.stat(name).block().identity()).as(name).isEqualTo(root);
        }
        write("cephfs:/../sub/up/../a", WRITE.and(REPLACE));

        assertThat(mounted.resolve("a")).hasBinaryContent(BYTES);
        assertThat(failureOf(io.rename("cephfs:/sub/..", "cephfs:/b")).errno()).contains(Errno.EBUSY);
        assertThat(failureOf(io.open("cephfs:/", WRITE.and(CREATE))).errno()).contains(Errno.EISDIR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "missing/deeper", "/missing", "../above-the-root", "link"})
    void aDanglingLinkKeepsItsNameAndNothingIsMadeWhereItPoints(String target) throws IOException {
        Path link = Files.createSymbolicLink(mounted.resolve("link"), Path.of(target));
        Path file = Files.writeString(mounted.resolve("file"), "kept");

        for (var call : List.of(
                io.createDirectory("cephfs:/link", 0755),
                io.createSymbolicLink("cephfs:/link", Path.of("file")),
                io.createLink("cephfs:/link", "cephfs:/file"),
                io.renameIfAbsent("cephfs:/file", "cephfs:/link"),
                io.open("cephfs:/link", WRITE.and(CREATE).and(EXCLUSIVE)))) {
            assertThat(failureOf(call).errno()).contains(Errno.EEXIST);
        }

        try (Stream<Path> names = Files.list(mounted)) {
            assertThat(names).containsExactlyInAnyOrder(link, file);
        }
        assertThat(Files.readSymbolicLink(link)).hasToString(target);
        assertThat(mounted.resolveSibling("above-the-root")).doesNotExist();
    }

    @Test
    void aFileThatIsCreatedThroughALinkStaysBelowTheRoot() throws IOException {
        Files.createSymbolicLink(mounted.resolve("link"), Path.of("../above-the-root"));

        write("cephfs:/link", WRITE.and(CREATE));

        assertThat(mounted.resolve("above-the-root")).hasBinaryContent(BYTES);
        assertThat(mounted.resolveSibling("above-the-root")).doesNotExist();
    }

    @Test
    void thePathsOfAListingNeverLeadToTheKernelsFiles(@TempDir Path local) throws IOException {
        Path twin = Files.createDirectories(Path.of(mounted + local.toString()));
        Files.writeString(twin.resolve("a"), "Ceph's");
        Files.writeString(local.resolve("a"), "local");

        assertThat(failureOf(io.rename("cephfs:" + local + "/a", local + "/b")).errno())
                .contains(Errno.EXDEV);
        io.names("cephfs:" + local).flatMap(io::delete).blockLast();

        assertThat(twin).isEmptyDirectory();
        assertThat(local.resolve("a")).hasContent("local");
    }

    @Test
    void aWalkGetsTheAttributesWithTheNames() throws IOException {
        Files.createDirectory(mounted.resolve("sub"));
        for (int size = 0; size < 20; size++) {
            Files.write(mounted.resolve("sub/" + size), new byte[size]);
        }

        assertThat(io.walk("cephfs:/")
                        .filter(entry -> entry.kind() == FileInfo.Kind.FILE)
                        .collectList()
                        .block())
                .hasSize(20)
                .allMatch(entry -> entry.path().equals(Path.of("cephfs:/sub/" + entry.size())));
        assertThat(io.stats().mounts())
                .filteredOn(mount -> mount.point().equals("cephfs:"))
                .singleElement()
                .satisfies(mount -> assertThat(mount.nameCalls()).containsEntry("stat", 0L));
    }

    @Test
    void aUserWhoIsNotRootIsHeldToPermissionsAndOwnsWhatItMakes() throws IOException {
        Files.setAttribute(mounted, "unix:mode", 0755);
        Files.setAttribute(Files.createDirectory(mounted.resolve("open")), "unix:mode", 0777);
        Files.setAttribute(Files.createDirectory(mounted.resolve("shut")), "unix:mode", 0700);
        Files.setAttribute(Files.writeString(mounted.resolve("open/kept"), "old"), "unix:mode", 0644);
        io.close();
        io = start("--client_mount_uid=54321 --client_mount_gid 54322 --fuse-default-permissions");

        io.createDirectories("cephfs:/open").block();
        write("cephfs:/open/a", WRITE.and(CREATE), "file_perm", "0400", "striping_factor", "2");

        assertThat(io.stat("cephfs:/open/a").block())
                .returns("54321", FileInfo::owner)
                .returns("54322", FileInfo::group)
                .returns(0400, FileInfo::permissions);
        assertThat(layoutOf("open/a")).contains("stripe_count=2");
        for (var call : List.of(
                io.open("cephfs:/b", WRITE.and(CREATE)),
                io.open("cephfs:/open/kept", WRITE.and(REPLACE)),
                io.list("cephfs:/shut"),
                io.stat("cephfs:/shut/a"),
                io.createDirectories("cephfs:/new"),
                io.deleteDirectory("cephfs:/shut"))) {
            assertThat(failureOf(call).errno()).contains(Errno.EACCES);
        }
    }

    @Test
    void newFilesGetTheUmaskAndReplacedOnesKeepTheirOwner(@TempDir Path local) throws IOException {
        Files.createFile(local.resolve("a"));
        Files.createDirectory(local.resolve("sub"));
        Files.setAttribute(Files.createFile(mounted.resolve("old")), "unix:uid", 54321);

        write("cephfs:/a", WRITE.and(CREATE));
        write("cephfs:/old", WRITE.and(REPLACE));
        io.createDirectories("cephfs:/sub").block();

        for (String name : List.of("a", "sub")) {
            assertThat(Files.getPosixFilePermissions(mounted.resolve(name)))
                    .isEqualTo(Files.getPosixFilePermissions(local.resolve(name)));
        }
        assertThat(Files.getAttribute(mounted.resolve("old"), "unix:uid")).isEqualTo(54321);
    }

    @Test
    void aDefaultAclTakesThePlaceOfTheUmaskAsOnALocalDisk(@TempDir Path local) {
        Acls.shell(local, "chmod 755 .; setfacl -d -m u:4242:rwx,o::- .");
        assertThat(io.attributes(local)
                        .flatMap(like -> io.setAccess("cephfs:/", like))
                        .block())
                .isEmpty();

        for (String top : List.of(local.toString(), "cephfs:")) {
            io.createDirectories(top + "/sub").block();
            write(top + "/sub/a", WRITE.and(CREATE));
            write(top + "/sub/b", WRITE.and(CREATE), "file_perm", "0460", "striping_factor", "2");
        }

        for (String name : List.of("/sub", "/sub/a", "/sub/b")) {
            assertThat(attributes("cephfs:" + name).extended()).containsKey("system.posix_acl_access");
            assertThat(attributes("cephfs:" + name).sameAccessAs(attributes(local + name)))
                    .as(name)
                    .isTrue();
        }
    }

    @Test
    void anAclDecidesWhoMayOpenAndOutlastsAReplacement(@TempDir Path local) throws IOException {
        Acls.shell(
                local,
                "touch f; chgrp 3001 f; chmod 600 f; setfacl -m u:4242:rw f; setfattr -n user.a -v $(seq -s, 600) f");
        Files.setAttribute(mounted, "unix:mode", 0755);
        write("cephfs:/f", WRITE.and(CREATE));
        assertThat(io.setAccess("cephfs:/f", attributes(local + "/f")).block()).isEmpty();

        write("cephfs:/f", WRITE.and(REPLACE));

        assertThat(attributes("cephfs:/f").sameAccessAs(attributes(local + "/f")))
                .isTrue();
        try (HintIO named = start("--client_mount_uid=4242 --client_mount_gid=4242");
                HintIO member = start("--client_mount_uid=5678 --client_mount_gid=3001")) {
            assertThat(named.withFile("cephfs:/f", Mode.READ, ParallelFile::size)
                            .block())
                    .isEqualTo(BYTES.length);
            assertThat(failureOf(member.open("cephfs:/f", Mode.READ)).errno()).contains(Errno.EACCES);
        }
    }

    private FileAttributes attributes(String name) {
        return requireNonNull(io.attributes(name).block());
    }

    @Test
    void aDirectoryThatBecomesALinkDuringAnOpenIsNotFollowed() throws IOException {
        Files.writeString(Files.createDirectories(mounted.resolve("tree/sub")).resolve("f"), "1");
        Files.writeString(Files.createDirectory(mounted.resolve("outside")).resolve("f"), "secret");
        Path tree = Path.of("/" + mounted.getFileName(), "tree");
        Connection connection = new Connection(Fixtures.settings("CEPH_CONF", CephFs.sharedConfiguration()));
        try {
            connection.run(client -> {
                Walk.refuseLinksBelow(client, tree);
                try (Walk walk = Walk.to(client, tree.resolve("sub/f"))) {
                    Acls.shell(mounted.resolve("tree"), "mv sub aside; ln -s ../outside sub");

                    assertThatThrownBy(() -> Descriptor.openExisting(client, walk, Descriptor.O_WRONLY, true))
                            .hasMessageContaining("ELOOP");
                }
            });
        } finally {
            connection.close();
        }
        assertThat(mounted.resolve("outside/f")).hasContent("secret");
    }

    @Test
    void callsThatRaceForTheSameNamesAllEnd() {
        Random random = new Random(Effort.SEED);
        Supplier<String> name =
                () -> "cephfs:/" + random.nextInt(3) + (random.nextBoolean() ? "" : "/" + random.nextInt(3));
        List<Mono<?>> calls = Stream.<Mono<?>>generate(() -> switch (random.nextInt(6)) {
                    case 0 -> io.createDirectories(name.get());
                    case 1 -> io.withFile(name.get(), WRITE.and(CREATE), ParallelFile::size);
                    case 2 -> io.deleteTree(name.get());
                    case 3 -> io.renameIfAbsent(name.get(), name.get());
                    default -> io.rename(name.get(), name.get());
                })
                .limit(Effort.of(1000, 20_000))
                .toList();

        Flux.fromIterable(calls)
                .flatMap(call -> call.onErrorComplete(HintIOException.class), 32)
                .blockLast();

        assertThat(io.names("cephfs:/")
                        .map(path -> path.getFileName().toString())
                        .collectList()
                        .block())
                .containsExactlyInAnyOrder(mounted.toFile().list());
    }

    @Test
    void aTimeThatCephFsCannotHoldBecomesTheNearest() {
        write("cephfs:/a", WRITE.and(CREATE));

        io.setTimes("cephfs:/a", Instant.parse("1960-01-01T00:00:00Z"), Instant.parse("2200-01-01T00:00:00Z"))
                .block();

        assertThat(io.stat("cephfs:/a").block())
                .returns(Instant.EPOCH, FileInfo::modified)
                .returns(Instant.parse("2106-02-07T06:28:15Z"), FileInfo::accessed);
    }

    @Test
    void aFullQuotaFailsTheWriteAndKeepsTheOldFile() throws IOException {
        Files.createDirectory(mounted.resolve("small"));
        Files.writeString(mounted.resolve("small/a"), "old");
        setAttribute("small", "ceph.quota.max_bytes", "1000000");

        assertThat(failureOf(io.withFile(
                        "cephfs:/small/a", WRITE.and(REPLACE), file -> file.write(Flux.just(ByteBuffer.wrap(BYTES))))))
                .returns(ErrorClass.QUOTA, failure -> failure.errorClass())
                .hasMessageContaining("cephfs:/small/a");

        assertThat(mounted.resolve("small/a")).hasContent("old");
        assertThat(mounted.resolve("small").toFile().list()).containsExactly("a");
    }

    @Test
    void aKeptDescriptorEndsWhenItsFileIsReplacedUnderAnotherName() throws IOException {
        Files.writeString(Files.createDirectory(mounted.resolve("real")).resolve("a"), "old");
        Files.createSymbolicLink(mounted.resolve("alias"), Path.of("real"));
        Info keep = Info.of("hintio_keep_open", "1h");

        assertThat(io.withFile("cephfs:/alias/a", READ, keep, ParallelFile::size)
                        .block())
                .isEqualTo(3);
        write("cephfs:/real/a", WRITE.and(REPLACE));

        assertThat(io.withFile("cephfs:/alias/a", READ, keep, ParallelFile::size)
                        .block())
                .isEqualTo(BYTES.length);
    }

    @Test
    void romiosVariableSendsEveryNameToTheDriver() {
        try (HintIO forced = HintIO.builder()
                .settings(Fixtures.settings("CEPH_CONF", CephFs.sharedConfiguration(), "ROMIO_FSTYPE_FORCE", "cephfs:"))
                .build()) {
            Path relative = mounted.getFileName().resolve("sub");
            forced.createDirectories(relative).block();

            assertThat(forced.stat("/" + relative).block().path()).isEqualTo(Path.of("cephfs:/" + relative));
        }
        assertThat(mounted.resolve("sub")).isDirectory();
    }

    @Test
    void aPipeIsRefusedAndSoIsAMountedFile() {
        Machine.requireProgram("mkfifo");
        Child.of("mkfifo", mounted.resolve("fifo").toString()).run().succeeded();

        assertThat(failureOf(io.open("cephfs:/fifo", READ)).errno()).isEqualTo(Optional.of(Errno.ENXIO));
        assertThat(failureOf(io.open(mounted.resolve("a"), WRITE.and(CREATE), Info.of("hintio_driver", "cephfs"))))
                .hasMessageContaining("only names that start with cephfs:");
        assertThat(io.components().block())
                .filteredOn(component -> component.name().equals("cephfs"))
                .hasSize(2)
                .allSatisfy(
                        component -> assertThat(component.resources().block()).isEmpty());
        assertThat(io.hints(mounted.resolve("a")).block().fileSystem()).isEqualTo("ceph");
    }
}
