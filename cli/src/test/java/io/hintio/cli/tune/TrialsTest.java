package io.hintio.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.testing.CephFs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the trials do to real storage, and that the lines which tune prints ask for the same. */
class TrialsTest {
    private static final Info STRIPED = Info.of("striping_factor", "4", "striping_unit", "262144");

    @TempDir
    Path directory;

    private final HintIO io = HintIO.create();

    @AfterEach
    void stop() {
        io.close();
    }

    @Test
    void keepOpenPaysForTheFirstOpenOfEachFileInEveryTrial() {
        try (ScratchDirectory scratch = new ScratchDirectory(io, directory.toString(), () -> {})) {
            Trials trials = new Trials(io, scratch, new UncachedWriter(io, null));
            Info keep = Info.of("hintio_keep_open", "1h");

            // Four opens create the files.
            assertThat(List.of(opens(trials, keep), opens(trials, Info.empty()), opens(trials, keep)))
                    .containsExactly(4L + 4, 4L + 64, 4L + 4);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aLocalDiskHasNoLayoutToTry() {
        assertThat(knobs(directory))
                .extracting(Knob::name)
                .contains("ind_wr_buffer_size")
                .noneMatch(name -> name.contains("striping"));
    }

    @Test
    void cephFuseHasLayoutsToTryButNoDirectWrites() {
        List<Knob> knobs = knobs(CephFs.directory().a());

        assertThat(knobs).flatExtracting(Knob::candidates).contains(STRIPED);
        assertThat(knobs).extracting(Knob::name).doesNotContain("direct_write");
    }

    @Test
    void storageThatReportsNoSizeIsNotTakenForFull() {
        Path ceph = CephFs.directory().a();

        assertThat(ceph.toFile().getTotalSpace()).isZero();
        assertThat(Tuner.largestFileIn(ceph)).isEqualTo(256L << 20);
    }

    @Test
    void theFileThatIsReadHasTheLayoutAndPassesTheCacheOfCephFuse() {
        try (ScratchDirectory scratch =
                new ScratchDirectory(io, CephFs.directory().a().toString(), () -> {})) {
            UncachedWriter uncached = new UncachedWriter(io, null);

            new Trials(io, scratch, uncached).seconds(Workload.READ, STRIPED);

            assertThat(uncached.wasRefused()).isFalse();
            assertThat(io.hints(scratch.resolve("trial")).block().toInfo().asMap())
                    .containsAllEntriesOf(STRIPED.asMap());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a blank", "a #sign", "line\nbreak", "a=b:c", "\"quoted\""})
    void theLineForKeepOpenHoldsBelowTheDirectoryOnly(String name) throws IOException {
        Path tuned = directory.resolve(name);
        Comparison gain = new Comparison(Workload.REOPEN, 1, new Gain(3, 2, 4, 10));
        Path hintFile =
                Files.write(directory.resolve("hints"), new KeepOpen(tuned, Duration.ofSeconds(7)).hintFileLines(gain));
        Settings strict = Settings.of(Map.of("ROMIO_HINTS", hintFile.toString(), "HINTIO_STRICT", "y"));

        try (HintIO hinted = HintIO.builder().settings(strict).build()) {
            assertThat(keepOpen(hinted.hints(tuned.resolve("sub/file")).block()))
                    .isEqualTo("7s");
            assertThat(keepOpen(hinted.hints(directory.resolve("file")).block()))
                    .isEqualTo("0s");
        }
    }

    private static String keepOpen(Hints hints) {
        return hints.get("hintio_keep_open").map(Hint::value).orElseThrow();
    }

    private List<Knob> knobs(Path place) {
        Probe probe = new Probe(io, place.resolve("probe").toString());
        return Knob.of(probe.otherDrivers(), probe::changesSomething);
    }

    private long opens(Trials trials, Info hints) {
        long before = opens();
        trials.seconds(Workload.REOPEN, hints);
        return opens() - before;
    }

    private long opens() {
        return io.stats().mounts().stream()
                .mapToLong(mount -> mount.nameCalls().get("open"))
                .sum();
    }
}
