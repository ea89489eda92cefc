package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.core.internal.text.Logs;

/**
 * Makes a ring of one entry and closes it at once. That serves two purposes for which Netty has no API: to learn whether
 * the kernel grants rings, and to raise the limit on the kernel's worker threads.
 */
final class TrialRing {
    private static final long SYS_IO_URING_SETUP = 425;
    private static final long SYS_IO_URING_REGISTER = 427;
    private static final long REGISTER_IOWQ_MAX_WORKERS = 19;
    private static final int PARAMS_WORDS = 15;

    private TrialRing() {}

    /** The errno with which the kernel refuses a ring, or 0 if it grants one. */
    static int setupError() {
        long ring = setUp();
        if (ring < 0) {
            return Linux.lastError();
        }
        Libc.close((int) ring);
        return 0;
    }

    /**
     * Sets how many worker threads the kernel may use for the calling thread's file calls. By default Linux allows four
     * per processor, so one stalled file could hold them all. The limit belongs to the thread and not to a ring, so
     * setting it through a trial ring also raises it for Netty's ring. Before Linux 5.15 it cannot be changed.
     */
    static void raiseWorkerLimit(int workers) {
        long ring = setUp();
        // Of the two ints, the second limits the workers for sockets; 0 leaves it as it is.
        long[] limits = {workers};
        if (ring < 0 || MoreLibc.syscall(SYS_IO_URING_REGISTER, ring, REGISTER_IOWQ_MAX_WORKERS, limits, 2) < 0) {
            int errno = Linux.lastError();
            Logs.of(TrialRing.class).debug("The kernel keeps its limit on ring workers: errno {}", errno);
        }
        if (ring >= 0) {
            Libc.close((int) ring);
        }
    }

    private static long setUp() {
        return Libc.syscall(SYS_IO_URING_SETUP, 1, new long[PARAMS_WORDS]);
    }
}
