package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import org.jspecify.annotations.Nullable;

/**
 * A call to the driver. An instance may be submitted again, but has only one call in flight at a time. It handles the
 * completion on the file's loop, and never while the driver's method is still on the stack.
 */
abstract class DriverCall extends MountCall implements Completion, Runnable {
    /** How often in a row a call may be interrupted or move no bytes before hintio gives up on it. */
    static final int MAX_RETRIES = 100;

    final OpenFile file;
    final String name;

    /** The queue that gave it a thread, if it needs one. Loop only. */
    @Nullable
    MountQueue turnOn;

    // Written by the thread that completes the call. Handing the call to the loop makes them visible there.
    private long result;
    private @Nullable HintIOException failure;

    DriverCall(OpenFile file, String name) {
        this.file = file;
        this.name = name;
    }

    /** Hands the call to the driver. */
    abstract void issue();

    /** Takes the driver's answer, on the loop. */
    abstract void completed(long result, @Nullable HintIOException failure);

    /** Whether the call should be repeated. That includes {@code EAGAIN}, which XFS gives even on a blocking file. */
    static boolean isTransient(HintIOException failure) {
        return Failures.is(failure, Errno.EINTR, Errno.EAGAIN);
    }

    @Override
    protected final void takeTurn() {
        file.loop().executeFairly(() -> file.calls.make(this));
    }

    @Override
    protected final String describe() {
        return name + " " + file.spec().name();
    }

    @Override
    public final void succeed(long value) {
        result = value;
        failure = null;
        file.calls.deliver(this);
    }

    @Override
    public final void fail(HintIOException cause) {
        result = 0;
        failure = cause;
        file.calls.deliver(this);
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
