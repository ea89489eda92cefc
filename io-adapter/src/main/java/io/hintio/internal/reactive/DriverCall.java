package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.LoopCalls;
import org.jspecify.annotations.Nullable;

/**
 * A call of one of a file's operations, on its way to a thread or to the driver's {@link LoopCalls}. An instance may be
 * submitted again, but has only one call in flight at a time. It handles the outcome on the file's loop, and never while
 * the driver's method is still on the stack.
 */
abstract class DriverCall extends MountCall implements Runnable {
    final LoopFile file;
    final String name;

    /** The queue that gave it a thread, if it needs one. Loop only. */
    @Nullable
    MountQueue turnOn;

    // Written by the thread that ends the call. Handing the call to the loop makes them visible there.
    private long result;
    private @Nullable HintIOException failure;

    DriverCall(LoopFile file, String name) {
        this.file = file;
        this.name = name;
    }

    abstract boolean needsThread();

    /** Begins the call, on the loop. It must lead to {@link #end}, or throw. */
    abstract void issue();

    /** Takes the outcome, on the loop. */
    abstract void completed(long result, @Nullable HintIOException failure);

    /** Makes a plain call: on the thread that this has been given, or at once if it needs none. */
    final void make(Work<Long> call) {
        MountQueue queue = turnOn;
        if (queue == null) {
            makeHere(call);
        } else {
            queue.pool().execute(() -> makeHere(call));
        }
    }

    private void makeHere(Work<Long> call) {
        long value;
        try {
            value = call.run();
        } catch (Throwable thrown) {
            end(0, Failures.of(thrown));
            return;
        }
        end(value, null);
    }

    /** From any thread. */
    final void end(long value, @Nullable HintIOException cause) {
        result = value;
        failure = cause;
        file.calls.deliver(this);
    }

    @Override
    protected final void takeTurn() {
        file.loop().executeFairly(() -> file.calls.issue(this));
    }

    @Override
    protected final String describe() {
        return name + " " + file.spec().name();
    }

    @Override
    public final void run() {
        file.calls.left(this);
        try {
            completed(result, failure);
        } finally {
            file.calls.advance();
        }
    }
}
