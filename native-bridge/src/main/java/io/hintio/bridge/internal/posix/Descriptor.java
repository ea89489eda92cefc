package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import io.hintio.spi.Volume;
import java.nio.file.Path;
import java.util.List;

/**
 * An open file descriptor, with the facts that decide which calls may be made on it and on which thread.
 *
 * @param onLoop whether it is a regular file on storage that {@link #servesOnLoop} allows
 */
public record Descriptor(
        int number,
        DriverFile.Kind kind,
        long sizeAtOpen,
        int permissionsAtOpen,
        FileInfo.Identity identity,
        boolean onLoop,
        OpenRequest request) {
    /**
     * The file systems whose files the event loop may serve. In tests on others, a ring returned wrong bytes or ran one
     * file's writes one at a time.
     */
    public static final List<String> TESTED_ON_LOOP = List.of("ext4", "xfs", "tmpfs");

    private static final int SEEK_CUR = 1;

    /**
     * Whether the event loop may serve files on this storage, through a ring or through calls that never wait. That is
     * allowed only where tests have shown it to be correct and faster.
     */
    public static boolean servesOnLoop(Volume volume) {
        return TESTED_ON_LOOP.contains(volume.type());
    }

    public boolean direct() {
        return request.has(Flag.DIRECT);
    }

    /** Opens the file. Blocks. */
    public static Descriptor open(OpenRequest request) {
        byte[] path = Linux.cString(request.path());
        int number;
        int tries = 0;
        do {
            number = Libc.open(path, flagsOf(request), request.permissions());
        } while (Linux.isWorthRepeating(number, tries++));
        return adopt((int) Linux.check(number), request);
    }

    /**
     * Takes over a descriptor that was just opened. It closes the descriptor and throws if that is a directory or
     * cannot be examined.
     */
    public static Descriptor adopt(int number, OpenRequest request) {
        try {
            // A server's answer to an exclusive create includes the attributes, so the cached ones are up to date.
            Stat stat = request.has(Flag.EXCLUSIVE) && !request.volume().isLocal()
                    ? Stat.asCached(number)
                    : Stat.of(number);
            if (stat.kind() == FileInfo.Kind.DIRECTORY) {
                throw new HintIOException(Errno.EISDIR);
            }
            boolean regular = stat.kind() == FileInfo.Kind.FILE;
            FileInfo.Identity identity = stat.identity();
            DriverFile.Kind kind = regular
                    ? DriverFile.Kind.REGULAR
                    : Libc.lseek(number, 0, SEEK_CUR) < 0 ? DriverFile.Kind.PIPE : DriverFile.Kind.DEVICE;
            // Compare the device numbers, because a new link or mount may have led the open to other storage than
            // hintio expected.
            boolean onLoop = regular
                    && servesOnLoop(request.volume())
                    && identity.device() == request.volume().device();
            return new Descriptor(number, kind, stat.size(), stat.permissions(), identity, onLoop, request);
        } catch (RuntimeException | OutOfMemoryError useless) {
            Libc.close(number);
            throw useless;
        }
    }

    /** Opens the same file again, whatever its name is by now. Gives -1 on failure, as the C library does. Blocks. */
    int reopen(int flags) {
        return Libc.open(Linux.cString(Path.of("/proc/self/fd", Integer.toString(number))), flags | Linux.O_CLOEXEC, 0);
    }

    /** The flags of {@code open(2)}. */
    public static int flagsOf(OpenRequest request) {
        int access = request.has(Flag.READ) ? Linux.O_RDWR : Linux.O_WRONLY;
        return Linux.O_CLOEXEC
                | Linux.O_NOCTTY
                | (request.has(Flag.WRITE) ? access : Linux.O_RDONLY)
                | (request.has(Flag.CREATE) ? Linux.O_CREAT : 0)
                | (request.has(Flag.EXCLUSIVE) ? Linux.O_EXCL : 0)
                | (request.has(Flag.TRUNCATE) ? Linux.O_TRUNC : 0)
                | (request.has(Flag.DIRECT) ? Linux.O_DIRECT : 0)
                | (request.has(Flag.NO_FOLLOW) ? Linux.O_NOFOLLOW : 0);
    }
}
