package io.hintio.internal.partner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;

/** Tells whether a file was written or replaced between two looks at it. */
record FileVersion(Object fileKey, FileTime modified, long size, boolean regular) {
    /** Empty if the file is missing. Blocks. */
    static Optional<FileVersion> of(Path file) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(
                    new FileVersion(found.fileKey(), found.lastModifiedTime(), found.size(), found.isRegularFile()));
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        }
    }
}
