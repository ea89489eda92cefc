package io.hintio.bridge.internal.cephfs;

import static io.hintio.bridge.internal.cephfs.Results.check;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file that the library has opened.
 *
 * @param number the library's own, which means nothing to the kernel
 * @param access one of the three access modes of {@code open(2)}
 * @param refused the hints that did not take, each with the reason
 */
record Descriptor(int number, int access, Statx atOpen, Layout layout, Map<String, String> refused) {
    static final int O_RDONLY = 0;
    static final int O_WRONLY = 1;
    private static final int O_RDWR = 2;
    private static final int O_ACCMODE = 3;
    private static final int O_CREAT = 0x40;
    private static final int O_EXCL = 0x80;
    private static final int O_TRUNC = 0x200;
    private static final int O_DSYNC = 0x1000;
    private static final int O_NOFOLLOW = System.getProperty("os.arch").equals("aarch64") ? 0x8000 : 0x20000;
    private static final int OWNER_WRITES = 0200;

    /**
     * How often to try again when other clients keep changing the name between the look-up and the open.
     */
    private static final int MAX_RACES = 16;

    /**
     * Opens or creates the file. It always creates with {@code O_EXCL}, because it may set a layout only if it knows
     * that it made the file itself. Blocks.
     */
    static Descriptor open(Client client, OpenRequest request) {
        try (Walk walk = Walk.to(client, request.path())) {
            for (int races = 0; ; races++) {
                if (!request.has(Flag.EXCLUSIVE) && exists(walk, request)) {
                    try {
                        return openExisting(
                                client, walk, access(request) | writeThrough(request), request.has(Flag.TRUNCATE));
                    } catch (HintIOException failure) {
                        if (failure.errno().orElse(null) != Errno.ELOOP || races >= MAX_RACES) {
                            throw failure;
                        }
                        continue;
                    }
                }
                if (!request.has(Flag.CREATE)) {
                    throw new HintIOException(Errno.ENOENT);
                }
                try {
                    return create(client, walk, request);
                } catch (HintIOException failure) {
                    if (failure.errno().orElse(null) != Errno.EEXIST
                            || request.has(Flag.EXCLUSIVE)
                            || races >= MAX_RACES) {
                        throw failure;
                    }
                }
            }
        }
    }

    /** Fails with {@code ELOOP} if the file has just become a link. The walk must follow that: the library would leave the root. */
    static Descriptor openExisting(Client client, Walk walk, int access, boolean empties) {
        // Where links are refused, the file is emptied only once it has proved to be the right one.
        boolean emptiesLater = empties && walk.refusesLinks();
        int flags = access | O_NOFOLLOW | (empties && !emptiesLater ? O_TRUNC : 0);
        int number = check(LibCephFs.ceph_open(client.mount, walk.realPath(), flags, 0));
        return adopt(client, walk, number, access, Map.of(), () -> {
            if (emptiesLater) {
                check(LibCephFs.ceph_ftruncate(client.mount, number, 0));
            }
        });
    }

    /** Whether the name leads to a regular file. Throws if it leads to anything else. */
    private static boolean exists(Walk walk, OpenRequest request) {
        try (Inode found = walk.find(!request.has(Flag.NO_FOLLOW), Statx.KIND)) {
            return found != null
                    && switch (found.kind()) {
                        case FILE -> true;
                        case DIRECTORY -> throw new HintIOException(Errno.EISDIR);
                        case LINK -> throw new HintIOException(Errno.ELOOP);
                        case OTHER ->
                            throw new HintIOException(
                                    ErrorClass.BAD_FILE,
                                    "a pipe, a socket or a device can be opened only through a mount",
                                    Errno.ENXIO,
                                    null);
                    };
        }
    }

    private static Descriptor create(Client client, Walk walk, OpenRequest request) {
        Map<String, String> refused = new LinkedHashMap<>();
        Layout.Wanted layout = Layout.Wanted.by(request.hints(), refused);
        int permissions = request.permissions();
        // Setting a layout needs the permission to write, even through an open descriptor.
        int atFirst = layout.isEmpty() ? permissions : permissions | OWNER_WRITES;
        int number = check(createExclusively(client, walk, access(request) | writeThrough(request), atFirst));
        return adopt(client, walk, number, access(request), refused, () -> {
            if (!layout.isEmpty()) {
                layout.applyTo(client, number, refused);
            }
            if (atFirst != permissions) {
                check(LibCephFs.ceph_fchmod(
                        client.mount, number, stat(client, number).permissions() & ~OWNER_WRITES));
            }
            if (!layout.isEmpty()) {
                // The server allows no write until it has logged the layout, which it would put off for up to 5 s.
                check(LibCephFs.ceph_fsync(client.mount, number, 0));
            }
        });
    }

    /** Creates the walk's last component, and gives the library's result. */
    static int createExclusively(Client client, Walk walk, int access, int permissions) {
        return client.entries.using(
                walk.directory(),
                walk.entry(Errno.EEXIST),
                () -> LibCephFs.ceph_open(client.mount, walk.realPath(), access | O_CREAT | O_EXCL, permissions));
    }

    /** Closes the descriptor if it cannot be made ready. */
    private static Descriptor adopt(
            Client client, Walk walk, int number, int access, Map<String, String> refused, Runnable prepare) {
        try {
            if (walk.refusesLinks()) {
                requireReached(client, walk, number);
            }
            prepare.run();
            return new Descriptor(
                    number, access & O_ACCMODE, stat(client, number), Layout.ofFile(client, number), refused);
        } catch (RuntimeException failure) {
            LibCephFs.ceph_close(client.mount, number);
            throw failure;
        }
    }

    /** The library has walked the path again, and would have followed a directory that has become a link meanwhile. */
    private static void requireReached(Client client, Walk walk, int number) {
        try (Inode entry = walk.find(false, Statx.KIND)) {
            if (entry == null
                    || entry.attributes().number() != stat(client, number).number()) {
                throw new HintIOException(Errno.ELOOP);
            }
        }
    }

    /** The library's cache ends with the process, so it holds no write back unless the user has accepted that. */
    private static int writeThrough(OpenRequest request) {
        return request.hints().get("hintio_buffering").filter("enable"::equals).isPresent() ? 0 : O_DSYNC;
    }

    private static int access(OpenRequest request) {
        return !request.has(Flag.WRITE) ? O_RDONLY : request.has(Flag.READ) ? O_RDWR : O_WRONLY;
    }

    /** The mode, and the size with every client's writes. Blocks. */
    static Statx stat(Client client, int number) {
        Statx found = new Statx();
        check(LibCephFs.ceph_fstatx(client.mount, number, found.bytes, Statx.SIZE | Statx.MODE, 0));
        return found;
    }
}
