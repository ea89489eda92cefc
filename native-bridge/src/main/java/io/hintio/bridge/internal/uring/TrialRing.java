package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.internal.text.Logs;
import org.slf4j.Logger;

/** A ring of one entry that is closed at once, for the two things that Netty's rings do not offer. */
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
     * Sets how many kernel threads may wait in the calling thread's file calls. Linux allows four per processor, so one
     * stalled file could hold them all. The limit belongs to the thread, which lets this ring raise it for Netty's.
     * Before Linux 5.15 the default stays.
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
