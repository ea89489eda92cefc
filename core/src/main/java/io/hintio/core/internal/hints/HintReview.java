package io.hintio.core.internal.hints;

import io.hintio.core.internal.plan.Aggregators;
import io.hintio.core.internal.text.Printable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that there is to say about one line of a hint file. Its text is safe to print.
 *
 * @param bad hintio warns about the line
 * @param differs ROMIO ends up with another value
 * @param replacement the lines to write in its place; none for a mere note
 */
public record HintReview(
        int line, String text, boolean bad, boolean differs, List<String> messages, List<String> replacement) {
    /** What a shell or a regular expression would expand, or a typist put between patterns or after one. */
    private static final Pattern FOREIGN_SYNTAX = Pattern.compile("[{$,;|\\\\]|[:=]$");

    /** Reviews a whole file, and returns the lines that there is something to say about, in order. */
    public static List<HintReview> of(String name, byte[] content, long maxBuffer) {
        HintSheet sheet = HintSheet.parse(name, content, maxBuffer);
        Map<Integer, List<Problem>> bad = byLine(Stream.concat(sheet.problems().stream(), faultyAggregatorLists(sheet))
                .toList());
        Map<Integer, List<Problem>> differing = byLine(new RomioReading(name, content).differences(sheet));
        List<String> lines = HintSheet.lines(content);
        Map<Integer, HintReview> reviews = new TreeMap<>();
        notes(sheet)
                .forEach((line, note) -> reviews.put(
                        line,
                        new HintReview(line, shown(lines.get(line - 1)), false, false, List.of(note), List.of())));
        for (Map<Integer, List<Problem>> found : List.of(bad, differing)) {
            for (int line : found.keySet()) {
                List<Problem> problems = new ArrayList<>(bad.getOrDefault(line, List.of()));
                problems.addAll(differing.getOrDefault(line, List.of()));
                String text = lines.get(line - 1);
                List<String> messages = problems.stream()
                        .map(problem -> Printable.of(problem.message()))
                        .distinct()
                        .toList();
                List<String> replacement = replacement(text, bad.containsKey(line) ? problems.subList(0, 1) : problems);
                reviews.put(
                        line,
                        new HintReview(
                                line,
                                shown(text),
                                bad.containsKey(line),
                                differing.containsKey(line),
                                messages,
                                replacement));
            }
        }
        return List.copyOf(reviews.values());
    }

    /**
     * Finds syntax errors in {@code cb_config_list}. The hint's parser accepts any text, because the list is applied
     * only at a group's open, where the entries before an error still count. So it needs this check of its own.
     */
    private static Stream<Problem> faultyAggregatorLists(HintSheet sheet) {
        return Stream.concat(sheet.plain().stream(), sheet.rules().stream().flatMap(rule -> rule.entries().stream()))
                .filter(entry -> entry.name().equals(HintTable.CB_CONFIG_LIST.name()))
                // The added first entry always chooses a rank, so any warning is about the list's syntax.
                .flatMap(entry -> Aggregators.choose(List.of("host"), "host," + entry.text(), 0).warning().stream()
                        .map(warning -> new Problem(entry.origin(), warning, "")));
    }

    private static Map<Integer, String> notes(HintSheet sheet) {
        Map<Integer, String> notes = new LinkedHashMap<>();
        for (Entry entry : sheet.plain()) {
            String key = Printable.of(entry.name());
            Optional<ForeignHint> foreign = ForeignHint.ALL.stream()
                    .filter(hint -> hint.name().equals(entry.name()))
                    .findFirst();
            if (foreign.isPresent()) {
                notes.put(
                        entry.origin().line(),
                        key + " is unused: " + foreign.get().reason());
            } else if (HintTable.find(entry.name()).isEmpty()) {
                notes.put(entry.origin().line(), key + " is not a known hint; hintio keeps it, unused");
            } else if (!RomioReading.isKnownToRomio(entry.name())) {
                notes.put(entry.origin().line(), "ROMIO does not have " + key + " and ignores it");
            }
        }
        for (Rule rule : sheet.rules()) {
            notes.put(rule.entries().get(0).origin().line(), "a path line, which ROMIO skips" + caveat(rule.pattern()));
        }
        return notes;
    }

    private static String caveat(String pattern) {
        if (CrayPattern.hasWildcards(pattern)) {
            return "; in a hint file ? and [ are no wildcards";
        }
        Matcher syntax = FOREIGN_SYNTAX.matcher(pattern);
        return syntax.find() ? "; it matches only names that have its " + syntax.group() : "";
    }

    private static List<String> replacement(String text, List<Problem> problems) {
        String pattern = HintLine.parse(text).map(HintLine::pattern).orElse("");
        List<String> lines = problems.stream()
                .flatMap(problem -> problem.replacement().lines())
                .map(line -> Printable.of((pattern + " " + line).strip()))
                .toList();
        return lines.isEmpty() ? List.of("# " + shown(text)) : lines;
    }

    private static String shown(String text) {
        return Printable.of(Problem.clip(text.strip()));
    }

    private static Map<Integer, List<Problem>> byLine(List<Problem> problems) {
        return problems.stream()
                .collect(Collectors.groupingBy(problem -> problem.origin().line()));
    }
}
