package io.hintio.internal.mount;

import io.hintio.core.FileInfo;
import java.nio.file.Path;

/** Gives attributes the path that the caller knows them by. */
public final class FileInfos {
    private FileInfos() {}

    /** The same attributes under another path. */
    public static FileInfo at(Path path, FileInfo found) {
        return new FileInfo(
                path,
                found.kind(),
                found.size(),
                found.modified(),
                found.accessed(),
                found.permissions(),
                found.owner(),
                found.group(),
                found.identity(),
                found.links());
    }
}
