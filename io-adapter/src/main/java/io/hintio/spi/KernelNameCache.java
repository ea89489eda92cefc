package io.hintio.spi;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * Makes the kernel's client of a server forget what it remembers about a name. Linux has no call for that, so these
 * are calls that the client cannot answer from memory. See {@code fs/nfs/dir.c}.
 */
final class KernelNameCache {
    private static final Logger LOG = Logs.of(KernelNameCache.class);

    /** A name that really is missing must not cost the whole of a huge directory. */
    private static final int MAX_ENTRIES_SEARCHED = 2000;

    private KernelNameCache() {}

    static void refresh(Path path, Namespace.Doubt doubt) {
        Path parent = path.getParent();
        if (parent == null || confirm(path) || doubt == Namespace.Doubt.MAY_HAVE_CHANGED) {
            return;
        }
        // A client believes that a name is missing until it learns that the directory has changed.
        if (!confirm(parent)) {
            refresh(parent, doubt);
        }
        if (isMissing(path)) {
            reopen(parent);
        }
        // Two changes within one tick of the server's clock leave the directory's time the same, which hides the
        // second.
        boolean exists = doubt != Namespace.Doubt.MAY_EXIST
                && isMissing(path)
                && (isListed(parent, path) || doubt == Namespace.Doubt.EXISTS);
        if (exists && isMissing(path)) {
            tryToCreate(path);
        }
    }

    private static boolean isMissing(Path path) {
        return !Files.exists(path, NOFOLLOW_LINKS);
    }

    /** A listing comes from the server, and usually corrects what the client remembers of its entries. */
    private static boolean isListed(Path directory, Path path) {
        try (Stream<Path> entries = Files.list(directory.resolve("."))) {
            return entries.limit(MAX_ENTRIES_SEARCHED)
                    .anyMatch(entry -> entry.getFileName().equals(path.getFileName()));
        } catch (IOException | UncheckedIOException failure) {
            LOG.debug("{} cannot be listed", directory, failure);
            return false;
        }
    }

    /**
     * Asks the server about a name that the client remembers, and tells whether it is still there. The answer brings
     * the file's attributes too. The kernel does this before it makes a link, and a link to the root is never made.
     */
    private static boolean confirm(Path path) {
        try {
            Files.createLink(path, requireNonNull(path.getRoot()));
            return true;
        } catch (IOException refused) {
            return refused instanceof FileAlreadyExistsException;
        }
    }

    /** The top directory of a mount has no name on the server to confirm, but an open fetches its attributes. */
    @SuppressWarnings("StreamResourceLeak") // it is closed at once
    private static void reopen(Path directory) {
        try {
            Files.newDirectoryStream(directory.resolve(".")).close();
        } catch (IOException failure) {
            LOG.debug("{} cannot be opened", directory, failure);
        }
    }

    /** A client forgets that a name was missing when the server refuses to create it. */
    private static void tryToCreate(Path path) {
        try {
            Files.createDirectory(path);
            // The name was free after all, and the open that follows will say so.
            Files.delete(path);
        } catch (IOException refused) {
            LOG.debug("{} was not created, as expected", path, refused);
        }
    }
}
