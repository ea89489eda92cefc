package io.hintio.bridge.internal.mpi;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the JVM's signal handlers in place while MPI loads and starts. The JVM raises and handles SIGSEGV in normal
 * operation, for null checks and safepoints. If a network library had installed its own handler, that would kill the
 * process.
 */
final class SignalGuard {
    /** HUP, INT, QUIT, ILL, ABRT, BUS, FPE, SEGV, USR2, PIPE, TERM and XFSZ. */
    private static final List<Integer> SIGNALS = List.of(1, 2, 3, 4, 6, 7, 8, 11, 12, 13, 15, 25);

    /** Room for a {@code struct sigaction}, which is only ever handed back as it is. */
    private static final int ACTION_BYTES = 256;

    /** Variables that tell UCX and PSM not to install handlers. Restoring the JVM's afterwards would leave a gap. */
    private static final Map<String, String> DEMANDS =
            Map.of("UCX_ERROR_SIGNALS", "", "UCX_DEBUG_SIGNO", "0", "IPATH_NO_BACKTRACE", "1", "HFI_NO_BACKTRACE", "1");

    private final NativeLibrary libc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
    private final Map<Integer, byte[]> actions = new HashMap<>();

    /** Must run before the library is loaded. */
    SignalGuard() {
        DEMANDS.forEach((name, value) -> libc.getFunction("setenv").invokeInt(new Object[] {name, value, 1}));
        // UCX would patch mmap under the JVM's running threads. A site that relies on that may still ask for it.
        libc.getFunction("setenv").invokeInt(new Object[] {"UCX_MEM_EVENTS", "no", 0});
        for (int signal : SIGNALS) {
            byte[] action = new byte[ACTION_BYTES];
            if (libc.getFunction("sigaction").invokeInt(new Object[] {signal, null, action}) == 0) {
                actions.put(signal, action);
            }
        }
    }

    /** Puts the JVM's handlers back, in case a library has replaced them despite those variables. */
    void restore() {
        actions.forEach(
                (signal, action) -> libc.getFunction("sigaction").invokeInt(new Object[] {signal, action, null}));
    }
}
