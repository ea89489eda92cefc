package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The calls about names. CephFS has no {@code RENAME_NOREPLACE}, so {@code renameIfAbsent} keeps its default, and
 * hintio uses a hard link instead.
 */
record CephFsNamespace(Connection connection) implements Namespace {

    @Override
    public FileInfo stat(Path path) {
        return stat(path, false);
    }

    @Override
    public FileInfo statTarget(Path path) {
        return stat(path, true);
    }

    private FileInfo stat(Path path, boolean followsLink) {
        return inspect(path, followsLink, Statx.ALL, found -> found.attributes().toInfo(path, found.client().accounts));
    }

    @Override
    public Listing list(Path directory) {
        return connection.call(
                client -> CephFsListing.open(connection, directory, Walk.get(client, directory, true, Statx.KIND)));
    }

    @Override
    public Listing list(Listing parent, Path entry) {
        return connection.call(client ->
                CephFsListing.open(connection, entry, directoryOf(parent).get(lastName(entry), Statx.KIND)));
    }

    @Override
    public void deleteFile(Listing parent, Path entry) {
        connection.run(client -> directoryOf(parent).deleteFile(lastName(entry)));
    }

    @Override
    public void deleteDirectory(Listing parent, Path entry) {
        connection.run(client -> directoryOf(parent).deleteDirectory(lastName(entry)));
    }

    @Override
    public FileInfo stat(Listing parent, Path entry) {
        return connection.call(client -> {
            try (Inode found = directoryOf(parent).get(lastName(entry), Statx.ALL)) {
                return found.attributes().toInfo(entry, client.accounts);
            }
        });
    }

    @Override
    public void refuseLinksBelow(Path directory) {
        connection.run(client -> Walk.refuseLinksBelow(client, directory));
    }

    private static Inode directoryOf(Listing listing) {
        return ((CephFsListing) listing).directory();
    }

    private static String lastName(Path entry) {
        return CStrings.nameOf(entry.getFileName());
    }

    @Override
    public void createDirectory(Path directory, int permissions) {
        inParent(directory, Errno.EEXIST, (parent, name) -> parent.createDirectory(name, permissions));
    }

    @Override
    public void deleteFile(Path path) {
        inParent(path, Errno.EISDIR, Inode::deleteFile);
    }

    @Override
    public void deleteDirectory(Path directory) {
        inParent(directory, Errno.EINVAL, Inode::deleteDirectory);
    }

    @Override
    public void rename(Path from, Path to) {
        if (!Objects.equals(from.getParent(), to.getParent()) || !renameFileInItsDirectory(from, to)) {
            connection.run(client -> client.entries.alone(() -> renameAlone(client, from, to)));
        }
    }

    /**
     * Renames while no other call about a name runs. It first handles the cases that a kernel would never send to the
     * server: a directory into itself, onto one of its ancestors, or a file onto itself. In those the server may wait
     * for ever for a lock that the same request holds.
     */
    private static void renameAlone(Client client, Path from, Path to) {
        try (Walk source = Walk.to(client, from);
                Walk target = Walk.to(client, to)) {
            String name = source.entry(Errno.EBUSY);
            String newName = target.entry(Errno.EBUSY);
            try (Inode moved = source.directory().get(name, Statx.KIND);
                    Inode replaced = target.directory().find(newName, Statx.KIND)) {
                if (target.passes(moved)) {
                    throw new HintIOException(Errno.EINVAL);
                }
                if (replaced != null && source.passes(replaced)) {
                    throw new HintIOException(Errno.ENOTEMPTY);
                }
                if (!moved.isSameAs(replaced)) {
                    source.directory().rename(name, target.directory(), newName);
                }
            }
        }
    }

