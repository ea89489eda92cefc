package io.hintio.core.internal.hints;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.hintio.core.Hints;
import io.hintio.core.internal.text.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.MethodSource;

/** No input may fail an open, reach the output unescaped, or give a report that cannot be fed back. */
class HintFuzzTest {
    static List<byte[]> files() throws IOException {
        List<byte[]> seeds = new ArrayList<>(List.of(Files.readAllBytes(Path.of("../examples/site.hints"))));
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/conformance/hints"))) {
            for (Path file :
                    files.filter(it -> it.toString().endsWith(".hints")).toList()) {
                seeds.add(Files.readAllBytes(file));
            }
        }
        return seeds;
    }

    static Stream<byte[]> variables() {
        return Stream.of("*.h5:cb_nodes=4:access_style=#random,read_once#,/a/*b*:file_perm=0600", "a=#", "*:k=#")
                .map(text -> text.getBytes(UTF_8));
    }

    @MethodSource("files")
    @FuzzTest(maxDuration = "10m")
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void hintFile(byte[] content) {
        Site site = Site.of(content);
        holds(site);
        holds(site.with("HINTIO_HINT_SYNTAX", "romio"));
        for (HintReview review : site.review()) {
            printable(review.text() + review.messages() + review.replacement());
        }
    }

    @MethodSource("variables")
    @FuzzTest(maxDuration = "10m")
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void hintVariable(byte[] text) {
        holds(Site.of("").with("MPICH_MPIIO_HINTS", new String(text, UTF_8)));
    }

    private static void holds(Site site) {
        MergedHints hints = site.merge();
        Hints report = hints.report(Site.EXPLAINED);
        printable(report.toString());
        assertThat(hints.get(HintTable.CB_BUFFER_SIZE)).isBetween(1L, HintSettings.MAX_BUFFER.defaultValue());
        assertThat(hints.update(report.toInfo()).mustAgree()).isEqualTo(hints.mustAgree());
    }

    private static void printable(String text) {
        assertThat(text).isEqualTo(Printable.of(text));
    }
}
