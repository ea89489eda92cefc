package io.hintio.core.internal.hints;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Hint;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintKey.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HintReferenceTest {
    private static final List<Hints> REPORTS = List.of(
            Site.of("").merge("access_style", "random", "hintio_driver", "nio").report(Site.facts("lustre", "lustre")),
            Site.of("").merge().report(Site.facts("local", "ext4")),
            Site.of("")
                    .merge()
                    .report(new FileFacts(
                            "vault", "vault", "vault", Set.of(), 0, Map.of(), Info.empty(), List.of(), true)));

    @Test
    void theReferencePageHoldsExactlyTheTablesRows() throws IOException {
        List<String> expected =
                HintTable.rows().stream().map(HintReferenceTest::row).toList();
        Path generated = Files.write(Path.of("target/hint-rows.md"), expected);

        assertThat(Files.readAllLines(Path.of("../docs/hint-reference.md")))
                .filteredOn(line -> line.startsWith("| `"))
                .as("the rows to paste are in %s", generated.toAbsolutePath())
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void everyDefaultIsAValidValue() {
        assertThat(HintTable.rows())
                .allSatisfy(key -> assertThat(key.canonical(key.defaultText())).contains(key.defaultText()));
    }

    private static String row(HintKey<?> key) {
        String name = "`" + key + "`";
        if (key.is(Trait.OUTPUT)) {
            return cells(name, key.help);
        }
        if (key.is(Trait.FOREIGN)) {
            return cells(
                    name, key.help, key.effect.unusedBecause(Site.EXPLAINED).orElseThrow());
        }
        String byDefault = key.defaultText().isEmpty() ? "" : "`" + key.defaultText() + "`";
        List<Hint> reported =
                REPORTS.stream().map(report -> Site.hint(report, key.name())).toList();
        if (reported.stream().allMatch(hint -> hint.status() == Hint.Status.UNUSED)) {
            return cells(
                    name, key.type.name(), byDefault, key.help, reported.get(0).reason());
        }
        String agree = key.is(Trait.AGREED) ? "yes" : "no";
        String changes = key.is(Trait.FIXED) ? "no" : "yes";
        return cells(name, key.type.name(), byDefault, agree, changes, key.help);
    }

    private static String cells(String... cells) {
        return "| " + String.join(" | ", cells) + " |";
    }
}
