package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import org.jspecify.annotations.Nullable;

/** One call to the driver at a time. Brings its completion back to the loop, never from inside the driver's method. */
abstract class Call implements Completion, Runnable {
    /** Interruptions in a row after which the storage counts as stuck. */
    static final int MAX_RETRIES = 100;

    final OpenFile file;

    // Written by the completing thread, before the hop that publishes them.
    private long result;
    private @Nullable HintIOException failure;

    Call(OpenFile file) {
        this.file = file;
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
        file.calls.left();
        try {
            completed(result, failure);
        } finally {
            file.calls.advance();
        }
    }
}
