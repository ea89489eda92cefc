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

    /** What the old name had just before the link. */
    private @Nullable FileInfo before;

    /** What the new name had just after the link. Null if another program had already taken it from there. */
    private @Nullable FileInfo linked;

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
            rename.before = rename.find(from);
            rename.takeNewName();
            rename.leaveSharedName();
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

    @SuppressWarnings("try") // the claim is only held
    private void takeNewName() throws IOException {
        if (mount.trust().has(Property.EXCLUSIVE_LINK)) {
            link();
            requireHardLink();
        } else {
            try (NameClaim claim = NameClaim.take(mount, namespace, to)) {
                link();
            }
            requireHardLink();
            requireSameFile();
        }
    }

    /**
     * A delete could hit a file that another host has just put under the old name. So that name's file first moves aside,
     * which only one host can do. If another host was first, or the directory is protected, the link is undone.
     */
    private void leaveSharedName() throws IOException {
        Path held = from;
        try {
            if (!mount.trust().has(Trait.HANGS_ON_RENAMED_LINKS)) {
                held = moveAside();
            }
            release(held);
        } catch (IOException | HintIOException failure) {
            if (held.equals(from) && linked != null && Failures.is(failure, Errno.ENOENT, Errno.EACCES, Errno.EPERM)) {
                undoLink();
                throw failure;
            }
            warn(held, failure);
        }
    }

    /** Where links are not trusted, the name may be another host's, which has moved the same file there. */
    private void undoLink() throws IOException {
        FileInfo found = findAfresh(to);
        if (found != null
                && isSame(found, linked)
                && (mount.trust().has(Property.EXCLUSIVE_LINK) || found.links() != 1)) {
            deleteOrWarn(to);
        }
    }

    private Path moveAside() throws IOException {
        Path aside = TemporaryNames.neverSwept(from);
        mount.count(NameCall.RENAME, 1);
        try {
            namespace.rename(from, aside);
        } catch (IOException | HintIOException failure) {
            // A server may fail the repeat of a request that it has carried out.
            if (findAfresh(aside) == null) {
                throw failure;
            }
        }
        return aside;
    }

    /** Removes the name, unless it has a newcomer in place of the linked file. */
    private void release(Path held) throws IOException {
        FileInfo found = findAfresh(held);
        if (found == null || isSame(found, before) || isSame(found, linked)) {
            delete(held);
        } else if (found.kind() != FileInfo.Kind.DIRECTORY && newNameIsUntouched()) {
            moveNewcomer(held);
        } else if (!held.equals(from)) {
            putBack(held, found);
        }
    }

    private boolean newNameIsUntouched() throws IOException {
        FileInfo found = findAfresh(to);
        return found != null && isSame(found, linked);
    }

    /** The linked file was taken or replaced before this call took effect, so the call is about the newcomer. */
    private void moveNewcomer(Path held) throws IOException {
        mount.count(NameCall.RENAME, 1);
        namespace.rename(held, to);
        // A rename between two names of one file does nothing.
        if (!held.equals(from) && find(held) != null) {
            delete(held);
        }
    }

    /** The call has taken effect before the newcomer came. */
    private void putBack(Path held, FileInfo newcomer) {
        try {
            if (newcomer.kind() == FileInfo.Kind.DIRECTORY) {
                mount.count(NameCall.RENAME, 1);
                namespace.rename(held, from);
            } else {
                ofOwnFile(mount, namespace, held, from);
            }
        } catch (IOException | HintIOException failure) {
            LOG.warn(
                    "{}. It came there during a rename, and is now at {}",
                    Failures.during("put a file back at", from.toString(), failure)
                            .getMessage(),
                    held);
        }
    }

    private void delete(Path name) throws IOException {
        mount.count(NameCall.DELETE, 1);
        namespace.deleteFile(name);
    }

    private void deleteOrWarn(Path own) {
        try {
            delete(own);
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
     * file.
     */
    private void requireHardLink() throws IOException {
        linked = find(to);
        if (linked != null
                && linked.kind() == FileInfo.Kind.LINK
                && !namespace.readLink(to).equals(namespace.readLink(from))) {
            delete(to);
            throw unsupported("it made a symbolic link in place of a hard one", null);
        }
    }

    /** GlusterFS may report a link as made although another host's file has the name. */
    private void requireSameFile() throws IOException {
        FileInfo found = linked;
        if (found != null && mayBeSame(found, before)) {
            return;
        }
        FileInfo original = find(from);
        if (original != null && found == null) {
            throw new HintIOException(
                    ErrorClass.IO, "the new name was gone right after the link, so the old name is kept");
        }
        if (original != null && !mayBeSame(original, found)) {
            throw new HintIOException(
                    ErrorClass.FILE_EXISTS,
                    "another file has the new name, so the old name is kept",
                    Errno.EEXIST,
                    null);
        }
    }

    private boolean isSame(FileInfo one, @Nullable FileInfo other) {
        return other != null
                && mayBeSame(one, other)
                && (isNumbered() || one.modified().equals(other.modified()));
    }

    private boolean mayBeSame(FileInfo one, @Nullable FileInfo other) {
        return other != null
                && (isNumbered()
                        ? one.identity().equals(other.identity())
                        : one.kind() == other.kind() && one.size() == other.size());
    }

    /** Elsewhere inode numbers tell little, since FUSE's library may give each name of a file its own. */
    private boolean isNumbered() {
        return mount.trust().has(Trait.SHARES_INODE_NUMBERS) || mount.volume().isLocal();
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
