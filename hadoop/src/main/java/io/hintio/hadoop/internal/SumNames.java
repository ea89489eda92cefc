package io.hintio.hadoop.internal;

import java.nio.file.Path;

/** Where Hadoop keeps a file's checksums. */
public final class SumNames {
    private SumNames() {}

    public static Path checksumOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".crc");
    }
}
