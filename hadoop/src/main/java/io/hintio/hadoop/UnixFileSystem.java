package io.hintio.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserPrincipal;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSLinkResolver;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Hadoop's metadata calls with one stat for a status, where Hadoop makes five, and with no forked process. */
class UnixFileSystem extends RawLocalFileSystem {
    private static final String ATTRIBUTES = "unix:mode,size,lastModifiedTime,lastAccessTime,uid,gid";
    private static final int TYPE_BITS = 0170000;
    private static final int DIRECTORY = 0040000;
    private static final int LINK = 0120000;
    private static final int SET_ID_BITS = 06000;
    private static final int HADOOP_BITS = 01777;

    private final AccountNames users = new AccountNames("uid", "owner");
    private final AccountNames groups = new AccountNames("gid", "group");
    private long blockSize;

    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        super.initialize(uri, conf);
        blockSize = getDefaultBlockSize(new Path(uri));
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return status(path);
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        FileStatus status = status(path, LinkOption.NOFOLLOW_LINKS);
        if (status.isSymlink()) {
            status.setSymlink(FSLinkResolver.qualifySymlinkTarget(getUri(), status.getPath(), status.getSymlink()));
        }
        return status;
    }

    @Override
    public Path getLinkTarget(Path path) throws IOException {
        return status(path, LinkOption.NOFOLLOW_LINKS).getSymlink();
    }

    private FileStatus status(Path path, LinkOption... options) throws IOException {
        java.nio.file.Path file = local(path);
        try {
            return status(file, options);
        } catch (FileSystemException failure) {
            throw notFound(path, failure);
        }
    }

    private FileStatus status(java.nio.file.Path file, LinkOption... options) throws IOException {
        Map<String, Object> found = Files.readAttributes(file, ATTRIBUTES, options);
        int mode = (Integer) requireNonNull(found.get("mode"));
        return new FileStatus(
                (Long) requireNonNull(found.get("size")),
                (mode & TYPE_BITS) == DIRECTORY,
                1,
                blockSize,
                ((FileTime) requireNonNull(found.get("lastModifiedTime"))).toMillis(),
                ((FileTime) requireNonNull(found.get("lastAccessTime"))).toMillis(),
                new FsPermission((short) (mode & HADOOP_BITS)),
                users.of(file, found, options),
                groups.of(file, found, options),
                (mode & TYPE_BITS) == LINK
                        ? new Path(null, null, Files.readSymbolicLink(file).toString())
                        : null,
                new Path("file", null, file.toString()));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        List<FileStatus> statuses = new ArrayList<>();
        try (DirectoryStream<java.nio.file.Path> entries = Files.newDirectoryStream(local(path))) {
            for (java.nio.file.Path entry : entries) {
                try {
                    statuses.add(status(entry));
                } catch (FileSystemException failure) {
                    // An entry that has just gone and a link that leads nowhere are left out. A fault must not hide
                    // data.
                    if (!(failure instanceof NoSuchFileException) && !Files.isSymbolicLink(entry)) {
                        throw failure;
                    }
                }
            }
        } catch (NotDirectoryException file) {
            statuses.add(status(path));
        } catch (NoSuchFileException missing) {
            throw notFound(path, missing);
        } catch (DirectoryIteratorException failure) {
            throw failure.getCause();
        }
        return statuses.toArray(FileStatus[]::new);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        return mkdirs(path, FsPermission.getDirDefault());
    }

    @Override
    public boolean mkdirs(Path path, FsPermission permission) throws IOException {
        return pathToFile(path).isDirectory() || super.mkdirs(path, permission);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        try {
            int old = (Integer) Files.getAttribute(local(path), "unix:mode");
            // As chmod(1) does: a project's directories pass their group on through this bit.
            int kept = (old & TYPE_BITS) == DIRECTORY ? old & SET_ID_BITS : 0;
            int wanted = kept | permission.toShort();
            if (wanted != (old & ~TYPE_BITS)) {
                setMode(path, wanted);
            }
        } catch (NoSuchFileException missing) {
            throw notFound(path, missing);
        }
    }

    final void setMode(Path path, int mode) throws IOException {
        Files.setAttribute(local(path), "unix:mode", mode);
    }

    @Override
    public void setOwner(Path path, @Nullable String user, @Nullable String group) throws IOException {
        if (user == null && group == null) {
            throw new PathIOException(path.toString(), "neither a user nor a group was given");
        }
        java.nio.file.Path file = local(path);
        UserPrincipalLookupService accounts = file.getFileSystem().getUserPrincipalLookupService();
        try {
            if (user != null) {
                Files.setOwner(file, accounts.lookupPrincipalByName(user));
            }
            if (group != null) {
                Files.setAttribute(file, "posix:group", accounts.lookupPrincipalByGroupName(group));
            }
        } catch (NoSuchFileException missing) {
            throw notFound(path, missing);
        }
    }

    @Override
    public void createSymlink(Path target, Path link, boolean createParent) throws IOException {
        if (!FileSystem.areSymlinksEnabled()) {
            throw new UnsupportedOperationException("Symlinks not supported");
        }
        checkPath(target);
        if (createParent) {
            mkdirs(link.getParent());
        }
        Files.createSymbolicLink(
                local(link), java.nio.file.Path.of(target.toUri().getPath()));
    }

    private java.nio.file.Path local(Path path) {
        return pathToFile(path).toPath();
    }

    /** Hadoop takes any path that it cannot examine as missing; the message keeps the real reason. */
    private static FileNotFoundException notFound(Path path, FileSystemException cause) {
        String reason = cause instanceof AccessDeniedException ? "Permission denied" : cause.getReason();
        FileNotFoundException missing = new FileNotFoundException(
                "File " + path + " does not exist" + (reason == null ? "" : " (" + reason + ")"));
        missing.initCause(cause);
        return missing;
    }

    /** The names of user or group numbers. Each look-up may ask a directory server, so it is made once. */
    private record AccountNames(String idAttribute, String nameAttribute, Map<Object, String> known) {
        private static final int MAX_KNOWN = 4096;

        AccountNames(String idAttribute, String nameAttribute) {
            this(idAttribute, nameAttribute, new ConcurrentHashMap<>());
        }

        String of(java.nio.file.Path file, Map<String, Object> attributes, LinkOption... options) throws IOException {
            String name = known.get(attributes.get(idAttribute));
            if (name == null) {
                Map<String, Object> both =
                        Files.readAttributes(file, "unix:" + idAttribute + "," + nameAttribute, options);
                name = ((UserPrincipal) requireNonNull(both.get(nameAttribute))).getName();
                if (known.size() >= MAX_KNOWN) {
                    known.clear();
                }
                known.put(both.get(idAttribute), name);
            }
            return name;
        }
    }
}
