package io.hintio.cli.copy;

import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A directory of the source and its copy, which exists.
 *
 * @param original the source's attributes before it was listed
 * @param inTree its path from the top
 * @param isNew whether this rank has made the copy
 * @param rightAtCreation see {@link FileCopy#writeUnseen}
 */
record Directory(
        Name source,
        FileAttributes original,
        Name target,
        Path inTree,
        boolean isNew,
        Map<List<Object>, Boolean> rightAtCreation) {
    Directory(Name source, FileAttributes original, Name target, Path inTree, boolean isNew) {
        this(source, original, target, inTree, isNew, new ConcurrentHashMap<>());
    }

    Path inTree(FileInfo entry) {
        return inTree.resolve(entry.path().getFileName());
    }
}
