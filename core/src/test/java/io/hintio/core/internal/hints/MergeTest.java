package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.HintTable.CB_BUFFER_SIZE;
import static io.hintio.core.internal.hints.HintTable.CB_NODES;
import static io.hintio.core.internal.hints.HintTable.IND_RD_BUFFER_SIZE;
import static io.hintio.core.internal.hints.HintTable.IND_WR_BUFFER_SIZE;
import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_READ;
import static io.hintio.core.internal.hints.HintTable.ROMIO_CB_WRITE;
import static io.hintio.core.internal.hints.Site.EXPLAINED;
import static io.hintio.core.internal.hints.Site.PATH;
import static io.hintio.core.internal.hints.Site.hint;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.Hint.Source;
import io.hintio.core.Hint.Status;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest {
    private static final Info NONE = Info.empty();

    @Test
    void reportsEachValueWithItsFileAndLine() {
        Hints report = Site.of("\n\ncb_buffer_size 4M\ncb_nodes 2").report("CB_NODES", "3");

        assertThat(hint(report, "cb_buffer_size"))
                .isEqualTo(new Hint("cb_buffer_size", "4194304", Source.FILE, "site.hints:3", Status.APPLIED, ""));
        assertThat(hint(report, "cb_nodes"))
                .isEqualTo(new Hint("cb_nodes", "3", Source.CALLER, "", Status.APPLIED, ""));
    }

    @Test
    void anInvalidWinnerGivesTheFileSystemsDefaultAndNotTheNextSource() {
        Info fileSystem = Info.of("ind_wr_buffer_size", "4M");
        MergedHints hints = Site.of("ind_wr_buffer_size 1k")
                .hints()
                .merge(PATH, Info.of("ind_wr_buffer_size", "big"), NONE, fileSystem);

        assertThat(hints.get(IND_WR_BUFFER_SIZE)).isEqualTo(4 << 20);
        assertThat(hint(hints.report(EXPLAINED), "ind_wr_buffer_size"))
                .extracting(Hint::source, Hint::status)
                .containsExactly(Source.CALLER, Status.INVALID);
    }

    @Test
    void couplingFillsOnlyWhatNoEqualOrStrongerSourceSet() {
        MergedHints same =
                Site.of("romio_no_indep_rw true\nromio_cb_read disable").merge();
        MergedHints stronger = Site.of("romio_cb_read disable").merge("romio_no_indep_rw", "true");

        assertThat(same.get(ROMIO_CB_READ)).isEqualTo(Toggle.DISABLE);
        assertThat(same.get(ROMIO_CB_WRITE)).isEqualTo(Toggle.ENABLE);
        assertThat(stronger.get(ROMIO_CB_READ)).isEqualTo(Toggle.ENABLE);
    }

    @Test
    void twoSpellingsOfOneHintInAnInfoConflict() {
        Hints report = Site.of("").report("stripe_size", "1M", "striping_unit", "2M", "STRIPING_UNIT", "1024k");

        assertThat(hint(report, "striping_unit").value()).isEqualTo("1048576");
        assertThat(report.warnings()).singleElement().asString().contains("2097152 is ignored");
    }

    @Test
    void theCapWarnsOfAHintButNotOfADefault() {
        Site site = Site.of("").with("HINTIO_MAX_BUFFER", "1M");

        assertThat(site.merge().get(CB_BUFFER_SIZE)).isEqualTo(1 << 20);
        assertThat(site.report().warnings()).isEmpty();
        assertThat(site.merge("ind_rd_buffer_size", "1T").get(IND_RD_BUFFER_SIZE))
                .isEqualTo(1 << 20);
        assertThat(site.report("ind_rd_buffer_size", "1T").warnings())
                .singleElement()
                .asString()
                .contains("HINTIO_MAX_BUFFER");
    }

    @Test
    void strictFailsEveryOpenThatWouldWarn() {
        SiteHints site = Site.of("cb_nodes many").with("HINTIO_STRICT", "y").hints();

        for (int open = 0; open < 2; open++) {
            assertThatThrownBy(() -> site.merge(PATH, NONE, NONE, NONE))
                    .hasMessageStartingWith("site.hints:1: cb_nodes cannot be \"many\"")
                    .hasMessageContaining("HINTIO_STRICT");
        }
        assertThat(Site.of("cb_nodes 2\nmy_key 1")
                        .with("HINTIO_STRICT", "y")
                        .merge()
                        .get(CB_NODES))
                .isEqualTo(2);
    }

    @Test
    void aWarningIsLoggedOnceButIsInEveryReport() {
        SiteHints site = Site.of("cb_nodes several").hints();
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream original = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            for (int open = 0; open < 1000; open++) {
                MergedHints hints = site.merge(PATH, Info.of("attempt", "" + open), NONE, NONE);
                assertThat(hints.warnings()).hasSize(1);
            }
        } finally {
            System.setErr(original);
        }
        assertThat(log.toString(UTF_8)).containsOnlyOnce("several");
    }

    @Test
    void pathsThatMatchTheSameRulesShareOneMerge() {
        SiteHints site = Site.of("*.h5 cb_nodes 2").hints();
        MergedHints first = site.merge("/a.h5", Info.of("k", "v"), NONE, NONE);

        assertThat(site.merge("/b.h5", Info.of("k", "v"), NONE, NONE)).isSameAs(first);
        assertThat(site.merge("/b.nc", Info.of("k", "v"), NONE, NONE).get(CB_NODES))
                .isZero();
    }

    @Test
    void anUpdateOverwritesTheNamedKeysAndKeepsTheRest() {
        MergedHints before =
                Site.of("ind_rd_buffer_size 1k\nind_wr_buffer_size 2k").merge();
        MergedHints after = before.update(Info.of("IND_RD_BUFFER_SIZE", "3k", "mine", "x"));

        assertThat(after.get(IND_RD_BUFFER_SIZE)).isEqualTo(3072);
        assertThat(after.source(IND_RD_BUFFER_SIZE)).isEqualTo(Source.CALLER);
        assertThat(after.source(IND_WR_BUFFER_SIZE)).isEqualTo(Source.FILE);
        assertThat(hint(after.report(EXPLAINED), "mine").status()).isEqualTo(Status.UNUSED);
        assertThat(before.get(IND_RD_BUFFER_SIZE)).isEqualTo(1024);
    }

    @Test
    void anUpdateWithOneInvalidValueFails() {
        assertThatThrownBy(() -> Site.of("").merge().update(Info.of("cb_buffer_size", "1k", "romio_ds_read", "banana")))
                .isInstanceOfSatisfying(
                        HintIOException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.INFO_VALUE))
                .hasMessageContaining("romio_ds_read cannot be \"banana\"");
    }

    @Test
    void aHintFixedAtOpenIsReportedAsUnchanged() {
        Hints report =
                Site.of("cb_nodes 2").merge().update(Info.of("cb_nodes", "3")).report(EXPLAINED);

        assertThat(hint(report, "cb_nodes").value()).isEqualTo("2");
        assertThat(hint(report, "cb_nodes").reason()).startsWith("unchanged");
        assertThat(report.warnings()).singleElement().asString().contains("cb_nodes is unchanged");
    }

    @Test
    void aReportWithTheFilesOwnValuesCanBeFedBack() {
        Info actual = Info.of("cb_nodes", "2", "striping_factor", "8", "romio_aggregator_list", "0 4");
        FileFacts facts = new FileFacts("nio", "lustre", "lustre", Set.of(), 8, Map.of(), actual, List.of(), false);
        MergedHints hints = Site.of("striping_factor -1").merge();
        Hints report = hints.report(facts);

        Hints again = hints.update(report.toInfo(), actual).report(facts);

        assertThat(hint(report, "striping_factor"))
                .extracting(Hint::value, Hint::reason)
                .containsExactly("8", "-1 was asked for");
        assertThat(again.toInfo()).isEqualTo(report.toInfo());
        assertThat(again.warnings()).isEmpty();
    }

    @Test
    void ranksAgreeOnValuesWhateverTheirSpellingAndSource() {
        Info one = Site.of("stripe_size 1M").merge("ind_rd_buffer_size", "1k").mustAgree();

        assertThat(Site.of("").merge("striping_unit", "0x100000").mustAgree()).isEqualTo(one);
        assertThat(Site.of("").merge("striping_unit", "2M").mustAgree()).isNotEqualTo(one);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            striping_factor     | 4           | ufs    | CREATE     | 1 | Lustre; this file is on ext4
            striping_factor     | 4           | lustre | CREATE     | 1 |
            striping_factor     | 4           | lustre | READ       | 1 | only when the file is created
            striping_factor     | 8           | lustre | CREATE     | 1 | the file has another layout; 8 was asked for
            start_iodevice      | 3           | lustre | CREATE     | 1 | really on ext4
            striping_unit       | 1M          | ufs    | WRITE      | 1 | not open on a group
            striping_unit       | 1M          | ufs    | WRITE      | 2 |
            cb_buffer_size      | 1M          | ufs    | READ       | 1 | not open on a group
            romio_cb_write      | enable      | ufs    | READ       | 2 | not open for writing
            ind_rd_buffer_size  | 1M          | ufs    | WRITE      | 1 | not open for reading
            ind_rd_buffer_size  | 1M          | ufs    | READ_WRITE | 1 |
            access_style        | read_mostly | ufs    | READ       | 1 | no order of access
            hintio_driver       | uring       | ufs    | READ       | 1 | nio was selected
            hintio_driver       | NIO         | ufs    | READ       | 1 |
            hintio_partner_copy | enable      | ufs    | WRITE      | 2 | a local: file
            direct_read         | true        | ufs    | READ       | 1 | O_DIRECT is refused
            romio_cb_pfr        | enable      | ufs    | READ       | 2 | without persistent file realms
            filename            | other       | ufs    | READ       | 1 | setting it does nothing
            colour              | blue        | ufs    | READ       | 1 | not a known hint
            """)
    void aHintIsAppliedOnlyWhereItChangesWhatTheFileDoes(
            String key, String value, String fileSystem, Mode mode, int ranks, String reason) {
        Map<String, String> refused = Map.of("direct_read", "O_DIRECT is refused");
        Info actual = fileSystem.equals("lustre") ? Info.of("striping_factor", "4") : NONE;
        FileFacts facts =
                new FileFacts("nio", fileSystem, "ext4", Set.of(mode), ranks, refused, actual, List.of(), false);

        Hint hint = hint(Site.of("").merge(key, value).report(facts), key);

        assertThat(hint.status()).isEqualTo(reason == null ? Status.APPLIED : Status.UNUSED);
        assertThat(hint.reason()).contains(reason == null ? "" : reason);
    }

    @Test
    void printsInRomiosFormat() {
        assertThat(RomioPrint.format(Site.of("cb_buffer_size 4M").report()))
                .contains("\nkey = cb_buffer_size            value = 4194304   \n")
                .contains("\nkey = romio_filesystem_type     value = ufs       \n");
    }
}
