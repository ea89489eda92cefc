package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.WaitingCaller;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller give up work of several steps. A call that still waits for its mount then fails with {@code ECANCELED}
 * and is never made. A call in flight reports its outcome as usual, so that what it opened or created can be undone.
 */
public final class Cancellation {
    // Guarded by this.
    private final List<Runnable> listeners = new ArrayList<>(0);
    private volatile boolean cancelled;

    private final @Nullable WaitingCaller caller;

    public Cancellation() {
        this(null);
    }

    /** For work whose caller may be blocked waiting for it. That caller's thread can then make the work's calls. */
    public Cancellation(@Nullable WaitingCaller caller) {
        this.caller = caller;
    }

    /** The thread that waits for the work, if one does. */
    public @Nullable WaitingCaller caller() {
        return caller;
    }

    public void cancel() {
        List<Runnable> told;
        synchronized (this) {
            cancelled = true;
            told = List.copyOf(listeners);
            listeners.clear();
        }
        told.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Runs the listener at the cancel, or at once if that has happened. */
    public void listen(Runnable listener) {
        synchronized (this) {
            if (!cancelled) {
                listeners.add(listener);
                return;
            }
        }
        listener.run();
    }

    synchronized void forget(Runnable listener) {
        listeners.remove(listener);
    }

    public static HintIOException failure() {
        return new HintIOException(Errno.ECANCELED);
    }
}
