package io.hintio.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.Stats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The summary's advice on names, reopened files and stripes, from counters that are made up. */
class SummaryAdviceTest {
    private static final String KEEP_OPEN = "try the hint \"hintio_keep_open 30s\"";
    private static final Hints DEFAULTS = hints("nfs", "hintio_keep_open", "0s", Hint.Source.DEFAULT);

    private long nanos;
    private final StatsSummary summary = new StatsSummary(() -> nanos);

    @Test
    void filesThatAreReadAgainAndAgainCallForKeepOpenAndItsStalenessIsSaid() {
        readInTurns(4, 25);

        assertThat(text())
                .containsOnlyOnce(KEEP_OPEN)
                .contains("(mount /remote: 96 of 100 read-only opens", "miss another program's change for up to 30 s");
    }

    @Test
    void aFewRepeatsAreNotWorthIt() {
        readInTurns(4, 10);

        assertThat(text()).doesNotContain(KEEP_OPEN);
    }

    @Test
    void norAreRepeatsAmongManyFirstOpens() {
        readInTurns(1, 100);
        readInTurns(200, 1);

        assertThat(text()).doesNotContain(KEEP_OPEN);
    }

    @Test
    void turnsOverMoreFilesThanAreKeptWouldSaveNothing() {
        readInTurns(257, 5);
        assertThat(text()).doesNotContain(KEEP_OPEN);

        readInTurns(256, 20);
        assertThat(text()).contains(KEEP_OPEN);
    }

    @Test
    void opensThatAreFarApartWouldSaveNothing() {
        for (int i = 0; i < 100; i++) {
            readInTurns(1, 1);
            nanos += Duration.ofSeconds(31).toNanos();
        }

        assertThat(text()).doesNotContain(KEEP_OPEN);
    }

    @Test
    void aWriteBetweenTheReadsWouldEndTheSharing() {
        for (int i = 0; i < 100; i++) {
            close("/remote/f", Mode.WRITE, 1, DEFAULTS, 0);
            close("/remote/f", Mode.READ, 1, DEFAULTS, 0);
        }

        assertThat(text()).doesNotContain(KEEP_OPEN);
    }

    @Test
    void opensThatCannotShareOrHaveTheHintAlreadyAreLeftAlone() {
        for (int i = 0; i < 100; i++) {
            close("/remote/group", Mode.READ, 2, DEFAULTS, 0);
            close("/remote/link", Mode.READ.and(Mode.NO_FOLLOW), 1, DEFAULTS, 0);
            close("/remote/set", Mode.READ, 1, hints("nfs", "hintio_keep_open", "0s", Hint.Source.FILE), 0);
        }

        assertThat(text()).doesNotContain(KEEP_OPEN);
    }

    @Test
    void aLocalMountGetsNoAdviceOnNames() {
        readInTurns(4, 25);

        assertThat(summary.text(total(mount("/remote", 100, 900)), mount -> true))
                .doesNotContain(KEEP_OPEN, "dominate");
    }

    @Test
    void onlyTheMountWhereMostCallsAreAboutNamesIsNamed() {
        readInTurns(100, 1);

        assertThat(text(mount("/remote", 100, 0), mount("/idle", 3, 3))).doesNotContain("dominate");
        assertThat(text(mount("/remote", 100, 300), mount("/idle", 3, 3)))
                .containsOnlyOnce("dominate")
                .contains("calls about names dominate on mount /remote: 400 of 500 calls, most often stat (300)");
        assertThat(text(mount("/no\nfiles", 0, 64))).contains("dominate on mount /no\\nfiles: 64 of 64 calls");
    }

    @ParameterizedTest
    @CsvSource({
        "lustre, 1, 1024, CREATE, true",
        "beegfs, 1, 1024, REPLACE, true",
        "lustre, 1, 1023, CREATE, false",
        "lustre, 2, 1024, CREATE, false",
        "lustre, 1, 1024, UNIQUE_OPEN, false",
        "ceph, 1, 1024, CREATE, false"
    })
    void aLargeNewFileOnOneServerCallsForStripes(
            String fileSystem, String stripes, long mib, Mode mode, boolean suggested) {
        Hints hints = hints(fileSystem, "striping_factor", stripes, Hint.Source.DEFAULT);

        close("/remote/big", Mode.WRITE.and(mode), 1, hints, mib << 20);

        assertThat(text().contains("try the hint \"striping_factor 4\" (/remote/big: "))
                .isEqualTo(suggested);
    }

    private void readInTurns(int files, int turns) {
        for (int open = 0; open < files * turns; open++) {
            close("/remote/" + open % files, Mode.READ, 1, DEFAULTS, 0);
        }
    }

    /** A file that made one call. */
    private void close(String name, Modes modes, int ranks, Hints hints, long writtenBytes) {
        Stats stats = writtenBytes == 0
                ? new Stats(transfers(1, 1), transfers(0, 0), 0, 0, 1, 0, 0, 0, List.of())
                : new Stats(transfers(0, 0), transfers(1, writtenBytes), 0, 0, 1, 0, 0, 0, List.of());
        summary.fileClosed(new ClosedFile(name, Path.of(name), "/remote", modes.toSet(), ranks, stats, hints));
    }

    private String text() {
        return text(mount("/remote", 1, 0));
    }

    private String text(Stats.Mount... mounts) {
        return summary.text(total(mounts), mount -> false);
    }

    private static Stats total(Stats.Mount... mounts) {
        return new Stats(
                transfers(0, 0),
                transfers(0, 0),
                0,
                0,
                0,
                0,
                0,
                0,
                Stream.of(mounts).toList());
    }

    private static Stats.Mount mount(String point, long opens, long stats) {
        return new Stats.Mount(point, "nfs4", 0, 0, Map.of("open", opens, "stat", stats), false);
    }

    private static Stats.Transfers transfers(long calls, long bytes) {
        return new Stats.Transfers(calls, bytes, List.of(calls, 0L), calls, bytes, Duration.ofMillis(calls));
    }

    private static Hints hints(String fileSystem, String key, String value, Hint.Source source) {
        return new Hints(
                "nio", fileSystem, List.of(new Hint(key, value, source, "", Hint.Status.APPLIED, "")), List.of());
    }
}
