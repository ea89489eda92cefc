package io.hintio.spi;

import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import io.vertx.core.transport.Transport;
import java.util.Optional;
import java.util.Set;

/**
 * A way to move bytes. Short transfers, alignment, queueing and cancellation are handled above it. Creating one must
 * be cheap and must not load native code: that belongs in {@link #start}.
 */
public interface Driver extends Component {
    /** What its files can do beyond the required primitives. */
    Set<Capability> capabilities();

    /**
     * Prepares the driver for one {@code HintIO}. Called once, off the event loops, so it may block. What only event
     * loops need belongs in {@link Backend#attach}.
     *
     * @throws UnavailableException if it cannot work here, with the cause and the remedy
     */
    Backend start(DriverContext context) throws UnavailableException;

    /** The transport that it would like a Vert.x made by hintio to have. Called off the event loops, before they start. */
    default Optional<Transport> transport() {
        return Optional.empty();
    }
}
