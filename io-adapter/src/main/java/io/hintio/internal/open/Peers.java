package io.hintio.internal.open;

import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Location;
import io.hintio.internal.runtime.Chain;
import reactor.core.publisher.Mono;

/** The steps of an open at which a group's ranks talk to each other. An open without a group has no peers to talk to. */
interface Peers {
    /** Settles the hint file and the file system's rules, and merges the hints under them. */
    Mono<OpenPlan> merge(OpenCall call, Location location);

    /** Gives the plan once this rank may touch the file. */
    Mono<OpenPlan> awaitTurn(OpenPlan plan);

    /** Makes this rank's open file the one that the caller gets. If that fails, it closes the file. */
    Mono<Session> join(SoloSession own);

    /** A caller that opens a file by itself. */
    record None(HintSource hints) implements Peers {
        @Override
        public Mono<OpenPlan> merge(OpenCall call, Location location) {
            return Chain.from(hints.get())
                    .next(site -> Mono.just(OpenPlan.of(
                            call, location, site, location.mount().trust().localLocks())));
        }

        @Override
        public Mono<OpenPlan> awaitTurn(OpenPlan plan) {
            return Mono.just(plan);
        }

        @Override
        public Mono<Session> join(SoloSession own) {
            return Mono.just(own);
        }
    }
}
