package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.Site.hint;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.hints.HintFileCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case gives a file, a caller's info, what hintio must report, and what MPICH 5.0.2 made of the same input. */
class ConformanceTest {
    private static final Path CASES = Path.of("src/test/resources/conformance/hints");
    private static final Settings NO_SETTINGS = Settings.of(Map.of());

    /** The files that hintio reads without a warning, and from which ROMIO gets the same values. */
    private static final Set<String> CLEAN = Set.of(
            "plain",
            "empty-file",
            "comment-column-zero",
            "comment-indented",
            "tabs-and-spaces",
            "blank-lines",
            "caller-beats-file",
            "caller-first-and-last",
            "caller-empty-value",
            "no-trailing-newline",
            "unknown-keys",
            "no-indep-rw",
            "no-indep-rw-beats-caller",
            "no-indep-rw-caller-false");

    static List<Named<JsonNode>> cases() throws IOException {
        List<Named<JsonNode>> cases = new ArrayList<>();
        new ObjectMapper()
                .readTree(CASES.resolve("expected.json").toFile())
                .forEach(node -> cases.add(Named.of(node.get("file").asText(), node)));
        return cases;
    }

    static List<Named<JsonNode>> casesOfTheFileAlone() throws IOException {
        return cases().stream()
                .filter(named -> named.getPayload().get("caller").isEmpty())
                .filter(named -> named.getPayload().get("romio").isObject())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("cases")
    void hintioReportsTheExpectedValues(JsonNode given) {
        Hints report = report(given, NO_SETTINGS);

        given.get("expect").properties().forEach(expected -> {
            Hint hint = hint(report, expected.getKey());
            if (expected.getValue().isNull()) {
                assertThat(hint.value())
                        .isEqualTo(HintTable.find(hint.key()).get(0).defaultText());
                assertThat(hint)
                        .matches(it -> it.source() == Hint.Source.DEFAULT || it.status() == Hint.Status.INVALID);
            } else {
                assertThat(hint.value())
                        .as(hint.key())
                        .isEqualTo(expected.getValue().asText());
            }
        });
        if (given.has("warns")) {
            assertThat(!report.warnings().isEmpty())
                    .as("warnings %s", report.warnings())
                    .isEqualTo(given.get("warns").asBoolean());
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void checkPassesExactlyTheCleanFiles(JsonNode given) {
        String name = given.get("file").asText();
        HintFileCheck check = HintFileCheck.of(CASES.resolve(name), NO_SETTINGS);

        assertThat(check.isClean()).as("%s", check).isEqualTo(CLEAN.contains(name.replace(".hints", "")));
    }

    @ParameterizedTest
    @MethodSource("casesOfTheFileAlone")
    void romioSyntaxGivesTheValuesThatRomioActedOn(JsonNode given) {
        Hints report = report(given, NO_SETTINGS.with("HINTIO_HINT_SYNTAX", "romio"));
        Hints own = report(given, NO_SETTINGS);

        for (HintKey<?> key : HintTable.rows()) {
            // The MPICH that was observed had only the general drivers, so it dropped the keys of the others.
            if (key.romio == RomioType.NONE
                    || key.is(HintKey.Trait.FOREIGN)
                    || key == HintTable.DIRECT_READ
                    || key == HintTable.ROMIO_LUSTRE_CO_RATIO) {
                continue;
            }
            JsonNode echoed = given.get("romio").get(key.name());
            String expected = echoed == null
                    ? key.defaultText()
                    : key.canonical(actedOn(key, echoed.asText())).orElse(key.defaultText());
            assertThat(hint(report, key.name()).value()).as(key.name()).isEqualTo(expected);
            Hint ours = hint(own, key.name());
            if (!expected.equals(ours.value())) {
                assertThat(report.warnings()).anyMatch(warning -> warning.startsWith(ours.where() + ": "));
            }
        }
    }

    @Test
    void theExampleFileIsClean() {
        assertThat(HintFileCheck.of(Path.of("../examples/site.hints"), NO_SETTINGS)
                        .isClean())
                .isTrue();
    }

    /** ROMIO echoes a number's text but uses its leading digits. */
    private static String actedOn(HintKey<?> key, String echoed) {
        return key.romio == RomioType.INT ? echoed.replaceFirst("(?s)^(-?)([0-9]*).*", "$10$2") : echoed;
    }

    private static Hints report(JsonNode given, Settings settings) {
        Map<String, String> caller = new LinkedHashMap<>();
        given.get("caller")
                .properties()
                .forEach(it -> caller.put(it.getKey(), it.getValue().asText()));
        String file = CASES.resolve(given.get("file").asText()).toString();
        return SiteHints.read(settings.with("ROMIO_HINTS", file))
                .merge(Site.PATH, Info.of(caller), Info.empty(), Info.empty())
                .report(Site.EXPLAINED);
    }
}
