package io.hintio.core.internal.hints;

import java.util.Arrays;
import java.util.List;

/** A pattern for absolute paths, in which {@code *} stands for any text, slashes included. Matches in linear time. */
final class PathPattern {
    private final boolean exact;
    private final String head;
    private final String tail;
    private final List<Literal> middle;

    PathPattern(String written) {
        List<String> parts = Arrays.asList(complete(written).split("\\*", -1));
        exact = parts.size() == 1;
        head = parts.get(0);
        tail = parts.get(parts.size() - 1);
        middle = exact
                ? List.of()
                : parts.subList(1, parts.size() - 1).stream()
                        .filter(part -> !part.isEmpty())
                        .map(Literal::new)
                        .toList();
    }

    /**
     * Adds the implied stars. A pattern that is not absolute may start in any directory, and one that ends in a slash
     * matches everything below that directory.
     */
    static String complete(String written) {
        String start = written.startsWith("/") || written.startsWith("*") ? "" : "*/";
        return start + written + (written.endsWith("/") ? "*" : "");
    }

    boolean matches(String path) {
        if (exact) {
            return path.equals(head);
        }
        int from = head.length();
        int end = path.length() - tail.length();
        if (from > end || !path.startsWith(head) || !path.endsWith(tail)) {
            return false;
        }
        // The leftmost place for each literal leaves the most room for the rest, so nothing is ever tried again.
        for (int i = 0; i < middle.size() && from >= 0; i++) {
            from = middle.get(i).endOfFirstMatch(path, from, end);
        }
        return from >= 0;
    }

    /** Knuth-Morris-Pratt search, since {@code String.indexOf} is quadratic on repetitive text. */
    private static final class Literal {
        private final String text;
        private final int[] border;

        Literal(String text) {
            this.text = text;
            this.border = new int[text.length()];
            for (int i = 1; i < border.length; i++) {
                border[i] = advance(border[i - 1], text.charAt(i));
            }
        }

        int endOfFirstMatch(String path, int from, int end) {
            int matched = 0;
            for (int i = from; i < end; i++) {
                matched = advance(matched, path.charAt(i));
                if (matched == border.length) {
                    return i + 1;
                }
            }
            return -1;
        }

        private int advance(int matched, char next) {
            while (matched > 0 && text.charAt(matched) != next) {
                matched = border[matched - 1];
            }
            return text.charAt(matched) == next ? matched + 1 : 0;
        }
    }
}
