package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * An open directory. The server sends the attributes with the names, many at a time.
 *
 * @param stream the library's {@code ceph_dir_result}
 */
record CephFsListing(Connection connection, Path path, Inode directory, long stream) implements Namespace.Listing {
    private static final int DIRENT_BYTES = 280;
    private static final int NAME_OFFSET = 19;

    /** Takes over the inode, also if it fails. Blocks. */
    static CephFsListing open(Connection connection, Path path, Inode directory) {
        Client client = directory.client();
        long[] stream = new long[1];
        int result = directory.kind() == FileInfo.Kind.DIRECTORY
                ? LibCephFs.ceph_ll_opendir(client.mount, directory.pointer(), stream, client.caller)
                : -Errno.ENOTDIR.number();
        if (result < 0) {
            directory.close();
            throw Results.failure(result);
        }
        return new CephFsListing(connection, path, directory, stream[0]);
    }

    @Override
    public Namespace.@Nullable Entry next() {
        return connection.call(client -> {
            Lock shape = client.entries.keepShape();
            try {
                return read(client);
            } finally {
                shape.unlock();
            }
        });
    }

    /**
     * Reads the next entry. One that has vanished comes without attributes, so hintio makes its own stat, which fails,
     * and leaves the entry out.
     */
    private Namespace.@Nullable Entry read(Client client) {
        byte[] dirent = new byte[DIRENT_BYTES];
        Statx attributes = new Statx();
        long[] inode = new long[1];
        while (true) {
            int result =
                    LibCephFs.ceph_readdirplus_r(client.mount, stream, dirent, attributes.bytes, Statx.KIND, 0, inode);
            if (hasVanished(result)) {
                // readdirplus fails at such an entry again and again. Reading only the name gets past it.
                result = LibCephFs.ceph_readdir_r(client.mount, stream, dirent);
                inode[0] = 0;
            }
            if (Results.check(result) == 0) {
                return null;
            }
            String name = CStrings.toName(dirent, NAME_OFFSET);
            try (Inode found = inode[0] == 0 ? null : new Inode(client, inode[0], attributes)) {
                if (!name.equals(".") && !name.equals("..")) {
                    Path entry = path.resolve(CStrings.pathOf(name));
                    return new Namespace.Entry(entry, found == null ? null : infoOf(found, entry));
                }
            }
        }
    }

    /**
     * The entry's attributes, or null if it has vanished. They are refreshed first: for the first entry of each batch,
     * the library's listing gives a size that lacks the writes that another client has not yet sent. The refresh asks
     * the server only about such a file.
     */
    private static @Nullable FileInfo infoOf(Inode found, Path entry) {
        int result = found.refresh(Statx.ALL);
        if (hasVanished(result)) {
            return null;
        }
        Results.check(result);
        return found.attributes().toInfo(entry, found.client().accounts);
    }

    private static boolean hasVanished(int result) {
        return Results.is(result, Errno.ENOENT) || Results.is(result, Errno.ESTALE);
    }

    @Override
    public boolean isAt(Path other) {
        return connection.call(client -> {
            try (Inode found = Walk.get(client, other, false, Statx.KIND)) {
                return found.pointer() == directory.pointer();
            } catch (HintIOException failure) {
                if (failure.errno()
                        .filter(errno -> errno == Errno.ENOENT || errno == Errno.ENOTDIR)
                        .isPresent()) {
                    return false;
                }
                throw failure;
            }
        });
    }

    @Override
    public void close() {
        connection.run(client -> {
            LibCephFs.ceph_ll_releasedir(client.mount, stream);
            directory.close();
        });
    }
}
