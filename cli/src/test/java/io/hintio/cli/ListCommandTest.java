package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.FileInfo;
import io.hintio.testing.Child;
import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListCommandTest {
    private static final String TREE =
            "mkdir -p t/sub; echo abc > t/sub/file; ln -s sub t/link; mkfifo t/pipe; chmod 4644 t/sub/file\n";

    @TempDir
    Path directory;

    private List<String> lines(String script) {
        return Shell.run(directory, TREE + script).succeeded().out().lines().toList();
    }

    @Test
    void listsOneLevelUnderTheNameAsItWasGiven() {
        assertThat(lines("hintio list ufs:t/"))
                .map(line -> line.charAt(0) + line.substring(line.indexOf(" ufs:")))
                .containsExactlyInAnyOrder("d ufs:t/sub", "l ufs:t/link -> sub", "? ufs:t/pipe");
    }

    @Test
    void aFileIsListedItself() {
        assertThat(lines("touch -d @1600000000 t/sub/file; hintio list -r t/sub/file"))
                .singleElement()
                .asString()
                .matches("-rwSr--r-- \\S+ +\\S+ +4 2020-09-13T12:26:40Z t/sub/file");
    }

    @Test
    void followsOnlyTheLinkThatWasNamed() {
        List<JsonObject> entries = lines("ln -s $PWD/t top; hintio list --recursive --json top").stream()
                .map(JsonObject::new)
                .toList();
        assertThat(entries)
                .map(entry -> entry.getString("kind") + " " + entry.getString("path"))
                .containsExactlyInAnyOrder("directory top/sub", "file top/sub/file", "link top/link", "other top/pipe");
        assertThat(entries)
                .filteredOn(entry -> entry.getString("kind").equals("file"))
                .map(entry -> entry.getLong("size") + " " + entry.getString("permissions"))
                .containsExactly("4 4644");
        assertThat(entries)
                .filteredOn(entry -> entry.containsKey("target"))
                .map(entry -> entry.getString("target"))
                .containsExactly("sub");
    }

    @Test
    void anOddNameStaysOneLineOfTextAndValidJson() {
        List<String> lines = lines("""
                mkdir o; touch o/$'a\\n\\e"\\xc3\\xa9\\xff'; export LC_ALL=C
                hintio list o; hintio list --json o
                """);
        assertThat(lines).hasSize(2);
        assertThat(lines.get(0)).endsWith(" o/a\\n\\u001b\"é\\xff");
        JsonObject entry = new JsonObject(lines.get(1));
        assertThat(entry.getString("path")).isEqualTo("o/a\n\033\"é\uFFFD");
        assertThat(entry.getString("path_base64")).isEqualTo("by9hChsiw6n/");
    }

    @Test
    void aBackslashIsNotTakenForAnEscape() {
        assertThat(lines("mkdir o; touch o/$'a\\n' 'o/a\\n' o/$'\\\\\\xff'; hintio list o"))
                .map(line -> line.substring(line.indexOf(" o/") + 3))
                .containsExactlyInAnyOrder("a\\n", "a\\\\n", "\\\\\\xff");
    }

    @Test
    void aLargeAccountNumberIsNotNegative() {
        FileInfo.Identity identity = new FileInfo.Identity(1, 1);
        Path path = Path.of("f");
        FileInfo entry = new FileInfo(
                path, FileInfo.Kind.FILE, 0, Instant.EPOCH, Instant.EPOCH, 0, "-294967296", "-2", identity, 1);

        assertThat(EntryFormat.values())
                .allSatisfy(format -> assertThat(format.line(entry, path, null)).contains("4000000000", "4294967294"));
    }

    @Test
    void anUnreadableDirectoryIsNamedAndTheRestIsListed() {
        Child.Result result =
                Shell.run(directory, Shell.withoutPrivileges() + TREE + "chmod 0 t/sub; hintio list -r t");
        assertThat(result.exitCode()).isOne();
        assertThat(result.out()).hasLineCount(3);
        assertThat(result.err()).hasLineCount(1).contains("t/sub: Permission denied");
    }

    @Test
    void aMissingPathIsOneLine() {
        Child.Result result = Cli.run("list", directory.resolve("absent"));
        assertThat(result.exitCode()).isOne();
        assertThat(result.err()).hasLineCount(1).contains("absent: No such file");
    }

    @Test
    void aReaderThatLeavesEndsTheListingQuietly() {
        String script = "seq 5000 | xargs touch; hintio list -r . | head -1 | wc -l; echo ${PIPESTATUS[0]}";
        assertThat(Shell.run(directory, script)).isEqualTo(new Child.Result(0, "1\n141\n", ""));
    }
}
