package io.hintio.spi;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The calls about a name's extended attributes, which behave as {@code llistxattr(2)} and its relatives do. None follows
 * a link. Each character of an attribute's name stands for one byte. hintio reads and sets ACLs through these calls, as
 * Linux's attributes {@code system.posix_acl_access}, {@code system.posix_acl_default} and {@code system.nfs4_acl}.
 *
 * <p>The defaults describe storage that has neither extended attributes nor ACLs.
 */
public interface ExtendedAttributes {
    /**
     * The full names of the extended attributes. If the storage has ACLs that the driver cannot read, it must list
     * {@code system.posix_acl_access} and fail to get it with {@code EOPNOTSUPP}. hintio then does not take the mode
     * bits for the whole truth.
     */
    default List<String> attributeNames(Path path) throws IOException {
        return List.of();
    }

    /** Gives an attribute's value. Fails with {@code ENODATA} if there is no such attribute. */
    default byte[] getAttribute(Path path, String name) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /** Makes or replaces an attribute. */
    default void setAttribute(Path path, String name, byte[] value) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    /** Removes an attribute. */
    default void removeAttribute(Path path, String name) throws IOException {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }
}
