package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.RomioPrint;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.Counters;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.ClosedFile;
import io.hintio.internal.runtime.Ending;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Resources;
import io.hintio.internal.runtime.StatsSummary;
import io.hintio.internal.runtime.WaitingCaller;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * The open files of one {@code HintIO}. It makes sure that each is closed exactly once, even if its open or its close
 * is cancelled, and it sums their counters.
 */
public final class Sessions {
    private static final Logger LOG = Logs.of(Sessions.class);

    private final Resources resources;
    private final Mounts mounts;
    private final KeptFiles kept;
    private final boolean printsHints;
    private final @Nullable StatsSummary summary;
    private final AtomicBoolean summaryPrinted = new AtomicBoolean();

    /** Completes once closing has begun and no open is under way. */
    private final CompletableFuture<Void> noneStarting = new CompletableFuture<>();

    // Guarded by this.
    private final Map<Long, Handle> open = new HashMap<>();
    private final Counters ofClosedFiles = new Counters();
    private int starting;
    private long opens;
    private boolean closing;

    public Sessions(Resources resources, Mounts mounts, KeptFiles kept, Settings settings) {
        this.mounts = mounts;
        this.kept = kept;
        this.resources = resources;
        this.printsHints = settings.variable(RomioPrint.VARIABLE).isPresent();
        this.summary = settings.get(StatsSummary.STATS) ? new StatsSummary(System::nanoTime) : null;
    }

    /** Runs an open to its end, and passes on the handle, which must be closed, or the failure. */
    public void open(Supplier<Mono<Session>> opening, BiConsumer<@Nullable Handle, @Nullable Throwable> then) {
        Supplier<Mono<Session>> work = printsHints ? () -> opening.get().delayUntil(this::printHints) : opening;
        run(work, this::adopt, then);
    }

