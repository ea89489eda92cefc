package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.German;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopyToDescriptorTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"/dev/stdout,>", "alias,>>", "/dev/fd/7,>"})
    void writesAtThePositionThatTheScriptShares(String name, String redirection) {
        Shell.run(
                        directory,
                        "echo data > in; ln -s /dev/stdout alias; { echo before; hintio copy in " + name
                                + " 7>&1; echo after; } " + redirection + " log")
                .succeeded();
        assertThat(directory.resolve("log")).hasContent("before\ndata\nafter");
    }

    @Test
    void aFailedWriteIsNamed() {
        assertThat(Shell.run(directory, "echo data > in; hintio copy in /dev/fd/7 7> /dev/full"))
                .isEqualTo(new Child.Result(1, "", "hintio: write /dev/fd/7: No space left on device (ENOSPC)\n"));
    }

    @Test
    void failuresAreUnderstoodInAnyLanguage() {
        German.compileInto(directory);
        String script = "WRAPPER='env LOCPATH=" + directory + " LANGUAGE=de LC_ALL=" + German.LOCALE + "'\n" + """
                yes | head -c 9000000 > in
                hintio copy in /dev/stdout | head -1; echo ${PIPESTATUS[0]}
                hintio copy in /dev/stdout > /dev/full || hintio copy in /dev/fd/7 7> /dev/full
                """;

        assertThat(Shell.run(directory, script)).isEqualTo(new Child.Result(1, "y\n141\n", """
                hintio: write /dev/stdout: No space left on device (ENOSPC)
                hintio: write /dev/fd/7: No space left on device (ENOSPC)
                """));
    }

    @Test
    void aReaderThatLeavesEndsTheCopyQuietly() {
        String script = "yes | head -c 9000000 > in; hintio copy in /dev/stdout | head -1; echo ${PIPESTATUS[0]}";
        assertThat(Shell.run(directory, script)).isEqualTo(new Child.Result(0, "y\n141\n", ""));
    }
}
