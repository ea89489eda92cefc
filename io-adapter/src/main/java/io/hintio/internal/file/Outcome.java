package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import org.jspecify.annotations.Nullable;

/** Told once, on the file's loop, how some work ended, when the kernel no longer uses its memory. */
@FunctionalInterface
public interface Outcome {
    /**
     * Takes the ending.
     *
     * @param result the bytes moved, or the call's own result; short if the work was cancelled
     * @param failure null if nothing failed
     */
    void ended(long result, @Nullable HintIOException failure);
}
