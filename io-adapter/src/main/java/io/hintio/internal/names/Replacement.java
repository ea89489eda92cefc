package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.access.AccessTransfer;
import io.hintio.internal.access.AttributeReader;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.Location;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The temporary sibling that mode {@code REPLACE} writes, and that takes the file's name at the close. Its methods block.
 *
 * @param previous the file being replaced, if there is one and the new file takes over who may use it
 * @param onlyIfAbsent whether the name must still be free at the close
 * @param lent the owner's mode bits that a new file has only until it is open
 */
public record Replacement(
        Place place, Path temporary, @Nullable FileAttributes previous, boolean onlyIfAbsent, int lent) {
    private static final Logger LOG = Logs.of(Replacement.class);

    /** The owner's rights to read and to write. */
    public static final int PRIVATE = 0600;

    /**
     * Looks at the file to be replaced. Gives null if that is not a regular file, and so is written in place.
     *
     * @param lent the bits that the steps of the open need beyond a new file's own mode
     * @throws HintIOException {@code ELOOP} if the name is a link that has not been followed
     */
    public static @Nullable Replacement plan(Place place, Set<Mode> modes, int lent) throws IOException {
        boolean onlyIfAbsent = modes.contains(Mode.EXCLUSIVE);
        Location location = place.location();
        if (onlyIfAbsent) {
            HiddenCaches.dropBeforeOpen(location.mount(), place.driver().namespace(), location.target());
        } else {
            HiddenCaches.dropAttributes(location.mount(), place.driver().namespace(), location.target());
        }
        FileInfo previous = ifPresent(place, Namespace::stat);
        if (onlyIfAbsent && (previous != null || !location.target().equals(location.path()))) {
            throw new HintIOException(Errno.EEXIST);
        }
        if (previous != null && previous.kind() == FileInfo.Kind.LINK) {
            throw new HintIOException(Errno.ELOOP);
        }
        if (previous == null ? leadsToDescriptor(location) : previous.kind() != FileInfo.Kind.FILE) {
            return null;
        }
        Path temporary = TemporaryNames.beside(location.target());
        if (previous == null || modes.contains(Mode.FRESH)) {
            return new Replacement(place, temporary, null, onlyIfAbsent, lent);
        }
        Namespace namespace = place.driver().namespace();
        // The rename needs no permission on the old file, so without this check it would replace a read-only one.
        namespace.checkWritable(location.target());
        return new Replacement(
                place, temporary, AttributeReader.read(namespace, location.target(), previous), onlyIfAbsent, 0);
    }

    private static <T> @Nullable T ifPresent(Place place, Place.Look<T> look) throws IOException {
        try {
            return place.now(look);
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
     * The mode bits to create the temporary file with. If it replaces a file, only its owner may use it until
     * {@link #admit}. That also voids the entries that it inherits from its directory's default ACL.
     */
    public int permissions(int ofNewFile) {
        return previous == null ? ofNewFile | lent : PRIVATE;
    }

    /** Gives the open sibling the access that it is to have in the end. */
    public void admit() throws IOException {
        if (previous != null) {
            inherit(previous);
        } else if (lent != 0) {
            namespace().setPermissions(temporary, namespace().stat(temporary).permissions() & ~lent);
        }
    }

    /** Takes over the access of the file that the rename will replace, if that has changed or appeared since the open. */
    public void catchUp() throws IOException {
        HiddenCaches.dropAttributes(
                place.location().mount(), namespace(), place.location().target());
        FileAttributes now = ifPresent(place, AttributeReader::read);
        if (now != null
                && now.info().kind() == FileInfo.Kind.FILE
                && (previous == null || !now.sameAccessAs(previous))) {
            inherit(now);
        }
    }

    /** Gives the sibling this access. Returns what could not be kept. */
    public List<String> setAccess(FileAttributes like) throws IOException {
        return AccessTransfer.apply(namespace(), temporary, like);
    }

    private void inherit(FileAttributes old) throws IOException {
        List<String> lost = setAccess(AttributeReader.forNewContent(old));
        if (!lost.isEmpty()) {
            LOG.warn("{}", Printable.of(place.location().path() + " is replaced without " + String.join(", ", lost)));
        }
    }

    /** Gives the sibling the file's name, durably. */
    public void commit() throws IOException {
        Location location = place.location();
        if (onlyIfAbsent) {
            ExclusiveRename.ofOwnFile(location.mount(), namespace(), temporary, location.target());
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
