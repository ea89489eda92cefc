package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KnownFaultsTest {
    private static final Path PROJECT = Path.of("../..");
    private static final Pattern NAMED_TEST = Pattern.compile("`(\\w+(?:Test|IT|Contract))(?:#(\\w+))?`");

    @Test
    void everyTestThatTheReadmeNamesExists() throws IOException {
        Map<String, String> sources = testSources();

        List<MatchResult> named = NAMED_TEST
                .matcher(Files.readString(Path.of("../README.md")))
                .results()
                .toList();

        assertThat(named).hasSizeGreaterThan(50);
        assertThat(named.stream()
                        .filter(test -> !exists(sources.get(test.group(1)), test.group(2)))
                        .map(MatchResult::group))
                .as("tests that do not exist")
                .isEmpty();
    }

    @Test
    void nothingOnTheClassPathReportsUsage() {
        assertThat(System.getProperty("java.class.path").split(File.pathSeparator))
                .anyMatch(entry -> entry.contains("chronicle-bytes"))
                .noneMatch(entry -> entry.contains("chronicle-analytics"));
    }

    private static boolean isSource(Path file) {
        return file.toString().endsWith(".java") && !file.toString().contains("/target/");
    }

    private static boolean exists(String source, String method) {
        return source != null && (method == null || source.contains("void " + method + "("));
    }

    /** By class name. Classes of one name in several packages are joined. */
    private static Map<String, String> testSources() throws IOException {
        Map<String, String> sources = new HashMap<>();
        try (Stream<Path> files = Files.walk(PROJECT)) {
            for (Path file : files.filter(KnownFaultsTest::isSource).toList()) {
                sources.merge(
                        file.getFileName().toString().replace(".java", ""), Files.readString(file), String::concat);
            }
        }
        return sources;
    }
}
