package io.hintio.bridge.internal.mpi;

import com.sun.jna.Platform;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Launcher;
import io.hintio.group.internal.transport.Transport;
import io.hintio.group.internal.transport.TransportProvider;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Starts MPI, once in the life of the process, on a thread that then serves as the transport. */
public final class MpiProvider implements TransportProvider {
    /**
     * Never cleared. That keeps the transport reachable, which matters after a break: it may still hold buffers that a
     * peer or a network card can write to.
     */
    private static final AtomicReference<@Nullable CompletableFuture<Transport>> STARTED = new AtomicReference<>();

    /** For the service loader. */
    public MpiProvider() {}

    @Override
    public Transport connect(Optional<Launcher> launcher, Optional<String> library) {
        if (!Platform.isLinux() || !Platform.is64Bit() || !(Platform.isIntel() || Platform.isARM())) {
            throw new HintIOException(ErrorClass.CONFIGURATION, "an MPI group needs Linux on x86-64 or aarch64");
        }
        CompletableFuture<Transport> started = new CompletableFuture<>();
        if (!STARTED.compareAndSet(null, started)) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION, "MPI can be started only once in a process: share the first group");
        }
        Thread thread = new Thread(() -> serve(launcher, library, started), "hintio-mpi");
        thread.setDaemon(true);
        thread.start();
        try {
            return started.join();
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof HintIOException known
                    ? known
                    : new HintIOException(
                            ErrorClass.CONFIGURATION,
                            "MPI did not start: " + wrapped.getCause(),
                            null,
                            wrapped.getCause());
        }
    }

    private static void serve(
            Optional<Launcher> launcher, Optional<String> library, CompletableFuture<Transport> started) {
        MpiTransport transport;
        try {
            transport = new MpiTransport(World.start(launcher, library));
        } catch (RuntimeException | LinkageError failure) {
            started.completeExceptionally(failure);
            return;
        }
        started.complete(transport);
        transport.run();
    }
}
