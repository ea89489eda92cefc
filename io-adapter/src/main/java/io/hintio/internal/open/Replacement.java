package io.hintio.internal.open;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.StartedDriver;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The temporary sibling of mode {@code REPLACE}. Its methods block.
 *
 * @param previous the attributes of the file being replaced, if there is one and it has POSIX ones
 */
record Replacement(Path temporary, Path target, @Nullable PosixFileAttributes previous) {
    private static final Logger LOG = Logs.of(Replacement.class);

    /** At four bytes a character this leaves room for the suffix within the usual limit of 255 bytes. */
    private static final int MAX_STEM_CHARACTERS = 50;

    /** The sibling to write, or null if the target is not a regular file and is written in place. */
    static @Nullable Replacement plan(Location location) throws IOException {
        PosixFileAttributes previous = null;
        if (exists(location.path())) {
            if (!Files.isRegularFile(location.path())) {
                return null;
            }
            if (!Files.isWritable(location.path())) {
                // A rename would succeed and so defeat the file's write protection.
                throw new HintIOException(Errno.EACCES);
            }
            PosixFileAttributeView view = Files.getFileAttributeView(location.path(), PosixFileAttributeView.class);
            previous = view == null ? null : view.readAttributes();
        }
        StringBuilder name = new StringBuilder(".");
        location.target()
                .getFileName()
                .toString()
                .codePoints()
                .limit(MAX_STEM_CHARACTERS)
                .forEach(name::appendCodePoint);
        name.append(".hintio-")
                .append(Long.toHexString(ThreadLocalRandom.current().nextLong()));
        return new Replacement(location.target().resolveSibling(name.toString()), location.target(), previous);
    }

    /** Files.exists would hide a name that can never exist, and the mistake would show only at the rename. */
    private static boolean exists(Path path) throws IOException {
        try {
            path.getFileSystem().provider().checkAccess(path);
            return true;
        } catch (NoSuchFileException missing) {
            return false;
        }
    }

    /** The mode to create it with: private, until it is given the old file's. */
    int permissions(int ofNewFile) {
        return previous == null ? ofNewFile : 0600;
    }

    /** Gives the sibling the old file's permissions, and its group and owner as far as this user may. */
    void inherit() throws IOException {
        if (previous == null) {
            return;
        }
        PosixFileAttributeView view =
                requireNonNull(Files.getFileAttributeView(temporary, PosixFileAttributeView.class));
        try {
            view.setGroup(previous.group());
            view.setOwner(previous.owner());
        } catch (FileSystemException notPermitted) {
            LOG.debug("{} changes its owner or group", target, notPermitted);
        }
        view.setPermissions(previous.permissions());
    }

    void commit(StartedDriver driver) throws IOException {
        driver.backend().rename(temporary, target);
        driver.syncDirectory(requireNonNull(target.getParent()));
    }

    void discard(StartedDriver driver) throws IOException {
        try {
            driver.backend().delete(temporary);
        } catch (NoSuchFileException gone) {
            LOG.debug("{} was never created, or was already renamed", temporary);
        }
    }
}
