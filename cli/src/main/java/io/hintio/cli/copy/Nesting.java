package io.hintio.cli.copy;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses two trees of which one contains the other. It compares the directories' identities and not their paths, so
 * links and {@code ..} cannot hide the nesting. A snapshot is no part of the directory that it is reached through.
 */
final class Nesting {
    /** The usual names of a directory of snapshots that shows in listings, as those of NetApp, GPFS and ZFS may. */
    private static final Set<String> SNAPSHOTS = Set.of(".snap", ".snapshot", ".snapshots", ".zfs");

    private Nesting() {}

    static void refuse(Name source, FileInfo top, Name target) {
        Name nearest = nearestExisting(target.fromRoot());
        if (nearest != null && upwards(nearest).contains(top.identity())) {
            throw new HintIOException(ErrorClass.ARG, "cannot copy " + source + " into itself, " + target);
        }
        FileInfo existing = Errors.unlessMissing(target::stat).orElse(null);
        if (existing != null && holds(target, existing, source)) {
            throw new HintIOException(ErrorClass.ARG, "cannot copy " + source + " onto " + target + ", which holds it");
        }
    }

    /** Whether the source is below one of the target's own entries. CephFS lists no directory of snapshots. */
    private static boolean holds(Name target, FileInfo itself, Name source) {
        Set<FileInfo.Identity> above = upwards(source);
        if (!above.contains(itself.identity())) {
            return false;
        }
        try (DirectoryStream<Path> entries = target.names()) {
            for (Path entry : entries) {
                Path name = entry.getFileName();
                if (!SNAPSHOTS.contains(name.toString())
                        && Errors.ifPossible(target.entryLike(entry)::lstat)
                                .filter(found -> above.contains(found.identity()))
                                .isPresent()) {
                    return true;
                }
            }
            return false;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static @Nullable Name nearestExisting(Name name) {
        try {
            name.stat();
            return name;
        } catch (HintIOException failure) {
            // Where ".." leads cannot be known while the directory before it is missing.
            if (!Errors.isMissing(failure) || name.path().endsWith("..")) {
                throw failure;
            }
            Path parent = name.path().getParent();
            return parent == null ? null : nearestExisting(name.at(parent));
        }
    }

    /** The directory and those above it, as far as this user may look. */
    private static Set<FileInfo.Identity> upwards(Name directory) {
        Set<FileInfo.Identity> seen = new HashSet<>();
        for (Name at = directory; ; at = at.resolve("..")) {
            FileInfo found = Errors.ifPossible(at::stat).orElse(null);
            if (found == null || !seen.add(found.identity())) {
                return seen;
            }
        }
    }
}
