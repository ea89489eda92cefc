package io.hintio.groups.transfers;

import static io.hintio.core.Hint.Status.APPLIED;
import static io.hintio.core.Hint.Status.UNUSED;
import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.bridge.internal.ceph.CephFileSystem;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.testing.CephFs;
import io.hintio.testing.Child;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import io.hintio.testing.SharedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Layouts on a real CephFS, checked through a second client. */
class CephStripingTest {
    private static final int BYTES = 1_200_000;

    private Job job;
    private Path path;
    private Path elsewhere;

    @BeforeEach
    void start() {
        Machine.requireProgram("getfattr");
        SharedDirectory directory = CephFs.directory();
        path = directory.a().resolve("data");
        elsewhere = directory.b().resolve("data");
        job = new Job(Job.driver("posix"));
    }

    @AfterEach
    void stop() {
        if (job != null) {
            job.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"CREATE, 1", "REPLACE, 1", "CREATE, 4", "REPLACE, 4"})
    void aNewFileGetsTheLayoutAskedFor(Mode mode, int ranks) throws IOException {
        if (mode == REPLACE) {
            Files.writeString(path, "old");
        }

        List<Hints> reports = write("ceph:", ranks, mode, "striping_unit", "524288", "striping_factor", "3");

        assertThat(layout()).startsWith("stripe_unit=524288 stripe_count=3 object_size=4194304");
        assertThat(reports).allSatisfy(report -> {
            assertHint(report, "striping_unit", "524288", APPLIED);
            assertHint(report, "striping_factor", "3", APPLIED);
        });
    }

    @Test
    void cephFuseIsRecognisedWithoutAPrefix() throws IOException {
        assertThat(write("", 1, CREATE, "striping_factor", "3").get(0).fileSystem())
                .isEqualTo("ceph");
        assertThat(layout()).contains("stripe_count=3");
    }

    @Test
    void theKernelsClientIsRecognisedAndOtherFuseIsNot() {
        assertThat(new CephFileSystem())
                .matches(type -> type.recognises(Fixtures.volume("ceph", 4096)))
                .matches(type -> !type.recognises(Fixtures.volume("fuse", 4096)));
    }

    @ParameterizedTest
    @CsvSource({
        "192k, 0, stripe_unit=196608 stripe_count=5 object_size=1966080, APPLIED, APPLIED",
        "64M, 2, stripe_unit=67108864 stripe_count=2 object_size=67108864, APPLIED, APPLIED",
        "0, 2, stripe_unit=1048576 stripe_count=2 object_size=2097152, APPLIED, APPLIED",
        "100000, 2, stripe_unit=1048576 stripe_count=2 object_size=2097152, UNUSED, APPLIED",
        "1G, 2, stripe_unit=1048576 stripe_count=2 object_size=2097152, UNUSED, APPLIED",
        "64k, -1, stripe_unit=65536 stripe_count=5 object_size=2097152, APPLIED, UNUSED"
    })
    void whatCephCannotTakeOrTheHintsLeaveOpenComesFromTheDirectory(
            String unit, String factor, String layout, Hint.Status unitStatus, Hint.Status factorStatus)
            throws IOException {
        String wide = "stripe_unit=1048576 stripe_count=5 object_size=2097152";
        Child.of(
                        "setfattr",
                        "-n",
                        "ceph.dir.layout",
                        "-v",
                        wide,
                        path.getParent().toString())
                .run()
                .succeeded();

        Hints report = write("ceph:", 1, CREATE, "striping_unit", unit, "striping_factor", factor)
                .get(0);

        assertThat(layout()).startsWith(layout);
        assertThat(report.get("striping_unit").orElseThrow().status()).isEqualTo(unitStatus);
        assertThat(report.get("striping_factor").orElseThrow().status()).isEqualTo(factorStatus);
    }

    @Test
    void anExistingFileKeepsItsLayoutAndAggregatorsAlignToIt() throws IOException {
        write("ceph:", 1, CREATE, "striping_unit", "192k");
        job.driver.forgetCalls();

        Hints report = write("ceph:", 4, CREATE, "striping_unit", "64k").get(3);

        assertHint(report, "striping_unit", "196608", UNUSED);
        assertThat(job.takeCalls(DriverCall.Kind.WRITE)).hasSize(4).allMatch(call -> call.offset() % 196608 == 0);
    }

    @Test
    void aBlockingOpenAsksForTheLayoutOnlyWhenItsHintsAreWanted() throws IOException {
        write("ceph:", 1, CREATE, "striping_unit", "192k");

        try (HintIO io = HintIO.create();
                BlockingFile reported = BlockingFile.open(io, path, READ, Info.empty());
                BlockingFile reactive = BlockingFile.open(io, path, WRITE, Info.empty());
                BlockingFile replaced = BlockingFile.open(io, path, READ, Info.empty())) {
            assertThat(layoutCalls(io)).isZero();

            assertThat(unitIn(reported.hints())).isEqualTo("196608");
            assertThat(unitIn(reactive.file().hints())).isEqualTo("196608");
            assertThat(unitIn(reported.hints())).isEqualTo("196608");
            assertThat(layoutCalls(io)).isEqualTo(2);

            write("ceph:", 1, REPLACE, "striping_unit", "64k");
            assertThat(unitIn(replaced.hints())).isNotEqualTo("65536");
        }
    }

    private static String unitIn(Hints report) {
        return report.get("striping_unit").map(Hint::value).orElse("");
    }

    private static long layoutCalls(HintIO io) {
        return io.stats().mounts().stream()
                .mapToLong(mount -> mount.nameCalls().getOrDefault("layout", 0L))
                .sum();
    }

    private List<Hints> write(String prefix, int ranks, Mode mode, String... hints) throws IOException {
        IntFunction<View> views = Job.interleaved(ranks, 1000, BYTES / 1000 / ranks);
        List<Hints> reports = job.run(
                ranks,
                prefix + path,
                WRITE.and(mode),
                Info.of(hints),
                (rank, file) -> file.writeAll(views.apply(rank), Fixtures.direct(Job.bytesOf(rank, views.apply(rank))))
                        .map(count -> file.hints()));
        assertThat(Files.readAllBytes(elsewhere)).isEqualTo(Job.written(new byte[BYTES], ranks, views));
        return reports;
    }

    private String layout() {
        return Child.of("getfattr", "--only-values", "-n", "ceph.file.layout", elsewhere.toString())
                .run()
                .succeeded()
                .out();
    }

    private static void assertHint(Hints report, String key, String value, Hint.Status status) {
        assertThat(report.get(key).orElseThrow())
                .extracting(Hint::value, Hint::status)
                .containsExactly(value, status);
    }
}
