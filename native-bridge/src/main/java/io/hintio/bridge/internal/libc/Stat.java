package io.hintio.bridge.internal.libc;

import io.hintio.core.Errno;
import io.hintio.core.internal.posix.Devices;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The parts of {@code struct stat} that the drivers use. */
public record Stat(long device, long inode, int mode, int links, long size) {
    private static final int INODE_OFFSET = 8;
    private static final int SIZE_OFFSET = 48;
    private static final int TYPE_MASK = 0xF000;
    private static final int REGULAR = 0x8000;
    private static final int DIRECTORY = 0x4000;
    private static final int LINK = 0xA000;

    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int AT_STATX_FORCE_SYNC = 0x2000;
    private static final int AT_STATX_DONT_SYNC = 0x4000;
    private static final int STATX_LINKS_OFFSET = 16;
    private static final int STATX_MODE_OFFSET = 28;
    private static final int STATX_INODE_OFFSET = 32;
    private static final int STATX_SIZE_OFFSET = 40;
    private static final int STATX_DEVICE_OFFSET = 136;
    private static final int STATX_BASIC_STATS = 0x7FF;
    private static final byte[] NO_PATH = {0};

    public static Stat of(int descriptor) {
        Scratch scratch = Scratch.get();
        Linux.check(Libc.syscall(Linux.SYS_FSTAT, descriptor, scratch.address()));
        ByteBuffer stat = scratch.bytes();
        return new Stat(
                stat.getLong(0),
                stat.getLong(INODE_OFFSET),
                stat.getInt(Linux.STAT_MODE_OFFSET),
                stat.getInt(Linux.STAT_LINKS_OFFSET),
                stat.getLong(SIZE_OFFSET));
    }

    /** An open file's attributes as the client has cached them, which costs no round trip to a server. */
    public static Stat asCached(int descriptor) {
        Scratch scratch = Scratch.get();
        long flags = AT_EMPTY_PATH | AT_STATX_DONT_SYNC;
        if (Libc.syscall(Linux.SYS_STATX, descriptor, NO_PATH, flags, STATX_BASIC_STATS, scratch.address()) < 0) {
            return of(descriptor);
        }
        ByteBuffer statx = scratch.bytes();
        return new Stat(
                Devices.number(statx.getInt(STATX_DEVICE_OFFSET), statx.getInt(STATX_DEVICE_OFFSET + Integer.BYTES)),
                statx.getLong(STATX_INODE_OFFSET),
                Short.toUnsignedInt(statx.getShort(STATX_MODE_OFFSET)),
                statx.getInt(STATX_LINKS_OFFSET),
                statx.getLong(STATX_SIZE_OFFSET));
    }

    /** Makes the client fetch an open file's attributes from its server, whatever it has cached. Blocks. */
    public static void refetch(int descriptor) {
        if (statx(descriptor, NO_PATH) < 0) {
            int errno = Linux.lastError();
            // Linux before 4.11 lacks the call, and old container profiles forbid it.
            if (errno != Errno.ENOSYS.number() && errno != Errno.EPERM.number()) {
                throw Linux.failure(errno);
            }
        }
    }

    /** The same for a name. A failure is left for the call that follows to report. */
    public static void refetch(Path path) {
        statx(Linux.AT_FDCWD, Linux.cString(path));
    }

    private static long statx(int descriptor, byte[] path) {
        return Libc.syscall(
                Linux.SYS_STATX,
                descriptor,
                path,
                AT_EMPTY_PATH | AT_STATX_FORCE_SYNC,
                STATX_BASIC_STATS,
                Scratch.get().address());
    }

    public boolean isRegular() {
        return (mode & TYPE_MASK) == REGULAR;
    }

    boolean isLink() {
        return (mode & TYPE_MASK) == LINK;
    }

    public boolean isDirectory() {
        return (mode & TYPE_MASK) == DIRECTORY;
    }
}
