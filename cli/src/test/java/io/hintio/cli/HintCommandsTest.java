package io.hintio.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code hints} and {@code check}. */
class HintCommandsTest {
    @TempDir
    Path directory;

    private Path hintFile(String text) throws IOException {
        return Files.writeString(directory.resolve("site.hints"), text);
    }

    @Test
    void hintsGivesEachValueWithItsSourceAndDoesNotCreateTheFile() throws IOException {
        hintFile("ind_rd_buffer_size 1M\nstriping_factor 4\ncb_buffer_size 4M\n\ncb_nodez 2\n");

        Child.Result result = Cli.child("hints", "out.dat", "--hint", "ind_rd_buffer_size=8k", "--json")
                .directory(directory)
                .env("ROMIO_HINTS", "site.hints")
                .run()
                .succeeded();

        JsonObject report = new JsonObject(result.out());
        JsonObject hints = report.getJsonObject("hints");
        String warning = "site.hints:5: cb_nodez is not a known hint (did you mean cb_nodes?)";
        assertThat(hints.getJsonObject("ind_rd_buffer_size").getMap())
                .containsEntry("value", "8192")
                .containsEntry("source", "caller");
        assertThat(hints.getJsonObject("cb_buffer_size").getMap())
                .containsEntry("value", "4194304")
                .containsEntry("source", "file")
                .containsEntry("where", "site.hints:3")
                .containsEntry("status", "applied");
        assertThat(hints.getJsonObject("striping_factor").getString("status")).isEqualTo("unused");
        assertThat(hints.getJsonObject("striping_factor").getString("reason")).contains("Lustre");
        assertThat(report.getJsonArray("warnings")).containsExactly(warning);
        assertThat(result.err()).containsOnlyOnce(warning);
        assertThat(directory.resolve("out.dat")).doesNotExist();
    }

    @Test
    void hintsPrintsWhatWasSetFirstAndEscapesIt() {
        Child.Result result = Cli.run("hints", "gpfs:" + directory.resolve("a"), "--hint", "mine=\u001b[2J")
                .succeeded();

        assertThat(result.out().lines().skip(1).limit(4))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("filesystem: gpfs"),
                        line -> assertThat(line).isEmpty(),
                        line -> assertThat(line).matches("HINT +VALUE +SOURCE +STATUS +NOTE"),
                        line -> assertThat(line).matches("mine +\\\\u001b\\[2J +caller +unused +not a known hint"));
    }

    @Test
    void hintsShowsTheDefaultsOnlyOnRequest() {
        Path file = directory.resolve("a");

        assertThat(Cli.run("hints", file).succeeded().out())
                .contains("hintio_mount", "hintio_trust")
                .doesNotContain("cb_nodes");
        assertThat(Cli.run("hints", file, "--all").succeeded().out()).containsPattern("cb_nodes +0 +default");
    }

    @Test
    void hintsWorksWhereTheDirectoriesDoNotExistYet() {
        Child.Result result = Cli.run("hints", directory.resolve("not/yet/file"), "--hint", "cb_nodes=3");

        assertThat(result.succeeded().out()).contains("driver: ").containsPattern("cb_nodes +3 +caller");
        assertThat(directory.resolve("not")).doesNotExist();
    }

    @Test
    void checkListsEachFaultWithTheLineToWrite() throws IOException {
        Path file = hintFile("cb_buffer_size 4M\n*.h5 cb_nodes 2\nstriping_unit 1 MiB\n");

        Child.Result result = Cli.run("check", file);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out().replace(file.toString(), "F")).isEqualToNormalizingNewlines("""
                F:1: differs: ROMIO reads cb_buffer_size as 4; hintio reads 4194304
                    found: cb_buffer_size 4M
                    write: cb_buffer_size 4194304
                F:2: note: a path line, which ROMIO skips
                F:3: bad: striping_unit has more than one value: 1 MiB; the line is skipped
                    found: striping_unit 1 MiB
                    write: striping_unit 1048576
                F: 2 lines need a change
                """);
    }

    @Test
    void aLineInAnotherEncodingIsReportedAndACommentInItIsNot() throws IOException {
        Path file =
                Files.writeString(directory.resolve("latin"), "# m\u00fcller\n/m\u00fcller/ cb_nodes 2\n", ISO_8859_1);

        assertThat(Cli.run("check", file).out())
                .contains(":2: bad: this line is not UTF-8 text; save the file as UTF-8")
                .contains("1 line needs a change");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
            *.{h5,nc} cb_nodes 2           @ it matches only names that have its {
            *.h5,*.nc cb_nodes 2           @ it matches only names that have its ,
            *.h5: cb_nodes 2               @ it matches only names that have its :
            /scratch/$USER/ cb_nodes 2     @ it matches only names that have its $
            /scratch/my run/* cb_nodes 2   @ have * in place of each blank
            "/scratch/my run/" cb_nodes 2  @ have * in place of each blank
            run.h5 cb_nodes 2              @ a pattern must start with / or *
            export cb_nodes 4              @ export has more than one value
            cb_nodes 2 striping_factor 8   @ cb_nodes has more than one value
            """)
    void checkExplainsAPatternThatWillNotMatchWhatWasMeant(String line, String explanation) throws IOException {
        assertThat(Cli.run("check", hintFile(line + "\n")).out()).contains(explanation);
    }

    @Test
    void checkNamesTheNulByteThatHidesALaterLineFromRomio() throws IOException {
        assertThat(Cli.run("check", hintFile("# note\0\ncb_buffer_size 4194304\n"))
                        .out())
                .contains("(ROMIO stops at the NUL byte in line 1)");
    }

    @Test
    void checkPassesAFileWithOnlyNotes() throws IOException {
        assertThat(Cli.run("check", hintFile("access_style random\n"))
                        .succeeded()
                        .out())
                .contains("note: ROMIO does not have access_style");
    }

    @Test
    void checkOfAMissingFileIsOneLine() {
        Child.Result result = Cli.run("check", directory.resolve("absent"));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("absent: no such file");
    }
}
