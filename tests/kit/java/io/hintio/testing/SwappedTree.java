package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A tree of empty files, in which a directory is replaced with a link during a walk. The link leads to files of the
 * same names that are not empty, so a size other than 0 shows that the walk followed it.
 */
public final class SwappedTree {
    /** More files than a walk examines in one call, so that some are examined after the swap. */
    public static final int FILES = 300;

    private SwappedTree() {}

    /**
     * Makes the tree and walks it. When the first file arrives, this replaces the directory with the link. It returns
     * the files that the walk reported. {@code io} must make only one call at a time.
     */
    public static List<FileInfo> walk(HintIO io, Path scratch) throws IOException {
        Path inside = Files.createDirectories(scratch.resolve("top/sub/deep"));
        Path outside = Files.createDirectories(scratch.resolve("outside/deep"));
        for (int i = 0; i < FILES; i++) {
            Files.createFile(inside.resolve("f" + i));
            Files.writeString(outside.resolve("f" + i), "outside");
        }
        return io.walk(scratch.resolve("top"))
                .filter(entry -> entry.kind() == FileInfo.Kind.FILE)
                .doOnNext(file -> swapOnce(inside.getParent(), outside.getParent()))
                .collectList()
                .block();
    }

    private static void swapOnce(Path directory, Path linkTarget) {
        try {
            if (!Files.isSymbolicLink(directory)) {
                Files.move(directory, linkTarget.resolveSibling("moved"));
                Files.createSymbolicLink(directory, linkTarget);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
