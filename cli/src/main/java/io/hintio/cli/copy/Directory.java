package io.hintio.cli.copy;

import io.hintio.core.FileInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A directory of the source and its copy, which exists.
 *
 * @param parent null at the top
 * @param inTree its path from the top
 * @param isNew whether this rank has made the copy
 * @param rightAtCreation see {@link FileCopy#writeUnseen}
 * @param foundMoved whether it has been reported that the source is no longer at its name
 */
record Directory(
        @Nullable Directory parent,
        Name source,
        FileInfo listed,
        Name target,
        Path inTree,
        boolean isNew,
        Map<List<Object>, Boolean> rightAtCreation,
        AtomicBoolean foundMoved) {
    Directory(@Nullable Directory parent, Name source, FileInfo listed, Name target, Path inTree, boolean isNew) {
        this(parent, source, listed, target, inTree, isNew, new ConcurrentHashMap<>(), new AtomicBoolean());
    }

    boolean sourceIsAtItsName() {
        return Errors.ifPossible(source.itself()::lstat)
                .filter(now -> now.identity().equals(listed.identity()))
                .isPresent();
    }

    Path inTree(FileInfo entry) {
        return inTree.resolve(entry.path().getFileName());
    }
}
