package io.hintio.spi;

import io.hintio.core.HintIOException;

/**
 * Takes the outcome of one call to a {@link DriverFile}. The driver calls one of these methods once, on any thread,
 * even before the call returns, and only when it no longer uses the call's buffer.
 */
public interface Completion {
    /** The call worked. */
    void succeed(long result);

    /** The call failed. hintio adds the operation, path and offset. */
    void fail(HintIOException failure);
}
