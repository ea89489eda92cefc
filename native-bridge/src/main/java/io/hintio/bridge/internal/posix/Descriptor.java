package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;

/**
 * An open file descriptor, with what decides how it may be called.
 *
 * @param local whether it is a regular file on storage that answers from this machine's caches
 */
public record Descriptor(
        int number, DriverFile.Kind kind, long sizeAtOpen, boolean local, boolean writable, boolean direct) {
    private static final int SEEK_CUR = 1;
    private static final int MAX_INTERRUPTIONS = 100;

    /** Opens the file. Blocks. */
    public static Descriptor open(OpenRequest request) {
        byte[] path = Linux.cString(request.path());
        for (int tries = 0; ; tries++) {
            int number = Libc.open(path, flagsOf(request), request.permissions());
            if (number >= 0) {
                return adopt(number, request);
            }
            int errno = Linux.lastError();
            if (errno != Errno.EINTR.number() || tries == MAX_INTERRUPTIONS) {
                throw Linux.failure(errno);
            }
        }
    }

    /** Takes over a descriptor that was just opened, and closes it if it is of no use. */
    public static Descriptor adopt(int number, OpenRequest request) {
        try {
            Stat stat = Stat.of(number);
            if (stat.isDirectory()) {
                throw new HintIOException(Errno.EISDIR);
            }
            DriverFile.Kind kind = stat.isRegular()
                    ? DriverFile.Kind.REGULAR
                    : Libc.lseek(number, 0, SEEK_CUR) < 0 ? DriverFile.Kind.PIPE : DriverFile.Kind.DEVICE;
            // The device number shows whether the path still leads where it did when it was examined.
            boolean local = stat.isRegular()
                    && request.volume().isLocal()
                    && stat.device() == request.volume().device();
            return new Descriptor(number, kind, stat.size(), local, request.has(Flag.WRITE), request.has(Flag.DIRECT));
        } catch (RuntimeException | OutOfMemoryError useless) {
            Libc.close(number);
            throw useless;
        }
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
