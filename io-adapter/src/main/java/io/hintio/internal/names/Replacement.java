package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The temporary sibling that mode {@code REPLACE} writes, and that takes the file's name at the close. Its methods block.
 *
 * @param previous the file being replaced, if there is one
 * @param onlyIfAbsent whether the name must still be free at the close
 */
public record Replacement(
        Place place, Path temporary, @Nullable FileInfo previous, boolean onlyIfAbsent) {
    private static final Logger LOG = Logs.of(Replacement.class);

    /** At four bytes a character this leaves room for the suffix within the usual limit of 255 bytes. */
    private static final int MAX_STEM_CHARACTERS = 50;

    /**
     * Looks at the file to be replaced. Gives null if that is not a regular file, and so is written in place.
     *
     * @throws HintIOException {@code ELOOP} if the name is a link that has not been followed
     */
    public static @Nullable Replacement plan(Place place, boolean onlyIfAbsent) throws IOException {
        Location location = place.location();
        FileInfo previous = statIfPresent(place);
        if (onlyIfAbsent && (previous != null || !location.target().equals(location.path()))) {
            throw new HintIOException(Errno.EEXIST);
        }
        if (previous != null && previous.kind() == FileInfo.Kind.LINK) {
            throw new HintIOException(Errno.ELOOP);
        }
        if (previous == null ? leadsToDescriptor(location) : previous.kind() != FileInfo.Kind.FILE) {
            return null;
        }
        if (previous != null) {
            // The rename needs no permission on the old file, so without this check it would replace a read-only one.
            place.driver().namespace().checkWritable(location.target());
        }
        return new Replacement(
                place, location.target().resolveSibling(temporaryName(location.target())), previous, onlyIfAbsent);
    }

    private static @Nullable FileInfo statIfPresent(Place place) throws IOException {
        try {
            return place.now(Namespace::stat);
        } catch (IOException | HintIOException failure) {
            // Only a missing file is normal. Any other failure, such as a name that is too long, would otherwise show
            // only at the rename, after all the data was written.
            if (Failures.is(failure, Errno.ENOENT)) {
                return null;
            }
            throw failure;
        }
    }

    /**
     * Whether the name leads into {@code /proc}, as {@code /dev/stdout} does. It may then stand for a pipe or a socket,
     * which has no path that could be replaced.
     */
    private static boolean leadsToDescriptor(Location location) {
        return location.volume().mountType().equals("proc");
    }

    /**
     * A hidden, random name that starts like the target's. Bytes that are not valid text in this JVM's locale are left
     * out, because the name is sent to the other ranks as a string.
     */
    private static String temporaryName(Path target) {
        StringBuilder name = new StringBuilder(".");
        target.getFileName()
                .toString()
                .codePoints()
                .filter(letter -> letter != 0xFFFD)
                .limit(MAX_STEM_CHARACTERS)
                .forEach(name::appendCodePoint);
        return name.append(".hintio-")
                .append(Long.toHexString(ThreadLocalRandom.current().nextLong()))
                .toString();
    }

    /**
     * The mode bits to create the temporary file with. If it replaces a file, only its owner may use it until
     * {@link #inherit} gives it that file's permissions.
     */
    public int permissions(int ofNewFile) {
        return previous == null ? ofNewFile : 0600;
    }

    /** Gives the sibling the old file's permissions, and its group and owner as far as this user may. */
    public void inherit() throws IOException {
        if (previous == null) {
            return;
        }
        try {
            namespace().setOwner(temporary, previous.owner(), previous.group());
        } catch (IOException | HintIOException notPermitted) {
            LOG.debug("{} changes its owner or group", previous.path(), notPermitted);
        }
        namespace().setPermissions(temporary, previous.permissions() & 0777);
    }

    /** Gives the sibling the file's name, durably. */
    public void commit() throws IOException {
        Location location = place.location();
        if (onlyIfAbsent) {
            ExclusiveRename.make(location.mount(), namespace(), temporary, location.target());
        } else {
            namespace().rename(temporary, location.target());
        }
        location.mount().count(NameCall.SYNC_DIRECTORY, 1);
        place.driver().syncDirectory(location.directory());
    }

    public void discard() throws IOException {
        try {
            namespace().deleteFile(temporary);
        } catch (IOException | HintIOException failure) {
            // It was never created, or was already renamed.
            if (!Failures.is(failure, Errno.ENOENT)) {
                throw failure;
            }
        }
    }

    private Namespace namespace() {
        return place.driver().namespace();
    }
}
