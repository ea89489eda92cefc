package io.hintio.core.internal.hints;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A {@link PathPattern} in which {@code ?} also stands for any one character, and {@code [1-4]} or {@code [!ab]} for
 * one of a set. A path that contains these characters literally matches too. Matching takes time proportional to the
 * pattern's length times the path's, at most.
 */
final class CrayPattern {
    private final PathPattern literal;

    /** What lies between the stars, as a test for each character; empty if stars are the only wildcards. */
    private final List<List<IntPredicate>> runs;

    CrayPattern(String written) {
        literal = new PathPattern(written);
        runs = hasWildcards(written)
                ? parse(PathPattern.complete(written).codePoints().toArray())
                : List.of();
    }

    /** Whether it means more here than as a {@link PathPattern}. */
    static boolean hasWildcards(String written) {
        return written.contains("?") || written.contains("[");
    }

    boolean matches(String path) {
        return literal.matches(path)
                || (!runs.isEmpty() && matchesRuns(path.codePoints().toArray()));
    }

    private boolean matchesRuns(int[] path) {
        List<IntPredicate> head = runs.get(0);
        List<IntPredicate> tail = runs.get(runs.size() - 1);
        if (runs.size() == 1) {
            return path.length == head.size() && matchesAt(head, path, 0);
        }
        int from = head.size();
        int end = path.length - tail.size();
        if (from > end || !matchesAt(head, path, 0) || !matchesAt(tail, path, end)) {
            return false;
        }
        // The leftmost place for each run leaves the most room for the rest, so no run is ever tried again.
        for (List<IntPredicate> run : runs.subList(1, runs.size() - 1)) {
            while (from + run.size() <= end && !matchesAt(run, path, from)) {
                from++;
            }
            from += run.size();
        }
        return from <= end;
    }

    private static boolean matchesAt(List<IntPredicate> run, int[] path, int start) {
        for (int i = 0; i < run.size(); i++) {
            if (!run.get(i).test(path[start + i])) {
                return false;
            }
        }
        return true;
    }

    private static List<List<IntPredicate>> parse(int[] pattern) {
        List<List<IntPredicate>> runs = new ArrayList<>();
        List<IntPredicate> run = new ArrayList<>();
        int next = 0;
        while (next < pattern.length) {
            int sign = pattern[next++];
            int close = sign == '[' ? closingBracket(pattern, next) : -1;
            if (sign == '*') {
                runs.add(run);
                run = new ArrayList<>();
            } else if (close >= 0) {
                run.add(set(Arrays.copyOfRange(pattern, next, close)));
                next = close + 1;
            } else {
                run.add(character -> sign == '?' || character == sign);
            }
        }
        runs.add(run);
        return runs;
    }

    /**
     * Finds the {@code ]} that closes a set, or gives -1 if there is none. As in the shell, a {@code ]} at the start of
     * the set is one of its members.
     */
    private static int closingBracket(int[] pattern, int start) {
        int firstMember = start < pattern.length && negates(pattern[start]) ? start + 1 : start;
        for (int i = firstMember + 1; i < pattern.length; i++) {
            if (pattern[i] == ']') {
                return i;
            }
        }
        return -1;
    }

    private static IntPredicate set(int[] members) {
        boolean negated = negates(members[0]);
        return character -> {
            int next = negated ? 1 : 0;
            while (next < members.length) {
                int last = next + 2 < members.length && members[next + 1] == '-' ? next + 2 : next;
                if (members[next] <= character && character <= members[last]) {
                    return !negated;
                }
                next = last + 1;
            }
            return negated;
        };
    }

    private static boolean negates(int sign) {
        return sign == '!' || sign == '^';
    }
}
