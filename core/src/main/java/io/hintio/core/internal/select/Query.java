package io.hintio.core.internal.select;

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
}
