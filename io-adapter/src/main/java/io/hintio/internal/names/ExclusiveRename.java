package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.StaleNames;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Renames only if the new name is free, by the cheapest call that the mount's server is trusted to decide. So of several
 * hosts exactly one wins. Its methods block.
 */
final class ExclusiveRename {
    private static final Logger LOG = Logs.of(ExclusiveRename.class);

    private final Mount mount;
    private final Namespace namespace;
    private final Path from;
    private final Path to;

    private ExclusiveRename(Mount mount, Namespace namespace, Path from, Path to) {
        this.mount = mount;
        this.namespace = namespace;
        this.from = from;
        this.to = to;
    }

    /** For a file that others may move or replace meanwhile. */
    static void make(Mount mount, Namespace namespace, Path from, Path to) throws IOException {
        ExclusiveRename rename = new ExclusiveRename(mount, namespace, from, to);
        if (!rename.inOneCall()) {
            // A link is made to the file that the client remembers, and not to the one that has the name.
            HiddenCaches.dropBeforeOpen(mount, namespace, from);
            rename.leaveSharedName(rename.takeNewName());
        }
    }

    /** For a file whose name nobody else uses. */
    static void ofOwnFile(Mount mount, Namespace namespace, Path from, Path to) throws IOException {
        ExclusiveRename rename = new ExclusiveRename(mount, namespace, from, to);
        if (!rename.inOneCall()) {
            rename.takeNewName();
            rename.deleteOrWarn(from);
        }
    }

    private boolean inOneCall() throws IOException {
        StaleNames.confirmFile(mount, namespace, to);
        return mount.trust().has(Property.EXCLUSIVE_RENAME) && namespace.renameIfAbsent(from, to);
    }

    /** Gives the file, or null if another program has already taken it from its new name. */
    @SuppressWarnings("try") // the claim is only held
    private @Nullable FileInfo takeNewName() throws IOException {
        if (mount.trust().has(Property.EXCLUSIVE_LINK)) {
            link();
            return requireHardLink();
        }
        try (NameClaim claim = NameClaim.take(mount, namespace, to)) {
            link();
        }
        return requireSameFile();
    }

    /** If another host has moved the file first, or its directory is protected, the link is undone. */
    private void leaveSharedName(@Nullable FileInfo linked) throws IOException {
        try {
            if (mount.trust().has(Trait.HANGS_ON_RENAMED_LINKS)) {
                deleteOldName(linked);
            } else {
                moveOldNameAway(linked);
            }
        } catch (IOException | HintIOException failure) {
            if (linked == null || !Failures.is(failure, Errno.ENOENT, Errno.EACCES, Errno.EPERM)) {
                warn(from, failure);
                return;
            }
            deleteOrWarn(to);
            throw failure;
        }
    }

    /** This can still hit a file that another host puts under the name between the two calls. */
    private void deleteOldName(@Nullable FileInfo meant) throws IOException {
        if (!isAnother(find(from), meant)) {
            mount.count(NameCall.DELETE, 1);
            namespace.deleteFile(from);
        }
    }

    /**
     * A delete could hit a file that another host has just put under the name. So this first moves the name's file
     * aside, which only one host can do, and puts it back if it is not the one that was meant.
     */
    private void moveOldNameAway(@Nullable FileInfo meant) throws IOException {
        Path aside = TemporaryNames.beside(from);
        mount.count(NameCall.RENAME, 1);
        try {
            namespace.rename(from, aside);
        } catch (IOException | HintIOException failure) {
            // A server may fail the repeat of a request that it has carried out.
            if (findAfresh(aside) == null) {
                throw failure;
            }
        }
        try {
            if (isAnother(findAfresh(aside), meant)) {
                mount.count(NameCall.LINK, 1);
                namespace.createLink(from, aside);
            }
        } catch (IOException | HintIOException failure) {
            warn(aside, failure);
            return;
        }
        deleteOrWarn(aside);
    }

    private void deleteOrWarn(Path own) {
        mount.count(NameCall.DELETE, 1);
        try {
            namespace.deleteFile(own);
        } catch (IOException | HintIOException failure) {
            warn(own, failure);
        }
    }

    /** The rename has taken effect, and others may be reading the new name already. So it does not fail any more. */
    private static void warn(Path left, Exception failure) {
        LOG.warn(
                "{}",
                Failures.during("remove the name", left.toString(), failure).getMessage());
    }

    private void link() throws IOException {
        mount.count(NameCall.LINK, 1);
        try {
            namespace.createLink(to, from);
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.EPERM, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                throw unsupported("a hard link, which no directory can have, was refused", failure);
            }
            throw failure;
        }
    }

    /**
     * Some storage makes a symbolic link when it is asked for a hard one, and deleting the old name would then lose the
     * file. Gives what has the new name, or null if another program has already taken it away.
     */
    private @Nullable FileInfo requireHardLink() throws IOException {
        FileInfo linked = find(to);
        if (linked != null
                && linked.kind() == FileInfo.Kind.LINK
                && !namespace.readLink(to).equals(namespace.readLink(from))) {
            mount.count(NameCall.DELETE, 1);
            namespace.deleteFile(to);
            throw unsupported("it made a symbolic link in place of a hard one", null);
        }
        return linked;
    }

    private @Nullable FileInfo requireSameFile() throws IOException {
        FileInfo linked = requireHardLink();
        FileInfo original = find(from);
        if (original == null) {
            return linked;
        }
        if (linked == null) {
            throw new HintIOException(
                    ErrorClass.IO, "the new name was gone right after the link, so the old name is kept");
        }
        if (!isSame(linked, original)) {
            // GlusterFS may report a link as made although another host's file has the name.
            throw new HintIOException(
                    ErrorClass.FILE_EXISTS,
                    "another file has the new name, so the old name is kept",
                    Errno.EEXIST,
                    null);
        }
        return linked;
    }

    private boolean isAnother(@Nullable FileInfo found, @Nullable FileInfo meant) {
        return found != null && meant != null && !isSame(found, meant);
    }

    /** Elsewhere inode numbers tell little, since FUSE's library may give each name of a file its own. */
    private boolean isSame(FileInfo one, FileInfo other) {
        boolean numbered =
                mount.trust().has(Trait.SHARES_INODE_NUMBERS) || mount.volume().isLocal();
        return one.identity().equals(other.identity())
                || (!numbered
                        && one.kind() == other.kind()
                        && one.size() == other.size()
                        && one.modified().equals(other.modified()));
    }

    private @Nullable FileInfo findAfresh(Path path) throws IOException {
        StaleNames.confirmFile(mount, namespace, path);
        return find(path);
    }

    private @Nullable FileInfo find(Path path) throws IOException {
        mount.count(NameCall.STAT, 1);
        try {
            return namespace.stat(path);
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.ENOENT, Errno.ESTALE)) {
                return null;
            }
            throw failure;
        }
    }

    private static HintIOException unsupported(String detail, @Nullable Throwable cause) {
        return new HintIOException(
                ErrorClass.UNSUPPORTED_OPERATION,
                "this storage and driver are not trusted to rename without replacing, and " + detail,
                Errno.EOPNOTSUPP,
                cause);
    }
}
