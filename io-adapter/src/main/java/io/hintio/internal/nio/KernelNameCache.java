package io.hintio.internal.nio;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import io.hintio.core.internal.text.Logs;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * Makes the kernel's client of a network file system drop what it has cached about a name. Linux has no call for that,
 * so this class makes harmless calls that force the client to ask its server. See {@code fs/nfs/dir.c}.
 */
public final class KernelNameCache {
    private static final Logger LOG = Logs.of(KernelNameCache.class);

    /** Limits the search for a name, so that one that really is missing does not cost a listing of a huge directory. */
    private static final int MAX_ENTRIES_SEARCHED = 2000;

    private KernelNameCache() {}

    public static void refresh(Path path, Namespace.Doubt doubt) {
        Path parent = path.getParent();
        if (parent == null || confirm(path) || doubt == Namespace.Doubt.MAY_HAVE_CHANGED) {
            return;
        }
        // The client caches that a name is missing until it sees that the directory has changed, so the directory is
        // checked next.
        if (!confirm(parent)) {
            refresh(parent, doubt);
        }
        if (isMissing(path)) {
            reopen(parent);
        }
        // If the directory changed twice within one tick of the server's clock, its time does not show the second
        // change, and the client still takes the name for missing. Only a listing or a refused create helps then.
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

    /** Whether the directory lists the name. Listing it usually also corrects the client's cache of its entries. */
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
     * Makes the client check a cached name with the server, and returns whether the name still exists. The server's
     * answer also refreshes the file's attributes.
     *
     * <p>It does so by trying to create the name as a hard link to the root directory. The kernel revalidates the new
     * name before it makes a link, and a directory cannot be linked, so the attempt changes nothing.
     */
    private static boolean confirm(Path path) {
        try {
            Files.createLink(path, requireNonNull(path.getRoot()));
            return true;
        } catch (IOException refused) {
            return refused instanceof FileAlreadyExistsException;
        }
    }

    /**
     * Opens and closes a directory, which makes the client fetch its attributes. This also works for the top directory
     * of a mount, which has no name on the server that {@link #confirm} could check.
     */
    @SuppressWarnings("StreamResourceLeak") // it is closed at once
    private static void reopen(Path directory) {
        try {
            Files.newDirectoryStream(directory.resolve(".")).close();
        } catch (IOException failure) {
            LOG.debug("{} cannot be opened", directory, failure);
        }
    }

    /**
     * Tries to create a name that is known to exist. When the server refuses, the client drops its cached belief that
     * the name is missing.
     */
    private static void tryToCreate(Path path) {
        try {
            Files.createDirectory(path);
            // The name was free after all. The directory is removed again, and the open that follows fails.
            Files.delete(path);
        } catch (IOException refused) {
            LOG.debug("{} was not created, as expected", path, refused);
        }
    }
}
