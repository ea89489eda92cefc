package io.hintio.internal.report;

import io.hintio.core.Hints;
import io.hintio.core.Mode;
import io.hintio.core.Stats;
import java.nio.file.Path;
import java.util.Set;

/**
 * What the summary is told about a file at its close.
 *
 * @param name the name as the caller gave it
 * @param path the absolute path, which is the same however the caller spelled the name
 * @param mount the point of its mount
 * @param ranks how many ranks opened it together
 */
public record ClosedFile(String name, Path path, String mount, Set<Mode> modes, int ranks, Stats stats, Hints hints) {}