    /**
     * Renames a file within its directory, as every {@code REPLACE} does. That cannot change the tree's shape, so many
     * may run at once. Returns false, having done nothing, if the rename is of another kind.
     */
    private boolean renameFileInItsDirectory(Path from, Path to) {
        return connection.call(client -> {
            try (Walk source = Walk.to(client, from);
                    Walk target = Walk.to(client, to)) {
                Inode directory = source.directory();
                String name = source.entry(Errno.EBUSY);
                String newName = target.entry(Errno.EBUSY);
                return directory.isSameAs(target.directory()) && directory.renameFile(name, newName);
            }
        });
    }

    @Override
    public void createLink(Path link, Path existing) {
        change(existing, false, file -> inParent(link, Errno.EEXIST, (parent, name) -> parent.createLink(name, file)));
    }

    @Override
    public void createSymbolicLink(Path link, Path target) {
        inParent(link, Errno.EEXIST, (parent, name) -> parent.createSymbolicLink(name, CStrings.nameOf(target)));
    }

    @Override
    public Optional<Path> readLink(Path path) {
        return inspect(
                path,
                false,
                Statx.KIND,
                found -> found.kind() == FileInfo.Kind.LINK
                        ? Optional.of(CStrings.pathOf(found.readLink()))
                        : Optional.empty());
    }

    @Override
    public void setPermissions(Path path, int permissions) {
        change(path, true, found -> found.set(new Statx().withMode(permissions), Statx.SET_MODE));
    }

    @Override
    public List<String> attributeNames(Path path) {
        return inspect(path, false, Statx.KIND, found -> new InodeAttributes(found).names());
    }

    @Override
    public byte[] getAttribute(Path path, String name) {
        return inspect(path, false, Statx.KIND, found -> new InodeAttributes(found).get(name));
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) {
        change(path, false, found -> new InodeAttributes(found).set(name, value));
    }

    @Override
    public void removeAttribute(Path path, String name) {
        change(path, false, found -> new InodeAttributes(found).remove(name));
    }

    @Override
    public Optional<Closeable> tryLock(Path file, int permissions) {
        return LockFile.tryLock(connection, file, permissions);
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) {
        change(path, false, found -> found.set(new Statx().withTimes(modified, accessed), Statx.SET_TIMES));
    }

    @Override
    public void setOwner(Path path, String owner, String group) {
        change(path, false, found -> {
            Accounts accounts = found.client().accounts;

            // A user who may not give the file away may still choose its group.
            found.set(new Statx().withGroup(accounts.groups.numberOf(group)), Statx.SET_GROUP);
            found.set(new Statx().withOwner(accounts.users.numberOf(owner)), Statx.SET_OWNER);
        });
    }

    /** The library has no {@code access} call, so this opens the file for writing and closes it again. */
    @Override
    public void checkWritable(Path path) {
        change(path, true, found -> {
            Client client = found.client();
            long[] handle = new long[1];
            Results.check(
                    LibCephFs.ceph_ll_open(client.mount, found.pointer(), Descriptor.O_WRONLY, handle, client.caller));
            LibCephFs.ceph_ll_close(client.mount, handle[0]);
        });
    }

    @Override
    public Info layout(Path file) {
        return connection.call(client -> {
            try (Walk walk = Walk.to(client, file)) {
                return Layout.ofPath(client, walk.realPath()).toInfo();
            }
        });
    }

    @Override
    public void syncDirectory(Path directory) {
        change(directory, true, Inode::sync);
    }

    private <T> T inspect(Path path, boolean followsLink, int want, Function<Inode, T> work) {
        return connection.call(client -> {
            try (Inode found = Walk.get(client, path, followsLink, want)) {
                return work.apply(found);
            }
        });
    }

    private void change(Path path, boolean followsLink, Consumer<Inode> work) {
        inspect(path, followsLink, Statx.KIND, found -> {
            work.accept(found);
            return true;
        });
    }

    private void inParent(Path path, Errno ifNoEntry, BiConsumer<Inode, String> work) {
        connection.run(client -> {
            try (Walk walk = Walk.to(client, path)) {
                work.accept(walk.directory(), walk.entry(ifNoEntry));
            }
        });
    }
}
