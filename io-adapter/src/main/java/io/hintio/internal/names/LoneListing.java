package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lists a directory of ordinary size for a caller that is blocked waiting for it, on that caller's own thread. On local
 * storage that thread also fetches the attributes. On remote storage each stat is a round trip, so pool threads make
 * many of them at once.
 */
final class LoneListing {
    private static final int MAX_ENTRIES = 1024;

    private LoneListing() {}

    /**
     * Gives the entries. It completes empty if the caller must use a {@link TreeWalk} instead, because there are too
     * many entries to hold at once or one has vanished.
     */
    static Mono<List<FileInfo>> of(Locator locator, Place top, Cancellation cancellation, int maxCalls) {
        return top.call(
                        NameCall.LIST,
                        cancellation,
                        (namespace, target) -> read(namespace, top.location().path()))
                .filter(entries -> entries.size() <= MAX_ENTRIES)
                .flatMap(entries -> {
                    Mount mount = top.location().mount();
                    boolean oneCall = mount.volume().isLocal()
                            && entries.stream().allMatch(entry -> mountOf(locator, top, entry) == mount);
                    if (oneCall) {
                        return entries.isEmpty()
                                ? Mono.just(List.<FileInfo>of())
                                : statAll(top, mount, entries, cancellation);
                    }
                    return Flux.fromIterable(entries)
                            .flatMap(
                                    entry -> entry.info() != null
                                            ? Mono.just(List.of(entry.info()))
                                            : statAll(top, mountOf(locator, top, entry), List.of(entry), cancellation),
                                    maxCalls)
                            .flatMapIterable(found -> found)
                            .collectList();
                })
                // An entry has vanished, or the whole directory has moved. The caller falls back to a walk, which can
                // tell the two apart.
                .onErrorComplete(failure -> Failures.is(failure, Errno.ENOENT, Errno.ESTALE)
                        && Failures.of(failure).operation().isPresent());
    }

    private static Mount mountOf(Locator locator, Place top, Namespace.Entry entry) {
        return locator.entryOf(top.location(), entry.path()).mount();
    }

    private static List<Namespace.Entry> read(Namespace namespace, Path directory) throws IOException {
        try (Namespace.Listing listing = namespace.list(directory)) {
            List<Namespace.Entry> entries = new ArrayList<>();
            for (Namespace.Entry entry; entries.size() <= MAX_ENTRIES && (entry = listing.next()) != null; ) {
                entries.add(entry);
            }
            return entries;
        }
    }

    private static Mono<List<FileInfo>> statAll(
            Place top, Mount mount, List<Namespace.Entry> entries, Cancellation cancellation) {
        return mount.call(NameCall.STAT, entries.get(0).path(), cancellation, () -> {
            mount.count(NameCall.STAT, entries.size() - 1);
            List<FileInfo> found = new ArrayList<>(entries.size());
            for (Namespace.Entry entry : entries) {
                try {
                    found.add(
                            entry.info() != null
                                    ? entry.info()
                                    : top.driver().namespace().stat(entry.path()));
                } catch (IOException | HintIOException failure) {
                    throw Failures.during("list", entry.path().toString(), failure);
                }
            }
            return found;
        });
    }
}
