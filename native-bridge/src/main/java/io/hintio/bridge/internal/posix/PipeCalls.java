package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;

/**
 * The reads and writes of a pipe or a terminal. They block, but only in {@code poll}, because nothing could end a
 * {@code read} or a {@code write} that waits.
 */
final class PipeCalls {
    private static final short POLLIN = 1;
    private static final short POLLOUT = 4;
    private static final int STOP_CHECK_MILLIS = 50;

    private final int descriptor;
    private volatile boolean stopped;

    PipeCalls(int descriptor) {
        this.descriptor = descriptor;
    }

    /**
     * Gives what the pipe has, as soon as it has any. It polls first, because a ring opens a FIFO without waiting for a
     * writer, and a read before the writer has come would report the end of the file.
     */
    long read(long address, int length) {
        Linux.addStatusFlag(descriptor, Linux.O_NONBLOCK);
        while (true) {
            await(POLLIN);
            long count = MoreLibc.read(descriptor, address, length);
            if (!mustRepeat(count)) {
                return count;
            }
        }
    }

    /** Writes all the bytes, as a blocking {@code write} does. If it fails after some, it gives their count. */
    long write(long address, int length) {
        Linux.addStatusFlag(descriptor, Linux.O_NONBLOCK);
        long done = 0;
        try {
            while (done < length) {
                await(POLLOUT);
                long count = MoreLibc.write(descriptor, address + done, length - done);
                done += mustRepeat(count) ? 0 : count;
            }
        } catch (HintIOException failure) {
            if (done == 0) {
                throw failure;
            }
        }
        return done;
    }

    void stop() {
        stopped = true;
    }

    private void await(short event) {
        long[] request = {descriptor | ((long) event << Integer.SIZE)};
        while (!stopped) {
            int ready = Libc.poll(request, 1, STOP_CHECK_MILLIS);
            if (!mustRepeat(ready) && ready > 0) {
                return;
            }
        }
        throw new HintIOException(ErrorClass.CLOSED, "the file is closed");
    }

    /** Whether a signal came, or another process was faster. Throws for any other failure. */
    private static boolean mustRepeat(long result) {
        if (result >= 0) {
            return false;
        }
        int errno = Linux.lastError();
        if (errno != Errno.EINTR.number() && errno != Errno.EAGAIN.number()) {
            throw Linux.failure(errno);
        }
        return true;
    }
}
