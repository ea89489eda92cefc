package io.hintio.core.internal.hints;

import static io.hintio.core.internal.hints.Site.EXPLAINED;
import static io.hintio.core.internal.hints.Site.PATH;
import static io.hintio.core.internal.hints.Site.hint;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Hint;
import io.hintio.core.Hint.Source;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HintPropertiesTest {
    private static final int SEEDS = 300;
    private static final List<String> SIZES =
            List.of("cb_buffer_size", "ind_rd_buffer_size", "ind_wr_buffer_size", "striping_unit");
    private static final List<Source> STRONGEST_FIRST = List.of(
            Source.CALLER,
            Source.GROUP,
            Source.ENVIRONMENT,
            Source.ENVIRONMENT,
            Source.FILE,
            Source.FILE,
            Source.FILESYSTEM);

    @Test
    void aKeyThatAStrongerSourceSetNeverChanges() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            List<Map<String, String>> sources = new ArrayList<>();
            STRONGEST_FIRST.forEach(source -> sources.add(someSizes(random, source != Source.FILESYSTEM)));
            Hints report = Site.of(join(sources.get(5), "%s %s\n") + join(sources.get(4), "*.h5 %s %s\n"))
                    .with("HINTIO_HINTS", join(sources.get(2), "*:%s=%s,"))
                    .with("MPICH_MPIIO_HINTS", join(sources.get(3), "/scratch/*:%s=%s,"))
                    .hints()
                    .merge(PATH, Info.of(sources.get(0)), Info.of(sources.get(1)), Info.of(sources.get(6)))
                    .report(EXPLAINED);

            for (String key : SIZES) {
                int winner = IntStream.range(0, sources.size())
                        .filter(i -> sources.get(i).containsKey(key))
                        .findFirst()
                        .orElse(-1);
                String fallback = sources.get(6)
                        .getOrDefault(key, HintTable.find(key).get(0).defaultText());
                String set = winner < 0 ? "bad" : sources.get(winner).get(key);
                assertThat(hint(report, key))
                        .as("seed %d", seed)
                        .extracting(Hint::value, Hint::source)
                        .containsExactly(
                                set.equals("bad") ? fallback : set,
                                winner < 0 ? Source.DEFAULT : STRONGEST_FIRST.get(winner));
            }
        }
    }

    @Test
    void everyWayOfTypingAFileGivesTheCleanFilesValues() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            Map<String, String> sizes = someSizes(random, false);
            String lineEnd = pick(random, "\n", "\r\n", "\r");
            Hints typed = Site.of(pick(random, "", "\uFEFF") + typed(random, sizes, lineEnd))
                    .report();

            assertThat(typed.toInfo())
                    .as("seed %d", seed)
                    .isEqualTo(Site.of(join(sizes, "%s %s\n")).report().toInfo());
            assertThat(typed.warnings()).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void writingWhatCheckSuggestsGivesACleanFileWithTheSameValues() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            String text = typed(random, someSizes(random, true), "\n");
            List<String> lines = new ArrayList<>(text.lines().toList());
            Site.of(text).review().forEach(it -> lines.set(it.line() - 1, String.join("\n", it.replacement())));
            Site mended = Site.of(String.join("\n", lines));

            assertThat(mended.review()).as("seed %d", seed).isEmpty();
            assertThat(mended.with("HINTIO_HINT_SYNTAX", "romio").report().toInfo())
                    .as("seed %d", seed)
                    .isEqualTo(Site.of(text).report().toInfo());
        }
    }

    @Test
    void aPatternMatchesAsItsRegularExpressionDoes() {
        for (int seed = 0; seed < 20 * SEEDS; seed++) {
            Random random = new Random(seed);
            String pattern = pick(random, "/", "*") + letters(random, 7, "a", "a", "b", "*") + pick(random, "", "*");
            String path = "/" + letters(random, 12, "a", "a", "b", "/");
            String expression = pattern.replace("*", ".*") + (pattern.endsWith("/") ? ".*" : "");

            assertThat(new PathPattern(pattern).matches(path))
                    .as("seed %d: %s on %s", seed, pattern, path)
                    .isEqualTo(path.matches(expression));
        }
    }

    private static Map<String, String> someSizes(Random random, boolean someBad) {
        List<String> keys = new ArrayList<>(SIZES);
        Collections.shuffle(keys, random);
        Map<String, String> sizes = new LinkedHashMap<>();
        for (String key : keys.subList(0, random.nextInt(keys.size()))) {
            sizes.put(key, someBad && random.nextInt(5) == 0 ? "bad" : "" + 1024 * (1 + random.nextInt(3000)));
        }
        return sizes;
    }

    private static String typed(Random random, Map<String, String> sizes, String lineEnd) {
        StringBuilder text = new StringBuilder();
        sizes.forEach((key, value) -> {
            long bytes = value.equals("bad") ? 0 : Long.parseLong(value);
            String number = pick(random, "" + bytes, bytes / 1024 + "k", bytes / 1024 + "KiB", "0x%x".formatted(bytes));
            text.append(pick(random, "", "", lineEnd, "# note" + lineEnd, " // a note" + lineEnd))
                    .append(pick(random, "", " ", "\t"))
                    .append(pick(random, key, key, key.toUpperCase(Locale.ROOT)))
                    .append(pick(random, " ", "\t ", "=", " = ", ": ", "\u00A0"))
                    .append(pick(random, "%s", "%s", "\"%s\"").formatted(bytes == 0 ? value : number))
                    .append(pick(random, "", " ", " # why", "\t// why"))
                    .append(lineEnd);
        });
        return text.toString();
    }

    private static String join(Map<String, String> hints, String format) {
        return hints.entrySet().stream()
                .map(it -> format.formatted(it.getKey(), it.getValue()))
                .collect(Collectors.joining());
    }

    private static String letters(Random random, int most, String... alphabet) {
        return IntStream.range(0, random.nextInt(most + 1))
                .mapToObj(i -> pick(random, alphabet))
                .collect(Collectors.joining());
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
