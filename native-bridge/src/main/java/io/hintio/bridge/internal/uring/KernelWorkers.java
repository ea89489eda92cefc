package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.core.internal.text.Logs;
import org.slf4j.Logger;

/**
 * The kernel threads that wait in a ring's file calls. Linux allows four per processor, so one stalled file could hold
 * them all. The limit belongs to the submitting thread, which lets a throwaway ring raise it for Netty's.
 */
final class KernelWorkers {
    private static final Logger LOG = Logs.of(KernelWorkers.class);
    private static final long SYS_IO_URING_SETUP = 425;
    private static final long SYS_IO_URING_REGISTER = 427;
    private static final long REGISTER_IOWQ_MAX_WORKERS = 19;
    private static final int PARAMS_BYTES = 120;

    private KernelWorkers() {}

    /** Sets the calling thread's limit. Before Linux 5.15 the default stays. */
    static void raiseLimit(int workers) {
        Scratch scratch = Scratch.get();
        scratch.bytes().put(0, new byte[PARAMS_BYTES]);
        long ring = Libc.syscall(SYS_IO_URING_SETUP, 1, scratch.address(), 0, 0, 0, 0);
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
}
