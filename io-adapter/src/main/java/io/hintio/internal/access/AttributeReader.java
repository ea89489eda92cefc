package io.hintio.internal.access;

import io.hintio.core.Errno;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the attributes that belong to a file wherever it is stored. Its methods block. */
public final class AttributeReader {
    static final List<String> ACLS = List.of(PosixAcl.ACCESS, PosixAcl.DEFAULT, Nfs4Acl.NAME);

    private static final List<String> NAMESPACES = List.of("user.", "trusted.", "security.");

    /**
     * The attributes in which XFS, Lustre, GlusterFS and the kernel keep facts about one inode. On another file they would
     * be wrong, or would override its hints.
     */
    private static final Pattern OF_THE_STORAGE = Pattern.compile("security\\.evm|trusted\\.(SGI_.*"
            + "|lov|lma|lmv|dmv|link|fid|som|hsm|version|projid"
            + "|gfid.*|pgfid\\..*|(glusterfs|afr|ec)\\..*)");

    /** The attributes that vouch for a file's content. The kernel drops or renews them when the file is written. */
    private static final Set<String> OF_THE_CONTENT = Set.of("security.capability", "security.ima");

    private AttributeReader() {}

    /** Does not follow a link. */
    public static FileAttributes read(Namespace namespace, Path path) throws IOException {
        return read(namespace, path, namespace.stat(path));
    }

    /** The same for a caller that has just made the {@code stat}. */
    public static FileAttributes read(Namespace namespace, Path path, FileInfo info) throws IOException {
        Map<String, ByteBuffer> values = new HashMap<>();
        Set<String> unreadable = new HashSet<>();
        for (String name : names(namespace, path)) {
            try {
                ByteBuffer value = ByteBuffer.wrap(namespace.getAttribute(path, name));
                if (!name.equals(Nfs4Acl.NAME) || !Nfs4Acl.onlyRepeats(info.permissions(), value)) {
                    values.put(name, value);
                }
            } catch (IOException | HintIOException failure) {
                if (Refusals.includes(failure)) {
                    unreadable.add(name);
                } else if (!Failures.is(failure, Errno.ENODATA)) {
                    throw failure;
                }
            }
        }
        return new FileAttributes(info, values, unreadable);
    }

    private static List<String> names(Namespace namespace, Path path) throws IOException {
        try {
            return namespace.attributeNames(path).stream()
                    .filter(name -> ACLS.contains(name)
                            || (NAMESPACES.stream().anyMatch(name::startsWith)
                                    && !OF_THE_STORAGE.matcher(name).matches()))
                    .toList();
        } catch (IOException | HintIOException failure) {
            if (Failures.is(failure, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                return List.of();
            }
            // Some servers list the names only for those who may read the file. Its ACLs are then asked for by name.
            if (Failures.is(failure, Errno.EACCES, Errno.EPERM)) {
                return ACLS;
            }
            throw failure;
        }
    }

    /** What is left of a file's attributes when it gets new content: as after a write, it runs with no privileges. */
    public static FileAttributes forNewContent(FileAttributes old) {
        return select(old, old.info().permissions() & 0777, name -> !OF_THE_CONTENT.contains(name));
    }

    /** The owner, the group and the ACLs alone, with another mode. */
    public static FileAttributes aclsWithMode(FileAttributes file, int permissions) {
        return select(file, permissions, ACLS::contains);
    }

    private static FileAttributes select(FileAttributes file, int permissions, Predicate<String> kept) {
        FileInfo info = file.info();
        Map<String, ByteBuffer> values = new HashMap<>(file.extended());
        values.keySet().removeIf(kept.negate());
        return new FileAttributes(
                new FileInfo(
                        info.path(),
                        info.kind(),
                        info.size(),
                        info.modified(),
                        info.accessed(),
                        permissions,
                        info.owner(),
                        info.group(),
                        info.identity(),
                        info.links()),
                values,
                file.unreadable().stream().filter(kept).collect(Collectors.toSet()));
    }
}
