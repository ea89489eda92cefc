package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Removes the copies of deleted files. While a partner is out of reach, a tombstone on the owner's device keeps its
 * copy from being restored, and a later open that can reach the partner finishes the job.
 */
record Retirement(Primary primary, List<Partner> partners, BlockingPool pool) {
    private static final Logger LOG = Logs.of(Retirement.class);

    /** Bounds the time that one open spends on other files. */
    private static final int MAX_TOMBSTONES_PER_OPEN = 256;

    private record Outcome(boolean everyPartnerAnswered, boolean hadCopy) {}

    /** Retires the copies and then runs the removal of the primary, which may be missing if there was a copy. */
    Mono<Void> around(Mono<Void> removal) {
        return pool.call(primary::retireSeal)
                .flatMap(hadSeal -> retire(primary.name()).flatMap(outcome -> {
                    boolean known = hadSeal || outcome.hadCopy;
                    boolean needsTombstone = !hadSeal && !partners.isEmpty() && !outcome.everyPartnerAnswered;
                    // Written last, because on a full device only the removal makes room for it.
                    Mono<Void> tombstone = needsTombstone ? pool.run(primary::writeTombstone) : Mono.empty();
                    return removal.onErrorResume(
                                    failure -> Failures.is(failure, Errno.ENOENT),
                                    missing -> known ? Mono.empty() : tombstone.then(Mono.error(missing)))
                            .then(tombstone);
                }));
    }

    /** Finishes earlier retirements on this device, that of this file first. */
    Mono<Void> catchUp() {
        if (partners.isEmpty() || !partners.stream().allMatch(Partner::reachable)) {
            return Mono.empty();
        }
        return pool.call(this::retiredNames)
                .flatMapIterable(names -> names)
                // A file that was written again meanwhile has lost its tombstone, and its copy is new.
                .concatMap(name -> pool.call(() -> Files.exists(primary.shelf().tombstone(name)))
                        .filter(pending -> pending)
                        .flatMap(pending -> retire(name)))
                .then();
    }

    private Set<String> retiredNames() throws IOException {
        Set<String> names = new LinkedHashSet<>();
        names.add(primary.name());
        for (Path tombstone : primary.shelf().tombstones(MAX_TOMBSTONES_PER_OPEN)) {
            try {
                CopyHeader.read(tombstone).ifPresent(header -> names.add(header.name()));
            } catch (IOException | HintIOException unreadable) {
                LOG.debug("{} is another user's, or damaged", tombstone, unreadable);
            }
        }
        return names;
    }

    private Mono<Outcome> retire(String name) {
        return Flux.fromIterable(partners)
                .concatMap(partner -> partner.retire(name)
                        .doOnError(failure -> LOG.debug("the copy of {} stays for now", name, failure))
                        .onErrorComplete())
                .collectList()
                .map(answers ->
                        new Outcome(!partners.isEmpty() && answers.size() == partners.size(), answers.contains(true)))
                .delayUntil(outcome -> outcome.everyPartnerAnswered
                        ? pool.run(() -> ReservedDirectory.discard(primary.shelf().tombstone(name)))
                        : Mono.empty());
    }
}
