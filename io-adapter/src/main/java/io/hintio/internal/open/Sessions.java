package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.RomioPrint;
import io.hintio.internal.engine.Counters;
import io.hintio.internal.engine.FileSpec;
import io.hintio.internal.engine.OpenFile;
import io.hintio.internal.engine.Resources;
import io.hintio.internal.stats.StatsSummary;
import io.hintio.internal.thread.Failures;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The open files of one {@code HintIO}. Sees that each is closed once, whoever cancels what, and sums their counters. */
public final class Sessions {
    private static final Logger LOG = LoggerFactory.getLogger(Sessions.class);

    private final Resources resources;
    private final boolean printsHints;
    private final @Nullable StatsSummary summary;

    // Guarded by this.
    private final Set<Handle> open = new HashSet<>();
    private final Set<CompletableFuture<?>> starting = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Counters ofClosedFiles = new Counters();
    private long opens;
    private boolean closing;

    public Sessions(Resources resources, Settings settings) {
        this.resources = resources;
        this.printsHints = settings.variable(RomioPrint.VARIABLE).isPresent();
        this.summary = settings.get(StatsSummary.STATS) ? new StatsSummary() : null;
    }

    /** Runs an open to its end. The caller must close the handle. */
    public CompletableFuture<Handle> open(Supplier<Mono<Session>> opening) {
        return run(() -> printsHints
                ? opening.get().map(this::adopt).delayUntil(this::printHints)
                : opening.get().map(this::adopt));
    }

    /** Runs work that closing must wait for, unless too much is waiting or closing has begun. */
    @SuppressWarnings("CollectionUndefinedEquality") // the set compares by identity
    public <T> CompletableFuture<T> run(Supplier<Mono<T>> work) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        HintIOException refusal = admit(outcome);
        if (refusal != null) {
            return CompletableFuture.failedFuture(refusal);
        }
        Mono.defer(work).toFuture().whenComplete((value, failure) -> {
            synchronized (this) {
                starting.remove(outcome);
            }
            if (failure == null) {
                outcome.complete(value);
            } else {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    private synchronized @Nullable HintIOException admit(CompletableFuture<?> outcome) {
        if (closing) {
            return new HintIOException(ErrorClass.CLOSED, "this HintIO is closed");
        }
        if (starting.size() >= resources.maxQueued()) {
            return new HintIOException(
                    ErrorClass.OVERLOADED, resources.maxQueued() + " opens are unfinished (HINTIO_MAX_QUEUED)");
        }
        starting.add(outcome);
        return null;
    }

    private Handle adopt(Session session) {
        Handle handle = new Handle(session);
        synchronized (this) {
            open.add(handle);
            opens++;
        }
        return handle;
    }

    private Mono<Void> printHints(Handle handle) {
        Session session = handle.session;
        if (session.team().filter(team -> team.rank() != 0).isPresent()) {
            return Mono.empty();
        }
        // A full pipe on standard output would block the loop.
        return resources
                .blocking()
                .run(() -> System.out.print(RomioPrint.format(session.hints())))
                .onErrorComplete();
    }

    /** Refuses new work, waits for opens under way, and closes every file without committing it. */
    public Mono<Void> closeAll() {
        Mono<Void> closed = Mono.defer(() -> Flux.fromIterable(beginClosing())
                .concatMap(work -> Mono.fromFuture(work, true).onErrorComplete())
                .thenMany(Flux.defer(() -> Flux.fromIterable(stillOpen())))
                .flatMapDelayError(handle -> handle.close(false), Integer.MAX_VALUE, 1)
                .onErrorMap(failure ->
                        Exceptions.unwrapMultipleExcludingTracebacks(failure).get(0))
                .then());
        return Cleanup.always(closed, Mono.defer(this::printSummary));
    }

    private Mono<Void> printSummary() {
        StatsSummary kept = summary;
        return kept == null ? Mono.empty() : resources.blocking().run(() -> System.err.print(kept.text(stats())));
    }

    private synchronized List<CompletableFuture<?>> beginClosing() {
        closing = true;
        return List.copyOf(starting);
    }

    private synchronized List<Handle> stillOpen() {
        return List.copyOf(open);
    }

    private synchronized void retire(Handle handle) {
        open.remove(handle);
        ofClosedFiles.add(handle.session.file().counters());
    }

    /** The totals over every file so far. */
    public synchronized Stats stats() {
        Counters total = new Counters();
        total.add(ofClosedFiles);
        long pending = starting.size();
        for (Handle handle : open) {
            total.add(handle.session.file().counters());
            pending += handle.session.file().pendingOperations();
        }
        return total.snapshot(opens, open.size(), pending, resources.buffers().lentBytes());
    }

    /** The right and the duty to close one session. */
    public final class Handle {
        private final Session session;
        /** Whether the first close was to commit; null until then. */
        private final AtomicReference<@Nullable Boolean> commits = new AtomicReference<>();

        private final CompletableFuture<Void> closed = new CompletableFuture<>();

        private Handle(Session session) {
            this.session = session;
        }

        public Session session() {
            return session;
        }

        /** Closes at the first subscription. Every subscriber gets that close's outcome, and cancel stops nothing. */
        public Mono<Void> close(boolean commit) {
            return Mono.defer(() -> {
                begin(commit);
                FileSpec spec = session.file().spec();
                Mono<Void> outcome = spec.loop().signal(closed);
                if (commit && spec.has(Mode.REPLACE) && Boolean.FALSE.equals(commits.get())) {
                    String reason = "the file was aborted first, so it replaced nothing";
                    return outcome.then(
                            Mono.error(new HintIOException(ErrorClass.CLOSED, reason).during("close", spec.name())));
                }
                return outcome;
            });
        }

        /** Closes without committing, for a caller who no longer listens. */
        public void abandon() {
            if (begin(false)) {
                closed.whenComplete((ignored, failure) -> {
                    if (failure != null) {
                        LOG.warn(
                                "Closing a file after a cancel failed: {}",
                                Failures.of(failure).getMessage());
                    }
                });
            }
        }

        private boolean begin(boolean commit) {
            if (!commits.compareAndSet(null, commit)) {
                return false;
            }
            Mono.defer(() -> session.close(commit)).subscribe(null, this::end, () -> end(null));
            return true;
        }

        private void end(@Nullable Throwable failure) {
            retire(this);
            if (summary != null) {
                summary.fileClosed(session.file().spec().name(), stats(), session.hints());
            }
            if (failure == null) {
                closed.complete(null);
            } else {
                closed.completeExceptionally(
                        Failures.during("close", session.file().spec().name(), failure));
            }
        }

        /** This file's counters. */
        public Stats stats() {
            OpenFile file = session.file();
            return file.counters()
                    .snapshot(
                            1,
                            closed.isDone() ? 0 : 1,
                            file.pendingOperations(),
                            resources.buffers().lentBytes());
        }
    }
}
