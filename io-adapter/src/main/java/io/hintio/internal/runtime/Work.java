package io.hintio.internal.runtime;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A call that may block. */
@FunctionalInterface
public interface Work<T extends @Nullable Object> {
    T run() throws IOException;

    /** The same without a result. */
    @FunctionalInterface
    interface Task extends Work<@Nullable Void> {
        void perform() throws IOException;

        @Override
        @SuppressWarnings("NullAway") // it does not read nullable type arguments
        default @Nullable Void run() throws IOException {
            perform();
            return null;
        }
    }
}
