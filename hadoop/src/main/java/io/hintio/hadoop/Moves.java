package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The steps of Hadoop's two renames. Where the storage refuses a plain rename, Hadoop copies and deletes, which turns
 * links into files, resets modes and times, and can destroy a file that has two names. These move each entry as it is.
 */
final class Moves {
    private final Storage storage;
    private final Directories directories;
    private final Deletes deletes;
    private final Checksums checksums;

    Moves(Storage storage, Directories directories, Deletes deletes, Checksums checksums) {
        this.storage = storage;
        this.directories = directories;
        this.deletes = deletes;
        this.checksums = checksums;
    }

    /**
     * Copies to a temporary name, so that nobody sees a partial copy, and has {@code publish} rename that. Returns false
     * if that refuses, or if the source cannot be removed.
     */
    boolean moveByCopy(FileInfo entry, Path target, SideBySide.Call<Path, Boolean> publish) throws IOException {
        Path copy = target.resolveSibling(".hintio-moving-" + UUID.randomUUID());
        boolean published = false;
        try {
            FaithfulCopy.make(storage, entry.path(), copy);
            checksums.copy(entry.path(), copy);
            published = publish.make(copy);
        } finally {
            if (!published) {
                Failures.attempt(() -> storage.names().deleteTree(copy));
                Failures.attempt(() -> storage.names().delete(checksumOf(copy)));
            }
        }
        return published && removeCopied(entry.path());
    }

    /** Renames a name that may be a file's, with its checksum. */
    @Nullable
    HintIOException tryRename(Path source, Path target, boolean mayReplace) throws IOException {
        HintIOException failure = tryMove(source, target, mayReplace);
        if (failure == null) {
            checksums.follow(source, target);
        }
        return failure;
    }

    @Nullable
    HintIOException tryMove(Path source, Path target, boolean mayReplace) throws IOException {
        try {
            if (mayReplace) {
                storage.names().rename(source, target);
            } else {
                storage.names().renameIfAbsent(source, target);
            }
        } catch (HintIOException failure) {
            return failure;
        }
        directories.forget(source);
        directories.forget(target);
        return null;
    }

    void requireApart(Path source, Path target) throws IOException {
        FileInfo found = storage.find(source);
        if (found != null && storage.leadsInto(target, found)) {
            throw new IOException("Cannot move " + source + " onto or into itself: " + target);
        }
    }

    private boolean removeCopied(Path source) throws IOException {
        directories.forget(source);
        boolean removed = deletes.deleteTree(source);
        if (removed) {
            checksums.outdate(source);
        }
        return removed;
    }
}
