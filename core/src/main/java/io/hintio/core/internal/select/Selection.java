package io.hintio.core.internal.select;

import io.hintio.core.spi.Component;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one selection.
 *
 * @param <C> the kind of component
 * @param <M> what the winner offered
 */
public final class Selection<C extends Component, M> {
    private final Selector<C> selector;
    private final C component;
    private final M offer;
    private final boolean named;
    private final @Nullable Throwable[] refusals;

    Selection(Selector<C> selector, C component, M offer, boolean named, @Nullable Throwable[] refusals) {
        this.selector = selector;
        this.component = component;
        this.offer = offer;
        this.named = named;
        this.refusals = refusals;
    }

    /** The winner. */
    public C component() {
        return component;
    }

    /** What the winner offered. */
    public M offer() {
        return offer;
    }

    /** For every other component, best first, why it was excluded, declined or lost. Worded on each call. */
    public Map<String, String> reasons() {
        return selector.reasons(component, named, refusals);
    }
}