    /** Runs work that the close of the {@code HintIO} must wait for. Fails with {@code CLOSED} if that has begun. */
    public <T> CompletableFuture<T> run(Supplier<Mono<T>> work) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        run(work, value -> value, (value, failure) -> {
            if (failure == null) {
                outcome.complete(value);
            } else {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome;
    }

    /**
     * {@code keep} is applied to the work's value under the lock, before {@link #closeAll} can go on. So a file that
     * has just been opened is registered in time to be closed.
     */
    private <T, R> void run(
            Supplier<Mono<T>> work, Function<T, R> keep, BiConsumer<@Nullable R, @Nullable Throwable> then) {
        HintIOException refusal = admit();
        if (refusal != null) {
            then.accept(null, refusal);
            return;
        }
        Ending.of(work, (value, failure) -> {
            R result;
            boolean last;
            synchronized (this) {
                result = value == null ? null : keep.apply(value);
                last = --starting == 0 && closing;
            }
            then.accept(result, failure);
            if (last) {
                noneStarting.complete(null);
            }
        });
    }

    private synchronized @Nullable HintIOException admit() {
        if (closing) {
            return Failures.instanceClosed();
        }

        starting++;
        return null;
    }

    private synchronized Handle adopt(Session session) {
        Handle handle = new Handle(session, ++opens);
        open.put(handle.number, handle);
        if (changesFile(session.file())) {
            kept.writerOpened(session.file());
        }
        return handle;
    }

    private static boolean changesFile(OpenFile file) {
        return !file.spec().has(Mode.READ) || file.spec().has(Mode.DELETE_ON_CLOSE);
    }

    private Mono<Void> printHints(Session session) {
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
        Mono<Void> closed = Mono.defer(() -> Mono.fromFuture(beginClosing(), true)
                .thenMany(Flux.defer(() -> Flux.fromIterable(stillOpen())))
                .flatMapDelayError(handle -> handle.close(false), Integer.MAX_VALUE, 1)
                .onErrorMap(failure ->
                        Exceptions.unwrapMultipleExcludingTracebacks(failure).get(0))
                .then());
        Mono<Void> printed =
                summary == null ? Mono.empty() : resources.blocking().run(this::printSummary);
        return Cleanup.always(closed, Mono.defer(kept::close).then(printed));
    }

    /** Prints what {@code HINTIO_STATS} asks for, the first time. Blocks. */
    public void printSummary() {
        if (summary != null && !summaryPrinted.getAndSet(true)) {
            System.err.print(summary.text(stats(), mounts::isLocal));
        }
    }

    private synchronized CompletableFuture<Void> beginClosing() {
        closing = true;
        return starting == 0 ? CompletableFuture.completedFuture(null) : noneStarting;
    }

    private synchronized List<Handle> stillOpen() {
        return List.copyOf(open.values());
    }

    private synchronized void retire(Handle handle) {
        open.remove(handle.number);
        OpenFile file = handle.session.file();
        countClosed(file);
        if (changesFile(file)) {
            kept.writerClosed(file);
        }
    }

    /** Adds a closed file's counters to the totals. */
    public synchronized void countClosed(OpenFile file) {
        Counters counters = file.counters();
        ofClosedFiles.add(counters);
        file.spec().mount().countBytes(counters.movedBytes(false), counters.movedBytes(true));
    }

    /** The totals over every file so far. */
    public synchronized Stats stats() {
        Counters total = new Counters();
        total.add(ofClosedFiles);
        long pending = starting;
        Map<Mount, long[]> bytes = new HashMap<>();
        for (Handle handle : open.values()) {
            OpenFile file = handle.session.file();
            total.add(file.counters());
            pending += file.pendingOperations();
            long[] ofMount = bytes.computeIfAbsent(file.spec().mount(), mount -> new long[2]);
            ofMount[0] += file.counters().movedBytes(false);
            ofMount[1] += file.counters().movedBytes(true);
        }
        return total.snapshot(opens, open.size(), pending, resources.buffers().lentBytes(), mounts.stats(bytes));
    }

    /** The means to close one session. Whoever holds it must close it. */
    public final class Handle {
        private final Session session;
        /** Its key among the open files. The handle is not its own key, since a first identity hash is slow to get. */
        private final Long number;
        /** Whether the first close was to commit; null until then. */
        private final AtomicReference<@Nullable Boolean> commits = new AtomicReference<>();

        private final CompletableFuture<Void> closed = new CompletableFuture<>();

        private Handle(Session session, long number) {
            this.number = number;
            this.session = session;
        }

        public Session session() {
            return session;
        }

        /** Closes at the first subscription. Every subscriber gets that close's outcome, and cancel stops nothing. */
        public Mono<Void> close(boolean commit) {
            FileSpec spec = session.file().spec();
            Mono<Void> outcome = Mono.create(sink -> {
                HintIOException stall = closedLater();
                if (stall != null) {
                    spec.loop().signal(() -> sink.error(stall));
                    return;
                }
                WaitingCaller caller = session instanceof SoloSession ? WaitingCaller.of(sink.contextView()) : null;
                if (caller == null) {
                    begin(commit);
                    spec.loop().signal(closed, sink);
                    return;
                }
                session.file().closeOn(caller);
                begin(commit);
                Mono.fromFuture(closed, true).subscribe(null, sink::error, sink::success);
            });
            return commit && spec.has(Mode.REPLACE) ? outcome.then(Mono.fromRunnable(this::requireCommitted)) : outcome;
        }

        /**
         * Handles a close on a stalled mount under {@code HINTIO_ON_STALL=fail}. It returns the error that the caller
         * gets at once, and the file is aborted when the mount answers again.
         *
         * <p>It returns null if the close must wait as usual. That is also so on a stalled mount if an operation is in
         * flight, because the caller would take its buffer for free, or if other ranks take part in the close.
         */
        private @Nullable HintIOException closedLater() {
            OpenFile file = session.file();
            HintIOException stall = file.stall();
            if (stall == null || file.pendingOperations() > 0 || session.team().isPresent() || commits.get() != null) {
                return null;
            }
            abandon();
            return stall.during("close", file.spec().name());
        }

        private void requireCommitted() {
            if (Boolean.FALSE.equals(commits.get())) {
                throw new HintIOException(ErrorClass.CLOSED, "the file was aborted first, so it replaced nothing")
                        .during("close", session.file().spec().name());
            }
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
            Ending.of(() -> session.close(commit), (nothing, failure) -> end(failure));
            return true;
        }

        private void end(@Nullable Throwable failure) {
            retire(this);
            if (summary != null) {
                FileSpec spec = session.file().spec();
                summary.fileClosed(new ClosedFile(
                        spec.name(),
                        spec.location().path(),
                        spec.mount().point(),
                        spec.modes(),
                        spec.ranks(),
                        stats(),
                        session.hints()));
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
                            resources.buffers().lentBytes(),
                            List.of());
        }
    }
}
