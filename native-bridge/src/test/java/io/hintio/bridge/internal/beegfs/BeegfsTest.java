package io.hintio.bridge.internal.beegfs;

import static io.hintio.core.Hint.Status.APPLIED;
import static io.hintio.core.Hint.Status.UNUSED;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.hintio.HintIO;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.Errno;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.group.Group;
import io.hintio.internal.runtime.Failures;
import io.hintio.testing.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class BeegfsTest {
    private static final byte[] DATA = {1, 2, 3};

    private final StandIn beegfs = new StandIn();
    private final HintIO io =
            HintIO.builder().component(new BeegfsFileSystem(beegfs)).build();

    @TempDir
    Path directory;

    @AfterEach
    void nothingStaysOpen() {
        io.close();
        assertThat(beegfs.descriptors).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "CREATE, 1M, 3, 1048576, APPLIED, 3",
        "REPLACE, 1M, 3, 1048576, APPLIED, 3",
        "CREATE, 64k, 0, 65536, APPLIED, 4",
        "CREATE, 0, -1, 524288, APPLIED, 8",
        "CREATE, 192k, 2, 524288, UNUSED, 2",
        "CREATE, 4G, 2, 524288, UNUSED, 2"
    })
    void aNewFileGetsWhatBeegfsCanTakeAndTheRestFromItsDirectory(
            Mode mode, String unit, String factor, String chunk, Hint.Status status, String targets) {
        Hints report = write(io, mode, "striping_unit", unit, "striping_factor", factor);

        assertHint(report, "striping_unit", chunk, status);
        assertHint(report, "striping_factor", targets, APPLIED);
    }

    @ParameterizedTest
    @CsvSource({"6, 4, 6", "3, 4, 4", "6, 2, 2"})
    void aGroupsFileGetsATargetForEachHostUnlessItsDirectoryHasAPattern(int hosts, int ofDirectory, String targets) {
        beegfs.ofDirectory = new StandIn.Pattern(512 << 10, ofDirectory, 0);
        List<String> names =
                IntStream.range(0, hosts).mapToObj(host -> "host" + host).toList();
        assertThat(Flux.fromIterable(Group.inProcess(names))
                        .flatMap(group -> io.withFile(
                                group,
                                "beegfs:" + directory.resolve("a"),
                                Mode.WRITE.and(Mode.CREATE),
                                file -> Mono.just(file.hints())))
                        .map(report ->
                                report.get("striping_factor").orElseThrow().value())
                        .collectList()
                        .block())
                .containsOnly(targets);
        assertThat(directory.toFile().list()).containsExactly("a");
    }

    @Test
    void anExistingFileKeepsItsLayoutAndPermissions() {
        write(io, Mode.CREATE, "striping_factor", "2", "file_perm", "640");

        assertHint(write(io, Mode.CREATE, "striping_factor", "3"), "striping_factor", "2", UNUSED);
        assertThat(beegfs.patterns.get(directory.resolve("a")).mode()).isEqualTo(0640);
    }

    @ParameterizedTest
    @CsvSource({"posix, 2", "nio, 0"})
    void anOpenClosesNoDescriptorOfTheFileAndSoDropsNoLock(String driver, String targets) {
        write(io, Mode.CREATE, "striping_factor", "2");

        Hints report = write(io, Mode.CREATE, "hintio_driver", driver);

        assertThat(beegfs.closed).containsOnly(directory);
        assertThat(report.get("striping_factor").map(Hint::value)).contains(targets);
    }

    @Test
    void theLayoutOfAFileThatIsNotOpenIsReportedToo() {
        write(io, Mode.CREATE, "striping_factor", "2");

        assertHint(io.hints("beegfs:" + directory.resolve("a")).block(), "striping_factor", "2", APPLIED);
    }

    @Test
    void whereTheKernelRefusesTheCallsTheFileIsStillWritten() {
        try (HintIO real = HintIO.create()) {
            Hint count = write(real, Mode.CREATE, "striping_factor", "2")
                    .get("striping_factor")
                    .orElseThrow();

            assertThat(count.reason()).contains("no stripe layout");
        }
    }

    /** The JDK passes on only the C library's text. */
    @ParameterizedTest
    @CsvSource({"7, E2BIG", "34, ERANGE", "70, ECOMM", "121, EREMOTEIO"})
    void theErrnosOfItsClientKeepTheirNamesOnEveryDriver(int number, Errno errno) {
        String text = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                .getFunction("strerror")
                .invokeString(new Object[] {number}, false);

        assertThat(Linux.failure(number).errno()).contains(errno);
        assertThat(Failures.of(new IOException(text)).errno()).contains(errno);
    }

    @Test
    void recognisesOnlyBeegfs() {
        assertThat(new BeegfsFileSystem())
                .matches(type -> type.recognises(Fixtures.volume("beegfs", 4096)))
                .matches(type -> !type.recognises(Fixtures.volume("ext4", 4096)));
    }

    private Hints write(HintIO through, Mode mode, String... hints) {
        Path path = directory.resolve("a");
        Hints report = through.withFile(
                        "beegfs:" + path,
                        Mode.WRITE.and(mode),
                        Info.of(hints),
                        file -> file.write(0, ByteBuffer.wrap(DATA)).thenReturn(file.hints()))
                .block();
        assertThat(path).hasBinaryContent(DATA);
        return report;
    }

    private static void assertHint(Hints report, String key, String value, Hint.Status status) {
        assertThat(report.get(key).orElseThrow())
                .extracting(Hint::value, Hint::status)
                .containsExactly(value, status);
    }
}
