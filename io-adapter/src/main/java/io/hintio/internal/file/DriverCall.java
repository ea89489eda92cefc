package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import org.jspecify.annotations.Nullable;

/** One call to the driver at a time. Brings its completion back to the loop, never from inside the driver's method. */
abstract class DriverCall extends MountCall implements Completion, Runnable {
    /** Interruptions in a row after which the storage counts as stuck. */
    static final int MAX_RETRIES = 100;

    final OpenFile file;
    final String name;

    /** The queue that gave it a thread, if it needs one. Loop only. */
    @Nullable
    MountQueue turnOn;

    // Written by the completing thread, before the hop that publishes them.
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

    /** XFS gives EAGAIN even on a blocking file. */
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
