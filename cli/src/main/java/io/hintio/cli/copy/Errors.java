package io.hintio.cli.copy;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.util.Optional;
import java.util.function.Supplier;

/** Deals with the failures that a copy expects. */
public final class Errors {
    private Errors() {}

    static boolean isMissing(Throwable failure) {
        return failure instanceof HintIOException known && known.errno().orElse(null) == Errno.ENOENT;
    }

    /** Empty if the name is free. */
    static <T> Optional<T> unlessMissing(Supplier<T> look) {
        try {
            return Optional.of(look.get());
        } catch (HintIOException failure) {
            if (isMissing(failure)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Empty if the call fails for any reason. */
    public static <T> Optional<T> ifPossible(Supplier<T> look) {
        try {
            return Optional.of(look.get());
        } catch (HintIOException bearable) {
            return Optional.empty();
        }
    }

    /** Gives whether the change was made. */
    static boolean attempt(Runnable change) {
        try {
            change.run();
            return true;
        } catch (HintIOException bearable) {
            return false;
        }
    }
}
