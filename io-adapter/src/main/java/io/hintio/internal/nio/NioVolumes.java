package io.hintio.internal.nio;

import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Finds the type and block size of a file system through the JDK, where there is no native {@code statfs}. */
public final class NioVolumes {
    private NioVolumes() {}

    /** The storage under an existing path. Blocks. */
    public static Volume volumeOf(Path path) throws IOException {
        FileStore store = Files.getFileStore(path);
        String type = store.type().replaceFirst("^nfs4$", "nfs");
        return new Volume(type, store.getBlockSize(), -1, type, Set.of());
    }
}
