package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import org.jspecify.annotations.Nullable;

/**
 * A callback for the end of some work. It is called once, on the file's loop, and only after the kernel has stopped
 * using the work's memory.
 */
@FunctionalInterface
public interface Outcome {
    /**
     * Reports how the work ended.
     *
     * @param result the bytes moved, or the call's own result; short if the work was cancelled
     * @param failure null if nothing failed
     */
    void ended(long result, @Nullable HintIOException failure);
}
