package io.hintio.testing;

import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A tree of empty files, in which a directory gives way to a link. Behind the link the same names are not empty. */
public final class SwappedTree {
    /** More than one call examines. */
    public static final int FILES = 300;

    private SwappedTree() {}

    /** Walks it, swaps the directory at the first file, and gives the files. {@code io} must make one call at a time. */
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
