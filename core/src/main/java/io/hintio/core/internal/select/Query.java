package io.hintio.core.internal.select;

import io.hintio.core.spi.UnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Asks one component to serve.
 *
 * @param <C> the kind of component
 * @param <M> what a willing component offers
 */
@FunctionalInterface
public interface Query<C, M> {
    /** The component's offer. It declines with an {@code UnavailableException}; any other failure skips it too. */
    M ask(C component) throws Exception;

    /** The component's refusal, if that is known without asking. That spares the cost of throwing it. */
    default @Nullable UnavailableException knownRefusal(C component) {
        return null;
    }
}
