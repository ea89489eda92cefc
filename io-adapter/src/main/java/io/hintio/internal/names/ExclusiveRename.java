package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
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

    static void make(Mount mount, Namespace namespace, Path from, Path to) throws IOException {
        StaleNames.confirmFile(mount, namespace, to);
        if (!mount.trust().has(Property.EXCLUSIVE_RENAME) || !namespace.renameIfAbsent(from, to)) {
            new ExclusiveRename(mount, namespace, from, to).linkAndDelete();
        }
    }

    @SuppressWarnings("try") // the claim is only held
    private void linkAndDelete() throws IOException {
        if (mount.trust().has(Property.EXCLUSIVE_LINK)) {
            link();
            requireHardLink();
        } else {
            try (NameClaim claim = NameClaim.take(mount, namespace, to)) {
                link();
            }
            requireSameFile();
        }
        mount.count(NameCall.DELETE, 1);
        try {
            namespace.deleteFile(from);
        } catch (IOException | HintIOException failure) {
            // The rename has taken effect, and others may be reading the new name already. So a failure to remove the
            // old name gives only a warning.
            LOG.warn(
                    "{}",
                    Failures.during("remove the old name", from.toString(), failure)
                            .getMessage());
        }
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

    /** Inode numbers count only where a server gives them. FUSE's library may give each name of a file its own. */
    private void requireSameFile() throws IOException {
        FileInfo linked = requireHardLink();
        FileInfo original = find(from);
        if (original == null) {
            return;
        }
        if (linked == null) {
            throw new HintIOException(
                    ErrorClass.IO, "the new name was gone right after the link, so the old name is kept");
        }
        boolean same = mount.trust().has(Trait.SHARES_INODE_NUMBERS)
                ? linked.identity().equals(original.identity())
                : linked.kind() == original.kind() && linked.size() == original.size();
        if (!same) {
            // GlusterFS may report a link as made although another host's file has the name.
            throw new HintIOException(
                    ErrorClass.FILE_EXISTS,
                    "another file has the new name, so the old name is kept",
                    Errno.EEXIST,
                    null);
        }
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
