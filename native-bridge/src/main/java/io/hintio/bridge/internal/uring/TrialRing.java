package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.internal.text.Logs;
import org.slf4j.Logger;

/**
 * Makes a ring of one entry and closes it at once. That serves two purposes for which Netty has no API: to learn why
 * the kernel refuses rings, and to raise the limit on the kernel's worker threads.
 */
final class TrialRing {
    private static final Logger LOG = Logs.of(TrialRing.class);
    private static final long SYS_IO_URING_SETUP = 425;
    private static final long SYS_IO_URING_REGISTER = 427;
    private static final long REGISTER_IOWQ_MAX_WORKERS = 19;
    private static final int PARAMS_BYTES = 120;

    private TrialRing() {}

    /** The errno with which the kernel refuses a ring, or 0 if it grants one. */
    static int setupError() {
        long ring = setUp(Scratch.get());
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
        Scratch scratch = Scratch.get();
        long ring = setUp(scratch);
        // The second number limits the workers for sockets; 0 leaves it as it is.
        scratch.bytes().putInt(0, workers).putInt(Integer.BYTES, 0);
        if (ring < 0
                || Libc.syscall(SYS_IO_URING_REGISTER, ring, REGISTER_IOWQ_MAX_WORKERS, scratch.address(), 2, 0, 0)
                        < 0) {
            LOG.debug("The kernel keeps its limit on ring workers: errno {}", Linux.lastError());
        }
        if (ring >= 0) {
            Libc.close((int) ring);
        }
    }

    private static long setUp(Scratch parameters) {
        parameters.bytes().put(0, new byte[PARAMS_BYTES]);
        return Libc.syscall(SYS_IO_URING_SETUP, 1, parameters.address(), 0, 0, 0, 0);
    }
}
