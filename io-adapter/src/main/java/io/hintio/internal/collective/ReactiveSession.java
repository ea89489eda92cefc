package io.hintio.internal.collective;

import io.hintio.internal.open.Session;
import io.hintio.internal.reactive.LoopFile;
import java.util.Optional;
import reactor.core.publisher.Mono;

/** A session whose sync is more than its own file's, for the reactive API. */
public interface ReactiveSession extends Session {
    /** {@code file} is this session's. */
    Mono<Void> sync(LoopFile file);

    /** The ranks that share the file, unless each has one of its own. */
    default Optional<Team> team() {
        return Optional.empty();
    }
}
