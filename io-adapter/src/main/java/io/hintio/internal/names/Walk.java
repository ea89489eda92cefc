package io.hintio.internal.names;

import io.hintio.core.HintIOException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A walk over a directory or a tree whose top has been located. {@link Trees} runs it. */
public final class Walk<T> {
    final Place top;
    final Visitor<T> visitor;

    /** Its name in errors. */
    final String operation;

    /** If not null, gets each failure below the top, and the walk goes on. Otherwise such a failure ends it. */
    final @Nullable Consumer<? super HintIOException> skipped;

    /** Gives an entry as the caller is to see it, or null to leave it out. */
    final Function<T, @Nullable T> shown;

    Walk(Place top, Visitor<T> visitor, String operation, @Nullable Consumer<? super HintIOException> skipped) {
        this(top, visitor, operation, skipped, entry -> entry);
    }

    private Walk(
            Place top,
            Visitor<T> visitor,
            String operation,
            @Nullable Consumer<? super HintIOException> skipped,
            Function<T, @Nullable T> shown) {
        this.top = top;
        this.visitor = visitor;
        this.operation = operation;
        this.skipped = skipped;
        this.shown = shown;
    }

    /** This walk, with its entries passed through the function, which gives null for one to leave out. */
    public Walk<T> showing(Function<T, @Nullable T> change) {
        return new Walk<>(top, visitor, operation, skipped, change);
    }
}
