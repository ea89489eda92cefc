package io.hintio.bridge.internal.lustre;

import static io.hintio.bridge.internal.lustre.Lov.EOF;
import static io.hintio.core.Hint.Status.APPLIED;
import static io.hintio.core.Hint.Status.UNUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.bridge.internal.lustre.Lov.Part;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.group.Group;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class LustreTest {
    private static final Modes CREATE = Mode.WRITE.and(Mode.CREATE);
    private static final byte[] DATA = {1, 2, 3};
    private static final int MIB = 1 << 20;
    private static final String COMPONENTS = "hintio_layout_components";
    private static final Lov PROGRESSIVE = Lov.of(
            Part.of(0, MIB, MIB, 0).with(Lov.ON_MDT, ""),
            Part.of(MIB, 64 * MIB, MIB, 4),
            Part.of(64 * MIB, EOF, 2 * MIB, Lov.ALL));

    private final StandIn lustre = new StandIn();
    private final HintIO io = HintIO.builder()
            .settings(Fixtures.settings("ROMIO_FSTYPE_FORCE", "lustre:"))
            .component(new LustreFileSystem(lustre))
            .build();

    @TempDir
    Path directory;

    @AfterEach
    void nothingStaysOpen() {
        io.close();
        assertThat(lustre.allClosed()).isTrue();
    }

    private Mono<Hints> writing(Modes modes, String... hints) {
        return io.withFile(
                directory.resolve("a").toString(),
                modes,
                Info.of(hints),
                file -> file.write(0, ByteBuffer.wrap(DATA)).thenReturn(file.hints()));
    }

    private Hints write(Modes modes, String... hints) {
        Hints report = writing(modes, hints).block();
        assertThat(directory.resolve("a")).hasBinaryContent(DATA);
        return report;
    }

    private static void assertHint(Hints report, String key, String value, Hint.Status status) {
        assertThat(report.get(key).orElseThrow())
                .extracting(Hint::value, Hint::status)
                .containsExactly(value, status);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "2"})
    void aNewFileGetsTheLayoutAskedFor(String first) {
        Hints report = write(CREATE, "striping_unit", "4M", "striping_factor", "3", "start_iodevice", first);

        assertHint(report, "striping_unit", "4194304", APPLIED);
        assertHint(report, "striping_factor", "3", APPLIED);
        assertHint(report, "start_iodevice", first, APPLIED);
    }

    @ParameterizedTest
    @CsvSource({
        "abcab, CREATE, 0, 0, 0, 3", "abcab, REPLACE, 1, 0, 0, 3", "abc, CREATE, 1, 1, 0, 3", "aaa, CREATE, 0, 0, 0, 1",
        "abc, CREATE, 0, 1, 0, 1", "abc, CREATE, 0, 6, 0, 6", "abc, CREATE, 2, 2, 0, 2", "abc, CREATE, 0, 0, 2, 2"
    })
    void aGroupsFileGetsAStripeForEachHostUnlessSomebodyChose(
            String hosts, Mode mode, int ofRoot, int ofDirectory, int hinted, String count) {
        lustre.rootDefault = ofRoot == 0 ? null : Lov.plain(MIB, ofRoot);
        lustre.directoryDefault = ofDirectory == 0 ? null : Lov.plain(MIB, ofDirectory);
        Info info = hinted == 0 ? Info.empty() : Info.empty().with("striping_factor", hinted);
        assertThat(Flux.fromIterable(Group.inProcess(List.of(hosts.split(""))))
                        .flatMap(group -> io.withFile(
                                group,
                                directory.resolve("a").toString(),
                                Mode.WRITE.and(mode),
                                info,
                                file -> Mono.just(file.hints())))
                        .map(report ->
                                report.get("striping_factor").orElseThrow().value())
                        .collectList()
                        .block())
                .containsOnly(count);
    }

    @Test
    void minusOneAloneStripesOverEveryTarget() {
        Hints report = write(CREATE, "striping_factor", "-1");

        assertHint(report, "striping_factor", "8", APPLIED);
        assertHint(report, "start_iodevice", "5", APPLIED);
    }

    @ParameterizedTest
    @CsvSource({
        "6, striping_unit, 4M, 4194304, 6",
        "65535, striping_unit, 4M, 4194304, 8",
        "6, striping_factor, 3, 2097152, 3",
        "6, start_iodevice, 1, 2097152, 6"
    })
    void whatTheHintsLeaveOpenComesFromTheDirectory(int wide, String key, String value, String unit, String count) {
        lustre.directoryDefault = Lov.plain(2 * MIB, wide);

        Hints report = write(CREATE, key, value);

        assertHint(report, "striping_unit", unit, APPLIED);
        assertHint(report, "striping_factor", count, APPLIED);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, striping_unit, 4M, 4194304, 6",
        "1, 0, striping_unit, 4M, 4194304, 6",
        "1, 0, start_iodevice, 1, 1048576, 6",
        "0, 2, striping_unit, 4M, 4194304, 2",
        "0, 2, start_iodevice, 1, 2097152, 2",
        "0, 0, striping_factor, 3, 2097152, 3"
    })
    void whatTheDirectoryLeavesOpenComesFromTheRoot(
            int sizeMib, int wide, String key, String value, String unit, String count) {
        lustre.rootDefault = Lov.plain(2 * MIB, 6);
        lustre.directoryDefault = Lov.plain(Part.of(0, EOF, sizeMib * MIB, wide).with(Lov.RAID0, "flash"));

        Hints report = write(CREATE, key, value);

        assertHint(report, "striping_unit", unit, APPLIED);
        assertHint(report, "striping_factor", count, APPLIED);
        assertThat(lustre.layouts.get(directory.resolve("a")).parts().get(0).pool())
                .isEqualTo("flash");
    }

    @Test
    void aDirectoryWithoutALayoutTakesTheRootsComponents() {
        lustre.rootDefault = PROGRESSIVE;

        Hints report = write(CREATE, "striping_unit", "4M");

        assertHint(report, COMPONENTS, "0:1:1048576,1048576:4:1048576,67108864:-1:4194304", APPLIED);
    }

    @Test
    void aPlainDirectoryTakesNothingFromAProgressiveRoot() {
        lustre.rootDefault = PROGRESSIVE;
        lustre.directoryDefault = Lov.plain(2 * MIB, 0);

        assertHint(write(CREATE, "striping_unit", "4M"), "striping_factor", "1", APPLIED);
    }

    @ParameterizedTest
    @CsvSource({"0, 2097152, UNUSED", "3, 4194304, APPLIED"})
    void anUnreadableRootCostsTheHintOnlyIfItHasTheCount(int wide, String unit, Hint.Status status) {
        lustre.rootFailure = Errno.EACCES;
        lustre.directoryDefault = Lov.plain(2 * MIB, wide);

        assertHint(write(CREATE, "striping_unit", "4M"), "striping_unit", unit, status);
    }

    @Test
    void theDirectorysPoolAndOverstripingAreKept() {
        lustre.directoryDefault = Lov.plain(Part.of(0, EOF, MIB, 16).with(Lov.RAID0 | Lov.OVERSTRIPED, "flash"));

        Hints report = write(CREATE, "striping_unit", "4M");

        assertHint(report, "striping_factor", "16", APPLIED);
        assertHint(report, "start_iodevice", "5", APPLIED);
        assertThat(lustre.layouts.get(directory.resolve("a")).parts().get(0).pool())
                .isEqualTo("flash");
    }

    @Test
    void aProgressiveLayoutIsReportedWithAllItsComponents() {
        lustre.directoryDefault = PROGRESSIVE;

        Hints report = write(CREATE);

        assertHint(report, COMPONENTS, "0:1:1048576,1048576:4:1048576,67108864:-1:2097152", APPLIED);
        assertHint(report, "striping_factor", "-1", APPLIED);
    }

    @Test
    void aStripeSizeAloneKeepsTheDirectorysComponents() {
        lustre.directoryDefault = PROGRESSIVE;

        Hints report = write(CREATE, "striping_unit", "4M");

        assertHint(report, COMPONENTS, "0:1:1048576,1048576:4:1048576,67108864:-1:4194304", APPLIED);
        assertHint(report, "striping_unit", "4194304", APPLIED);
    }

    @Test
    void aStripeCountReplacesTheDirectorysComponents() {
        lustre.directoryDefault = PROGRESSIVE;

        Hints report = write(CREATE, "striping_factor", "3");

        assertThat(report.get(COMPONENTS)).isEmpty();
        assertHint(report, "striping_unit", "2097152", APPLIED);
        assertHint(report, "striping_factor", "3", APPLIED);
    }

    @Test
    void anExtensionBelongsToTheComponentBeforeIt() {
        lustre.directoryDefault = Lov.of(
                Part.of(0, 64 * MIB, MIB, 1),
                Part.of(64 * MIB, 128 * MIB, 65536, 0).flagged(Lov.EXTENSION),
                Part.of(128 * MIB, 128 * MIB, MIB, 4),
                Part.of(128 * MIB, EOF, 262144, 0).flagged(Lov.EXTENSION));

        assertHint(write(CREATE), COMPONENTS, "0:1:1048576,134217728:4:1048576", APPLIED);
    }

    @Test
    void aStaleMirrorIsPassedOver() {
        lustre.directoryDefault = Lov.of(Part.of(0, EOF, MIB, 2).flagged(Lov.STALE), Part.of(0, EOF, MIB, 4));

        assertHint(write(CREATE), "striping_factor", "4", APPLIED);
    }

    @ParameterizedTest
    @CsvSource({"d00bd70b, 60", "d00bd10b, 4", "d00bd60b, 28", "d00b, 0"})
    void aForeignOrBrokenLayoutDoesNotCostTheOpen(String magic, int zeros) {
        lustre.rawAnswer = HexFormat.of().parseHex(magic + "00".repeat(zeros));

        assertThat(write(CREATE, "striping_factor", "4")
                        .get("striping_factor")
                        .orElseThrow()
                        .reason())
                .contains("no stripe layout");
    }

    @Test
    void directTransfersAlignToTheClientsPages() {
        lustre.pageBytes = 65536;

        assertThat(new LustreFileSystem(lustre).alignmentBytes(Fixtures.volume("lustre", 4096)))
                .isEqualTo(65536);
    }

    @Test
    void aReplacementGetsTheLayoutToo() {
        assertHint(write(Mode.WRITE.and(Mode.REPLACE), "stripe_width", "4"), "striping_factor", "4", APPLIED);
    }

    @Test
    void withoutHintsNoLayoutIsSetAndTheDirectorysIsReported() {
        lustre.directoryDefault = Lov.plain(2 * MIB, 6);

        assertHint(write(CREATE), "striping_unit", "2097152", APPLIED);
    }

    @Test
    void anExistingFileKeepsItsLayoutAndStillFailsAnExclusiveCreate() {
        write(CREATE.and(Mode.EXCLUSIVE), "striping_factor", "2");

        assertHint(write(CREATE, "striping_factor", "4"), "striping_factor", "2", UNUSED);
        assertThat(Fixtures.failureOf(writing(CREATE.and(Mode.EXCLUSIVE), "striping_factor", "4"))
                        .errorClass())
                .isEqualTo(ErrorClass.FILE_EXISTS);
    }

    @ParameterizedTest
    @CsvSource({"100000", "4G"})
    void aStripeSizeThatLustreCannotTakeDoesNotCostTheCount(String unit) {
        Hints report = write(CREATE, "striping_unit", unit, "striping_factor", "4");

        assertHint(report, "striping_unit", "1048576", UNUSED);
        assertHint(report, "striping_factor", "4", APPLIED);
    }

    @Test
    void aRefusedLayoutIsReportedAndTheFileStillWritten() {
        lustre.setFailure = Errno.EINVAL;

        assertHint(write(CREATE, "striping_factor", "4"), "striping_factor", "1", UNUSED);
    }

    @Test
    void aCompositeLayoutIsNotPassedOffAsThePlainOneAskedFor() {
        lustre.directoryDefault = Lov.of(Part.of(0, MIB, MIB, 1), Part.of(MIB, EOF, MIB, 4));
        write(CREATE);

        assertHint(write(CREATE, "striping_factor", "4"), "striping_factor", "4", UNUSED);
    }

    @Test
    void recognisesOnlyLustre() {
        assertThat(new LustreFileSystem())
                .matches(type -> type.recognises(Fixtures.volume("lustre", 4096)))
                .matches(type -> !type.recognises(Fixtures.volume("ext4", 4096)));
    }

    @Test
    void theRealCallsReachTheKernelAndItsRefusalIsReported() throws IOException {
        Machine.requireStrace();
        Path trace = directory.resolve("trace");

        String out = ChildJvm.of(OnLocalDisk.class)
                .launcher(
                        "strace",
                        "-f",
                        "--seccomp-bpf",
                        "-X",
                        "raw",
                        "-e",
                        "trace=ioctl,getxattr",
                        "-o",
                        trace.toString())
                .args("lustre:" + directory.resolve("a"))
                .run()
                .succeeded()
                .out();

        assertThat(Files.readString(trace)).contains("0x4008669a", "lustre.lov", "ENOTTY");
        assertThat(out).contains("status=UNUSED", "no stripe layout");
    }

    static final class OnLocalDisk {
        public static void main(String[] args) {
            try (HintIO io = HintIO.create()) {
                Info striped = Info.of("striping_factor", "2");
                Hints report = io.withFile(args[0], CREATE, striped, file -> Mono.just(file.hints()))
                        .block();
                System.out.println(report.get("striping_factor"));
            }
        }
    }
}
