package io.hintio.group.internal.transport;

import java.util.Optional;

/** Connects this process to the other ranks of its job. Found by {@link java.util.ServiceLoader}. */
public interface TransportProvider {
    /**
     * Blocks until the ranks can reach each other.
     *
     * @param launcher what started this process, if anything is known to have
     * @param library the library that the user named, if any
     * @throws io.hintio.core.HintIOException {@code CONFIGURATION} if no library serves this launcher
     */
    Transport connect(Optional<Launcher> launcher, Optional<String> library);
}
