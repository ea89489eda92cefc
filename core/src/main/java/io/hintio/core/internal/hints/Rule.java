package io.hintio.core.internal.hints;

import java.util.List;

/** Hints that hold for the paths that match a pattern. */
record Rule(PathPattern pattern, List<Entry> entries) {}
