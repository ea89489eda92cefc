package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.HintTable.CB_NODES;
import static io.hintio.core.internal.hints.HintTable.DIRECT_READ;
import static io.hintio.core.internal.hints.HintTable.DIRECT_WRITE;
import static io.hintio.core.internal.hints.Site.hint;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What sites already set for ROMIO and for Cray's MPI-IO. */
class SiteHabitsTest {
    private static final Site STRICT = Site.of("").with("HINTIO_STRICT", "y");

    @Test
    void craysDirectIoTurnsOnBothDirections() {
        MergedHints hints = STRICT.with("MPICH_MPIIO_HINTS", "*:direct_io=1").merge();

        assertThat(hints.get(DIRECT_READ)).isTrue();
        assertThat(hints.get(DIRECT_WRITE)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "romio_cb_fr_types aar",
                "romio_visibility_immediate true",
                "mpi_memory_alloc_kinds mpi,system",
                "panfs_layout_type 3",
                "romio_pvfs2_listio_read enable",
                "romio_daos_obj_class SX",
                "cray_cb_write_lock_mode 2",
                "cray_cb_nodes_multiplier 4",
                "cb_align 2"
            })
    void aKeyThatDoesNothingHereIsKnownAndSaysWhy(String line) {
        Site site = Site.of(line).with("HINTIO_STRICT", "y");

        Hint hint = hint(site.report(), line.substring(0, line.indexOf(' ')));

        assertThat(hint.status()).isEqualTo(Hint.Status.UNUSED);
        assertThat(hint.reason()).isNotEmpty().doesNotContain("not a known hint");
        assertThat(site.review()).noneMatch(review -> review.bad() || review.differs());
    }

    @Test
    void underRomiosSyntaxCraysSpellingSaysWhyItIsUnused() {
        Hints report =
                Site.of("direct_io true").with("HINTIO_HINT_SYNTAX", "romio").report();

        assertThat(hint(report, "direct_io").reason()).startsWith("ROMIO does not know this spelling");
    }

    @Test
    void anotherLibrarysKeyIsListedOnlyIfItIsSet() {
        assertThat(STRICT.report().get("panfs_layout_type")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "TRUE"})
    void aDirectVariableBeatsEvenTheCallerInItsOwnDirection(String value) {
        Hints report = STRICT.with("MPIO_DIRECT_WRITE", value).report("direct_write", "false");

        assertThat(hint(report, "direct_write"))
                .extracting(Hint::value, Hint::source, Hint::status)
                .containsExactly("true", Hint.Source.ENVIRONMENT, Hint.Status.APPLIED);
        assertThat(hint(report, "direct_read").value()).isEqualTo("false");
    }

    @Test
    void aDirectVariableThatIsFalseLeavesItToTheHints() {
        Hints report = STRICT.with("MPIO_DIRECT_READ", "false").report("direct_read", "true");

        assertThat(hint(report, "direct_read").value()).isEqualTo("true");
        assertThat(report.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"MPIO_DIRECT_READ, 1", "MPIO_DIRECT_READ, True", "ROMIO_WRITE_AGGMETHOD, 2", "GPFSMPIO_DEVNULLIO, 1"})
    void aVariableThatDoesNothingWarnsAndFailsNoOpen(String variable, String value) {
        Hints report = STRICT.with(variable, value).report();

        assertThat(report.warnings()).singleElement().asString().contains(variable, "is not applied");
        assertThat(hint(report, "direct_read").value()).isEqualTo("false");
    }

    @Test
    void aVariableAtRomiosDefaultNeedsNoWord() {
        assertThat(STRICT.with("ROMIO_TUNEGATHER", "1").report().warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wrfout_d0[1-2]* | /run/wrfout_d02_x | true
            wrfout_d0[1-2]* | /run/wrfout_d03_x | false
            *.h?            | /run/a.h5         | true
            *.h?            | /run/a.h          | false
            /run/?.dat      | /run/😀.dat       | true
            out[!0-4]       | /run/out5         | true
            out[^0-4]       | /run/out4         | false
            a[]-]           | /a-               | true
            a[*]b           | /axb              | false
            ?[b             | /a[b              | true
            /run[1]/        | /run[1]/a         | true
            """)
    void craysPatternsHaveTheShellsWildcards(String pattern, String path, boolean matches) {
        Site site = STRICT.with("MPICH_MPIIO_HINTS", pattern + ":cb_nodes=3");

        assertThat(aggregators(site, path)).isEqualTo(matches ? 3 : 0);
    }

    @Test
    void inAHintFileOnlyTheStarIsAWildcard() {
        Site site = Site.of("/run[1]/?/ cb_nodes 3");

        assertThat(aggregators(site, "/run[1]/?/a")).isEqualTo(3);
        assertThat(aggregators(site, "/run1/x/a")).isZero();
        assertThat(site.review().get(0).messages()).singleElement().asString().contains("? and [ are no wildcards");
    }

    @Test
    void aCrayPatternMatchesAsItsRegularExpressionDoes() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String pattern = "/" + some(random, 6, "a", "b", "*", "?", "[ab]", "[^a]") + "?";
            String path = "/" + some(random, 9, "a", "b", "c");

            assertThat(new CrayPattern(pattern).matches(path))
                    .as("%s on %s", pattern, path)
                    .isEqualTo(path.matches(pattern.replace("?", ".").replace("*", ".*")));
        }
    }

    @Test
    @Timeout(20)
    void aPatternOfManyStarsDoesNotBacktrack() {
        assertThat(new CrayPattern("*a?".repeat(1000) + "*[b]*").matches("/" + "a".repeat(4095)))
                .isFalse();
    }

    private static int aggregators(Site site, String path) {
        return site.hints()
                .merge(path, Info.empty(), Info.empty(), Info.empty())
                .get(CB_NODES);
    }

    private static String some(Random random, int most, String... pieces) {
        return random.ints(random.nextInt(most), 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(Collectors.joining());
    }
}
