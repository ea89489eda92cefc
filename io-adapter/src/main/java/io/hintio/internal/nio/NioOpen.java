package io.hintio.internal.nio;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.posix.Permissions;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens a {@link NioFile}. Everything here blocks. */
final class NioOpen {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    private static final boolean UNIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("unix");
    private static final int MAX_TRIES = 100;

    private NioOpen() {}

    /** What a name led to at one moment. */
    private record Look(boolean regular, boolean directory, Optional<FileInfo.Identity> identity, long size) {
        /** A new file may get the number of one that was just replaced, so the open file's size must fit too. */
        boolean lastedUntil(Look later, long openSize) {
            return identity.equals(later.identity)
                    && regular == later.regular
                    && (!regular || (Math.min(size, later.size) <= openSize && openSize <= Math.max(size, later.size)));
        }
    }

    /**
     * Opens the file and finds its identity. The JDK cannot tell which file a channel has open. So this reads the
     * name's attributes before and after the open, and repeats the open if another program replaced the file in
     * between.
     */
    static DriverFile open(OpenRequest request, boolean locksDelayCloses) {
        try {
            boolean repeatable = !request.has(Flag.EXCLUSIVE) && !request.has(Flag.TRUNCATE);
            for (int tries = 1; ; tries++) {
                Look before = repeatable ? lookBefore(request) : null;
                FileChannel channel = openChannel(request);
                try {
                    long size = before != null && before.regular ? channel.size() : 0;
                    Look after = lookAfter(request);
                    if (after.directory) {
                        throw new HintIOException(Errno.EISDIR);
                    }
                    if (before == null || before.lastedUntil(after, size) || tries == MAX_TRIES) {
                        return new NioFile(channel, lasting(request), after.regular, after.identity, locksDelayCloses);
                    }
                } catch (IOException | RuntimeException failure) {
                    try (channel) {
                        throw failure;
                    }
                }
                channel.close();
            }
        } catch (IOException failure) {
            throw Failures.of(failure);
        } catch (UnsupportedOperationException noDirectIo) {
            throw new HintIOException(ErrorClass.IO, String.valueOf(noDirectIo.getMessage()), Errno.EINVAL, noDirectIo);
        }
    }

    /** A path through a directory's descriptor is valid only during the open, so the file keeps the directory's name. */
    private static OpenRequest lasting(OpenRequest request) throws IOException {
        Path directory = request.path().getParent();
        if (directory == null || !DESCRIPTORS.equals(directory.getParent())) {
            return request;
        }
        Path named = Files.readSymbolicLink(directory).resolve(request.path().getFileName());
        return new OpenRequest(named, request.flags(), request.permissions(), request.volume(), request.hints());
    }

    /**
     * Opens a second channel of an open file, for appending. Fails with {@code EOPNOTSUPP} if the name no longer leads
     * to that file, or may no longer be written.
     */
    static FileChannel openToAppend(OpenRequest request, Optional<FileInfo.Identity> identity) throws IOException {
        FileChannel channel;
        try {
            channel = FileChannel.open(request.path(), StandardOpenOption.APPEND);
        } catch (IOException failure) {
            if (Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.EACCES)) {
                throw new HintIOException(Errno.EOPNOTSUPP);
            }
            throw failure;
        }
        Look now = Files.exists(request.path()) ? look(request.path()) : null;
        if (now == null || !now.identity.equals(identity)) {
            channel.close();
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
        return channel;
    }

    /** Null if the name cannot be examined. The open that follows then creates the file or reports the error. */
    private static @Nullable Look lookBefore(OpenRequest request) {
        try {
            return request.has(Flag.NO_FOLLOW) ? look(request.path(), NOFOLLOW_LINKS) : look(request.path());
        } catch (IOException missing) {
            return null;
        }
    }

    /** If another program has already removed the name, the open file is still good, but its identity is unknown. */
    private static Look lookAfter(OpenRequest request) throws IOException {
        try {
            return look(request.path());
        } catch (NoSuchFileException removed) {
            return new Look(true, false, Optional.empty(), 0);
        }
    }

    private static Look look(Path path, LinkOption... options) throws IOException {
        Map<String, Object> found = Files.readAttributes(
                path, UNIX ? "unix:isRegularFile,isDirectory,size,dev,ino" : "isRegularFile,isDirectory,size", options);
        Optional<FileInfo.Identity> identity =
                found.get("dev") instanceof Long device && found.get("ino") instanceof Long inode
                        ? Optional.of(new FileInfo.Identity(device, inode))
                        : Optional.empty();
        return new Look(
                Boolean.TRUE.equals(found.get("isRegularFile")),
                Boolean.TRUE.equals(found.get("isDirectory")),
                identity,
                found.get("size") instanceof Long size ? size : 0);
    }

    private static FileChannel openChannel(OpenRequest request) throws IOException {
        Set<OpenOption> options = new HashSet<>();
        for (Flag flag : request.flags()) {
            switch (flag) {
                case READ -> options.add(StandardOpenOption.READ);
                case WRITE -> options.add(StandardOpenOption.WRITE);
                case CREATE -> options.add(StandardOpenOption.CREATE);
                case EXCLUSIVE -> options.add(StandardOpenOption.CREATE_NEW);
                case TRUNCATE -> options.add(StandardOpenOption.TRUNCATE_EXISTING);
                case DIRECT -> options.add(directOption());
                case NO_FOLLOW -> options.add(LinkOption.NOFOLLOW_LINKS);
                case LINK_FREE, UNSHARED -> {}
            }
        }
        if (request.has(Flag.WRITE) && isOnNfs(request)) {
            // Without a lock or O_DSYNC, Linux's NFS client widens a write to its whole page, which would overwrite the
            // bytes that other hosts have written there.
            options.add(StandardOpenOption.DSYNC);
        }
        return FileChannel.open(request.path(), options, Permissions.atCreation(request.permissions()));
    }

    static boolean isOnNfs(OpenRequest request) {
        return request.volume().type().equals("nfs");
    }

    /**
     * The JDK's option for direct I/O. It is looked up by reflection, because a trimmed runtime may lack its module,
     * and newer compilers warn when code names it.
     */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException missing) {
            throw new UnsupportedOperationException("this Java runtime has no direct I/O", missing);
        }
    }
}
