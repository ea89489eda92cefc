package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import java.util.List;
import org.slf4j.Logger;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Removes the copies of deleted files. While a partner is out of reach, a tombstone on the owner's device keeps its
 * copy from being restored, and a later open that can reach the partner finishes the job.
 */
record Retirement(Primary primary, List<Partner> partners) {
    private static final Logger LOG = Logs.of(Retirement.class);

    /** The most earlier deletes that one open finishes, so that it does not spend long on other files. */
    private static final int MAX_TOMBSTONES_PER_OPEN = 256;

    private record Outcome(boolean everyPartnerAnswered, boolean hadCopy) {}

    /**
     * Removes the copies and then runs the removal of the primary. If the file had a seal or a copy, it is no error
     * that the primary is missing.
     */
    Mono<Void> around(Mono<Void> removal) {
        return primary.retireSeal()
                .flatMap(hadSeal -> retire(primary.name()).flatMap(outcome -> {
                    boolean known = hadSeal || outcome.hadCopy;
                    boolean needsTombstone = !hadSeal && !partners.isEmpty() && !outcome.everyPartnerAnswered;
                    // The tombstone is written last, because on a full device only the removal makes room for it.
                    Mono<Void> tombstone = needsTombstone ? primary.writeTombstone() : Mono.empty();
                    return removal.onErrorResume(
                                    failure -> Failures.is(failure, Errno.ENOENT),
                                    missing -> known ? Mono.empty() : tombstone.then(Mono.error(missing)))
                            .then(tombstone);
                }));
    }

    /** Removes the copies that earlier deletes on this device had to leave behind, starting with this file's. */
    Mono<Void> catchUp() {
        if (partners.isEmpty() || !partners.stream().allMatch(Partner::reachable)) {
            return Mono.empty();
        }
        return primary.reserved()
                .tombstones(MAX_TOMBSTONES_PER_OPEN)
                .map(CopyHeader::name)
                .startWith(primary.name())
                .distinct()
                // Only a name that still has its tombstone is retired. A file that was written again meanwhile has
                // none, and its new copy must stay.
                .concatMap(name -> primary.storage()
                        .exists(primary.reserved().tombstone(name))
                        .filter(pending -> pending)
                        .flatMap(pending -> retire(name)))
                .then();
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
                        ? primary.storage().discard(primary.reserved().tombstone(name))
                        : Mono.empty());
    }
}
