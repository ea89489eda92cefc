package io.hintio.netcdf;

import io.hintio.internal.collective.Team;
import io.hintio.internal.reactive.Cleanup;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * Runs work in the order of subscription, one at a time. A call of a netCDF file is several collective calls, and those
 * of two such calls must not mix, which they would do differently on each rank.
 */
final class Turns {
    private final Queue<Sinks.Empty<Void>> line = new ArrayDeque<>();
    private final Team team;

    Turns(Team team) {
        this.team = team;
    }

    /** A cancel breaks the group even while the work waits, since the other ranks will make its calls. */
    <T> Mono<T> take(Supplier<Mono<T>> work) {
        return Mono.using(
                this::join,
                turn -> Cleanup.onCancel(turn.asMono().then(Mono.defer(work)), () -> team.cancelled("a netCDF call")),
                this::leave);
    }

    /** For work in which the other ranks have no part. */
    <T> Mono<T> takeAlone(Mono<T> work) {
        return Mono.using(this::join, turn -> turn.asMono().then(work), this::leave);
    }

    private synchronized Sinks.Empty<Void> join() {
        Sinks.Empty<Void> turn = Sinks.empty();
        line.add(turn);
        if (line.size() == 1) {
            turn.tryEmitEmpty();
        }
        return turn;
    }

    private void leave(Sinks.Empty<Void> turn) {
        Sinks.Empty<Void> first;
        synchronized (this) {
            line.remove(turn);
            first = line.peek();
        }
        // If the first has begun already, this does nothing.
        if (first != null) {
            first.tryEmitEmpty();
        }
    }
}
