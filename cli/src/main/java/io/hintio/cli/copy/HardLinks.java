package io.hintio.cli.copy;

import static java.util.Objects.requireNonNullElse;

import io.hintio.cli.copy.Observer.Outcome;
import io.hintio.core.FileInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;

/** Copies a file with several names once, and makes its other names hard links to that copy. */
final class HardLinks {
    private final Observer observer;

    /** For each file, the copy that its next name can be linked to, once the names before it are dealt with. */
    private final Map<Inode, CompletableFuture<Optional<Name>>> copies = new ConcurrentHashMap<>();

    /** The size and the time tell a file from a deleted one whose number it has taken over. */
    private record Inode(FileInfo.Identity identity, long size, Instant modified) {}

    HardLinks(Observer observer) {
        this.observer = observer;
    }

    /** Links the target to an earlier copy of the entry, or else subscribes to {@code copy}. */
    Mono<Void> linkOr(Mono<Void> copy, Name source, FileInfo entry, Name target) {
        if (entry.links() == 1) {
            return copy;
        }
        return Mono.defer(() -> {
            CompletableFuture<Optional<Name>> next = new CompletableFuture<>();
            CompletableFuture<Optional<Name>> before = requireNonNullElse(
                    copies.put(new Inode(entry.identity(), entry.size(), entry.modified()), next),
                    CompletableFuture.completedFuture(Optional.empty()));
            return Mono.fromFuture(before, true)
                    .flatMap(earlier -> earlier.map(first -> link(target, first)
                                    .thenReturn(first)
                                    .onErrorResume(refused -> copy.doOnSuccess(copied -> observer.lost(
                                                    source.toString(), List.of("its hard link to " + first)))
                                            .thenReturn(target)))
                            .orElseGet(() -> copy.thenReturn(target))
                            .doOnNext(made -> next.complete(Optional.of(made)))
                            .doOnError(failure -> next.complete(earlier)))
                    .then();
        });
    }

    private Mono<Void> link(Name target, Name first) {
        Mono<Outcome> create = target.createLink(first).thenReturn(Outcome.COPIED_LINK);
        return create.onErrorResume(
                        Errors.TAKEN,
                        taken -> target.lstat()
                                .zipWith(first.lstat())
                                .flatMap(both -> both.getT1()
                                                .identity()
                                                .equals(both.getT2().identity())
                                        ? Mono.just(Outcome.UP_TO_DATE)
                                        : target.remove(both.getT1()).then(create)))
                .doOnNext(observer::count)
                .then();
    }
}
