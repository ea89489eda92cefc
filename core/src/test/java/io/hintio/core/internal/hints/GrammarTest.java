package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.Site.hint;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrammarTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cb_nodes 4 // four                    | cb_nodes         | 4
            cb_nodes : 4                          | cb_nodes         | 4
            cb_nodes '4'                          | cb_nodes         | 4
            cb_nodes \u201C4\u201D                | cb_nodes         | 4
            cb_config_list:*:2                    | cb_config_list   | *:2
            cb_config_list a#b//c                 | cb_config_list   | a#b//c
            access_style "Sequential, read_once"  | access_style     | read_once,sequential
            romio_cb_read yes                     | romio_cb_read    | enable
            romio_ds_read auto                    | romio_ds_read    | automatic
            direct_read enable                    | direct_read      | true
            file_perm 640                         | file_perm        | 0640
            striping_unit 8g                      | striping_unit    | 8589934592
            Stripe_Size 1m                        | striping_unit    | 1048576
            stripe_width 4                        | striping_factor  | 4
            collective_buffering false            | romio_cb_read    | disable
            collective_buffering true             | romio_cb_write   | enable
            *.h5 striping_factor 48               | striping_factor  | 48
            /scratch/* striping_factor=48 # wide  | striping_factor  | 48
            /scratch/ striping_factor 48          | striping_factor  | 48
            *.nc striping_factor 48               | striping_factor  | 0
            /scratch striping_factor 48           | striping_factor  | 0
            """)
    void readsALineWithoutAWarning(String line, String key, String value) {
        Hints report = Site.of(line).report();

        assertThat(hint(report, key).value()).isEqualTo(value);
        assertThat(report.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cb_nodez 4                     | cb_nodez is not a known hint (did you mean cb_nodes?) | cb_nodes 4
            cb_buffer_size 4 MiB           | has more than one value: 4 MiB      | cb_buffer_size 4194304
            cb_buffer_size 1,048,576       | cannot be "1,048,576"               | cb_buffer_size 1048576
            cb_buffer_size,1048576         | a blank, = or : separates           | cb_buffer_size 1048576
            cb_buffer_size 1G              | capped from 1073741824 to 268435456 | cb_buffer_size 268435456
            cb_nodes ${N}                  | expected a whole number from 0 up   | cb_nodes 0
            cb_nodes "4                    | quotes around the value             | cb_nodes 4
            file_perm 999                  | expected octal                      | file_perm 0666
            access_style random,sequential | at most one of the last three       | # access_style random,sequential
            Hints for our cluster          | Hints has more than one value       | # Hints for our cluster
            = 4                            | the line has no key                 | # = 4
            *.h5                           | a pattern, a key and a value        | # *.h5
            *.nc striping_factor 4 8 16    | has more than one value             | *.nc striping_factor 0
            """)
    void warnsOfABadLineAndCheckSaysWhatToWrite(String line, String cause, String replacement) {
        Site site = Site.of("# title\n" + line);

        assertThat(site.report().warnings())
                .singleElement()
                .asString()
                .startsWith("site.hints:2: ")
                .contains(cause);
        assertThat(site.review()).singleElement().satisfies(review -> {
            assertThat(review.bad()).isTrue();
            assertThat(review.replacement()).containsExactly(replacement);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cb_buffer_size 4M                             | ROMIO reads cb_buffer_size as 4;   | cb_buffer_size 4194304
            cb_nodes=4                                    | ROMIO ignores this line            | cb_nodes 4
            stripe_width 4                                | ROMIO ignores this line            | striping_factor 4
            romio_cb_read enable\\r                        | this file has CR                   | romio_cb_read enable
            striping_unit 4294967296                      | ROMIO reads striping_unit as 0     | # striping_unit 4294967296
            romio_no_indep_rw true\\nromio_cb_read disable | ROMIO enables romio_cb_read        | romio_cb_read enable
            romio_synchronized_flush disable              | romio_synchronized_flush as enable | # romio_synchronized_flush disable
            """)
    void checkFindsAGoodLineThatRomioMisreads(String lines, String cause, String replacement) {
        assertThat(Site.of(lines.translateEscapes()).review()).singleElement().satisfies(review -> {
            assertThat(review).matches(it -> it.differs() && !it.bad());
            assertThat(review.messages()).singleElement().asString().contains(cause);
            assertThat(review.replacement()).containsExactly(replacement);
        });
    }

    @Test
    void pathLinesAndKeysThatRomioLacksAreOnlyNotes() {
        assertThat(Site.of("*.h5 cb_nodes 4\naccess_style random\nsite_colour blue")
                        .review())
                .hasSize(3)
                .noneMatch(review -> review.bad() || review.differs());
    }

    @Test
    void checkKnowsTheSyntaxOfAnAggregatorList() {
        assertThat(Site.of("cb_config_list n01:2,n02,*:0").review()).isEmpty();
        assertThat(Site.of("cb_config_list n01,node*:2").review())
                .singleElement()
                .matches(review -> review.bad() && review.messages().get(0).contains("node*:2"));
    }

    @Test
    void utf16IsNamedOnce() {
        assertThat(Site.of("cb_nodes 4\r\nstriping_factor 2\r\n".getBytes(UTF_16))
                        .report()
                        .warnings())
                .singleElement()
                .asString()
                .contains("save it as UTF-8");
    }

    @Test
    void controlCharactersAreEscapedInWarningsAndReports() {
        Hints report = Site.of("cb_nodes \u001b[2J\nevil\u0007 \u202Etext").report();

        assertThat(report.warnings()).singleElement().asString().contains("\"\\u001b[2J\"");
        assertThat(hint(report, "evil\\u0007").value()).isEqualTo("\\u202etext");
    }

    @Test
    void aFileOfSomethingElseGivesABoundedNumberOfWarnings() {
        assertThat(Site.of("some line of prose\n".repeat(5000)).report().warnings())
                .hasSize(101)
                .endsWith("and 4900 more warnings about hints");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *:cb_nodes=4                                | cb_nodes       | 4
            *.nc:cb_nodes=2,*.h5:direct_read=y:cb_nodes=4 | cb_nodes     | 4
            /scratch/*:cb_nodes=4,*:cb_nodes=2          | cb_nodes       | 4
            out.h5:cb_nodes=4                           | cb_nodes       | 4
            ut.h5:cb_nodes=4                            | cb_nodes       | 0
            cb_nodes=4                                  | cb_nodes       | 4
            * : cb_nodes = 4 ,                          | cb_nodes       | 4
            *:cb_config_list=#a:2,*:1#:cb_nodes=4       | cb_config_list | a:2,*:1
            """)
    void readsCraysFormFromBothVariables(String text, String key, String value) {
        for (String variable : new String[] {"HINTIO_HINTS", "MPICH_MPIIO_HINTS"}) {
            Hints report = Site.of("").with(variable, text).report();

            assertThat(hint(report, key).value()).isEqualTo(value);
            assertThat(hint(report, key).where()).isEqualTo(value.equals("0") ? "" : variable);
            assertThat(report.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"*:cb_config_list=*:2", "'*:cb_config_list=a,b'", "*:cb_config_list=#a", "*.h5", "*:=4"})
    void aFaultyVariableWarnsAndShowsTheForm(String text) {
        assertThat(Site.of("").with("HINTIO_HINTS", text).report().warnings())
                .singleElement()
                .asString()
                .startsWith("HINTIO_HINTS: ")
                .contains("pattern:key=value");
    }

    @Test
    void romioSyntaxSaysWhichLinesItLoses() {
        Hints report = Site.of("*.h5 cb_nodes 4\naccess_style=random\nhintio_driver nio")
                .with("HINTIO_HINT_SYNTAX", "romio")
                .report();

        assertThat(hint(report, "cb_nodes").source()).isEqualTo(Hint.Source.DEFAULT);
        assertThat(hint(report, "hintio_driver").value()).isEqualTo("nio");
        assertThat(report.warnings()).hasSize(2).allMatch(warning -> warning.contains("HINTIO_HINT_SYNTAX=romio"));
    }

    @Test
    void aPatternBuiltToBacktrackStillEnds() {
        String pattern = "*a".repeat(2000) + "*b*";

        MergedHints hints = Site.of(pattern + " cb_nodes 4")
                .hints()
                .merge("/" + "a".repeat(4000), Info.empty(), Info.empty(), Info.empty());

        assertThat(hints.get(HintTable.CB_NODES)).isZero();
    }
}
