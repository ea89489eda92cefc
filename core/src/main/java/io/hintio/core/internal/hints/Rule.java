package io.hintio.core.internal.hints;

import java.util.List;
import java.util.function.Predicate;

/**
 * Hints that hold for the paths that match a pattern.
 *
 * @param pattern the pattern as it was written
 */
record Rule(String pattern, Predicate<String> paths, List<Entry> entries) {}
