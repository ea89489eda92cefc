package io.hintio.bridge.internal.lustre;

import static io.hintio.core.Hint.Status.APPLIED;
import static io.hintio.core.Hint.Status.UNUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.spi.Volume;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

class LustreTest {
    private static final Modes CREATE = Mode.WRITE.and(Mode.CREATE);
    private static final byte[] DATA = {1, 2, 3};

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

    @Test
    void createsWithTheLayoutDelayedSetsItAndReadsItBack() {
        Hints report =
                write(CREATE, "striping_unit", "4M", "striping_factor", "3", "start_iodevice", "2", "file_perm", "640");

        String magicPatternAndObject = "d00bd10b" + "00000000" + "00".repeat(16);
        assertThat(lustre.calls)
                .containsExactly(
                        "open flags=0x10821c1 mode=0640",
                        "ioctl 0x4008669a " + magicPatternAndObject + "00004000" + "0300" + "0200",
                        "close",
                        "open flags=0x80800 mode=00",
                        "ioctl 0x4008669b " + magicPatternAndObject + "00000000" + "d007" + "0000",
                        "close");
        assertHint(report, "striping_unit", "4194304", APPLIED);
        assertHint(report, "striping_factor", "3", APPLIED);
        assertHint(report, "start_iodevice", "2", APPLIED);
    }

    @ParameterizedTest
    @ValueSource(ints = {0x0BD10BD0, 0x0BD30BD0})
    void minusOneAloneStripesOverEveryTarget(int answerVersion) {
        lustre.answerMagic = answerVersion;

        Hints report = write(CREATE, "striping_factor", "-1");

        assertThat(lustre.calls.get(1)).endsWith("00000000" + "ffff" + "ffff");
        assertHint(report, "striping_factor", "8", APPLIED);
        assertHint(report, "start_iodevice", "5", APPLIED);
    }

    @Test
    void aReplacementGetsTheLayoutToo() {
        assertHint(write(Mode.WRITE.and(Mode.REPLACE), "stripe_width", "4"), "striping_factor", "4", APPLIED);
    }

    @Test
    void withoutHintsNoLayoutIsSetAndTheDirectorysIsReported() {
        assertHint(write(CREATE), "striping_unit", "1048576", APPLIED);
        assertThat(lustre.calls).noneMatch(call -> call.startsWith("ioctl 0x4008669a"));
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
        lustre.answerMagic = 0x0BD60BD0;

        assertThat(write(CREATE, "striping_factor", "4")
                        .get("striping_factor")
                        .orElseThrow()
                        .status())
                .isEqualTo(UNUSED);
    }

    @Test
    void recognisesOnlyLustre() {
        assertThat(new LustreFileSystem())
                .matches(type -> type.recognises(new Volume("lustre", 4096, 1)))
                .matches(type -> !type.recognises(new Volume("ext4", 4096, 1)));
    }

    @Test
    void theRealCallsReachTheKernelAndItsRefusalIsReported() throws IOException {
        Machine.requireStrace();
        Path trace = directory.resolve("trace");

        String out = ChildJvm.of(OnLocalDisk.class)
                .launcher("strace", "-f", "--seccomp-bpf", "-X", "raw", "-e", "trace=ioctl", "-o", trace.toString())
                .args("lustre:" + directory.resolve("a"))
                .run()
                .succeeded()
                .out();

        assertThat(Files.readString(trace)).contains("0x4008669a", "0x4008669b", "ENOTTY");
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
