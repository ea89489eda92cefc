package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.LinuxAttributes;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Makes calls about names. It uses the C library where the JDK lacks a call or would need several system calls for it,
 * and passes the rest to the JDK.
 */
public record PosixNamespace(Namespace jdk) implements Namespace {
    private static final int RENAME_NOREPLACE = 1;

    @Override
    public void createDirectory(Path directory, int permissions) throws IOException {
        jdk.createDirectory(directory, permissions);
    }

    @Override
    public void deleteFile(Path path) {
        Linux.check(Libc.unlink(Linux.cString(path)));
    }

    @Override
    public void deleteDirectory(Path directory) {
        Linux.check(Libc.rmdir(Linux.cString(directory)));
    }

    @Override
    public boolean renameIfAbsent(Path from, Path to) {
        if (Libc.syscall(
                        Linux.SYS_RENAMEAT2,
                        Linux.AT_FDCWD,
                        Linux.cString(from),
                        Linux.AT_FDCWD,
                        Linux.cString(to),
                        RENAME_NOREPLACE)
                == 0) {
            return true;
        }
        int errno = Linux.lastError();
        boolean intoItself = to.startsWith(from);
        if ((errno == Errno.EINVAL.number() && !intoItself)
                || errno == Errno.ENOSYS.number()
                || errno == Errno.EOPNOTSUPP.number()) {
            return false;
        }
        throw Linux.failure(errno);
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) {
        LinuxAttributes.setTimes(path, modified, accessed);
    }

    @Override
    public List<String> attributeNames(Path path) {
        return LinuxAttributes.CALLS.attributeNames(path);
    }

    @Override
    public byte[] getAttribute(Path path, String name) {
        return LinuxAttributes.CALLS.getAttribute(path, name);
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) {
        LinuxAttributes.CALLS.setAttribute(path, name, value);
    }

    @Override
    public void removeAttribute(Path path, String name) {
        LinuxAttributes.CALLS.removeAttribute(path, name);
    }

    @Override
    public Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        return jdk.tryLock(file, permissions);
    }

    @Override
    public void refresh(Path path, Doubt doubt) {
        Path parent = path.getParent();
        if (doubt != Doubt.MAY_HAVE_CHANGED && parent != null) {
            // Fetch the parent's attributes through native code. On an NFS mount with the option nocto, no call of the
            // JDK fetches those of the mount's top directory.
            Stat.refetch(parent);
        }
        jdk.refresh(path, doubt);
    }

    @Override
    public FileInfo stat(Path path) throws IOException {
        return jdk.stat(path);
    }

    @Override
    public FileInfo stat(Listing parent, Path entry) throws IOException {
        return jdk.stat(parent, entry);
    }

    @Override
    public FileInfo statTarget(Path path) throws IOException {
        return jdk.statTarget(path);
    }

    @Override
    public Listing list(Path directory) throws IOException {
        return jdk.list(directory);
    }

    @Override
    public Listing list(Listing parent, Path entry) throws IOException {
        return jdk.list(parent, entry);
    }

    @Override
    public void deleteFile(Listing parent, Path entry) throws IOException {
        jdk.deleteFile(parent, entry);
    }

    @Override
    public void deleteDirectory(Listing parent, Path entry) throws IOException {
        jdk.deleteDirectory(parent, entry);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        jdk.rename(from, to);
    }

    @Override
    public void createLink(Path link, Path existing) throws IOException {
        jdk.createLink(link, existing);
    }

    @Override
    public void createSymbolicLink(Path link, Path target) throws IOException {
        jdk.createSymbolicLink(link, target);
    }

    @Override
    public Optional<Path> readLink(Path path) throws IOException {
        return jdk.readLink(path);
    }

    @Override
    public void setPermissions(Path path, int permissions) throws IOException {
        jdk.setPermissions(path, permissions);
    }

    @Override
    public void setOwner(Path path, String owner, String group) throws IOException {
        jdk.setOwner(path, owner, group);
    }

    @Override
    public void checkWritable(Path path) throws IOException {
        jdk.checkWritable(path);
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        jdk.syncDirectory(directory);
    }
}
