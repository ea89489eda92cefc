package io.hintio.hadoop;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The renames in which hintio means to do as stock does, or to refuse a taken name as the test's stock side does. */
record ComparableRenames(Twin stock, boolean sparesFiles, boolean hidesEntries) {
    boolean include(String name, String target) throws IOException {
        return isFaithful(name, target) && (!sparesFiles || isClearCut(name, target));
    }

    /** Leaves out a taken name that is a link's, or lies below the target. {@code TakenNamesTest} has those. */
    private boolean isClearCut(String name, String targetName) throws IOException {
        Path source = stock.root.resolve(name);
        Path target = stock.root.resolve(targetName);
        if (!Files.exists(target, NOFOLLOW_LINKS) || !Files.exists(source, NOFOLLOW_LINKS)) {
            return true;
        }
        if (Files.isSymbolicLink(source) || Files.isSymbolicLink(target)) {
            return false;
        }
        return Files.isDirectory(target)
                ? !Files.exists(target.resolve(source.getFileName()), NOFOLLOW_LINKS)
                : !Files.isSameFile(source, target);
    }

    /** Whether stock's rename is either the storage's own, or a copy that loses nothing. */
    private boolean isFaithful(String name, String targetName) throws IOException {
        Path source = stock.root.resolve(name);
        Path target = stock.root.resolve(targetName);
        if (!Files.exists(source, NOFOLLOW_LINKS)) {
            return true;
        }
        boolean directory = Files.isDirectory(source, NOFOLLOW_LINKS);
        Path realSource = source.getParent().toRealPath().resolve(source.getFileName());
        boolean plainRename = Files.isDirectory(target.getParent())
                && !target.getParent().toRealPath().startsWith(realSource)
                && (!Files.exists(target, NOFOLLOW_LINKS)
                        || (directory ? isEmptyDirectory(target) : !Files.isDirectory(target, NOFOLLOW_LINKS)));
        if (plainRename
                && !hidesEntries
                && isWritable(source.getParent())
                && isWritable(target.getParent())
                && (!directory || isWritable(source))) {
            return true;
        }
        boolean apart = !source.startsWith(target.resolve(source.getFileName()))
                && !target.resolve(source.getFileName()).startsWith(source);
        boolean noStreams =
                Stream.of(stock.readers, stock.writers).flatMap(Stream::of).allMatch(Objects::isNull);
        return apart && noStreams && isPlain(source) && isPlain(target);
    }

    /** No link on the way, and below it nothing that a copy would change or stumble over. */
    private boolean isPlain(Path top) throws IOException {
        for (Path above = top; !above.equals(stock.root); above = above.getParent()) {
            if (Files.isSymbolicLink(above)) {
                return false;
            }
        }
        for (Path entry : Files.exists(top) ? Twin.entries(top) : List.<Path>of()) {
            int mode = Twin.mode(entry);
            if ((mode != 0100644 && mode != 040755)
                    || Twin.setTime(entry) != 0
                    || entry.toString().contains(":")) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWritable(Path directory) throws IOException {
        return (Twin.mode(directory.toRealPath()) & 0300) == 0300;
    }

    private static boolean isEmptyDirectory(Path path) throws IOException {
        return Files.isDirectory(path, NOFOLLOW_LINKS) && Twin.entries(path).size() == 1;
    }
}
