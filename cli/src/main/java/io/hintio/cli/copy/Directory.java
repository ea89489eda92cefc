package io.hintio.cli.copy;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A directory of the source and its copy, which exists. */
final class Directory {
    /** Null at the top. */
    final @Nullable Directory parent;

    final Name source;

    /** The source as it was before it was listed. */
    final FileInfo before;

    final Name target;

    /** Its path from the top. */
    final Path inTree;

    /** Whether this rank has made the copy. */
    final boolean isNew;

    /** See {@link FileCopy#writeUnseen}. */
    final Map<List<Object>, Boolean> rightAtCreation = new ConcurrentHashMap<>();

    /** Whether it has been reported that the source is no longer at its name. */
    final AtomicBoolean foundMoved = new AtomicBoolean();

    /** The links, which wait until all else in it is copied. */
    final Queue<FileAttributes> links = new ConcurrentLinkedQueue<>();

    /** One for its own files and one for each subdirectory, until they are copied. */
    final AtomicInteger unfilledParts = new AtomicInteger(1);

    Directory(@Nullable Directory parent, Name source, FileInfo before, Name target, Path inTree, boolean isNew) {
        this.parent = parent;
        this.source = source;
        this.before = before;
        this.target = target;
        this.inTree = inTree;
        this.isNew = isNew;
    }

    boolean sourceIsAtItsName() {
        return Errors.ifPossible(source.itself()::lstat)
                .filter(now -> now.identity().equals(before.identity()))
                .isPresent();
    }

    Path pathOf(FileInfo entry) {
        return inTree.resolve(entry.path().getFileName());
    }
}
