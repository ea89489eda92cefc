package io.hintio.internal.open;

import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.RomioPrint;
import io.hintio.internal.file.Counters;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Resources;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.report.ClosedFile;
import io.hintio.internal.report.StatsSummary;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The open files of one {@code HintIO}. It makes sure that each is closed exactly once, even if its open or its close
 * is cancelled, and it sums their counters.
 */
public final class Sessions {
    private final Resources resources;
    private final Mounts mounts;
    private final KeptFiles kept;
    private final boolean printsHints;
    private final @Nullable StatsSummary summary;
    private final AtomicBoolean summaryPrinted = new AtomicBoolean();

    /** Completes once closing has begun and no call is under way. */
    private final CompletableFuture<Void> noneUnderWay = new CompletableFuture<>();

    private final AtomicInteger underWay = new AtomicInteger();
    private volatile boolean closing;

    // Guarded by this.
    private final Map<Long, Handle> open = new HashMap<>();
    private final Counters ofClosedFiles = new Counters();
    private long opens;

    public Sessions(Resources resources, Mounts mounts, KeptFiles kept, Settings settings) {
        this.mounts = mounts;
        this.kept = kept;
        this.resources = resources;
        this.printsHints = settings.variable(RomioPrint.VARIABLE).isPresent();
        this.summary = settings.get(StatsSummary.STATS) ? new StatsSummary(System::nanoTime) : null;
    }

    /**
     * Begins a call that the close of the {@code HintIO} must wait for, until {@link #leave}.
     *
     * @throws HintIOException {@code CLOSED} if that close has begun
     */
    public void enter() {
        underWay.incrementAndGet();
        if (closing) {
            leave();
            throw Failures.instanceClosed();
        }
    }

    public void leave() {
        if (underWay.decrementAndGet() == 0 && closing) {
            noneUnderWay.complete(null);
        }
    }

    /** Registers a file that was just opened, before its open {@linkplain #leave leaves}. The handle must be closed. */
    public synchronized Handle adopt(Session session) {
        Handle handle = new Handle(this, session, ++opens);
        open.put(handle.number, handle);
        if (changesFile(session.file())) {
            kept.writerOpened(session.file());
        }
        return handle;
    }

    private static boolean changesFile(OpenFile file) {
        return !file.spec().has(Mode.READ) || file.spec().has(Mode.DELETE_ON_CLOSE);
    }

    /** Whether the hints of every file go into a printout. */
    public boolean reportsOnFiles() {
        return printsHints || summary != null;
    }

    public boolean printsHintsOf(Session session) {
        return printsHints && session.printsHints();
    }

    /** Blocks if standard output is a full pipe. */
    public static void printHints(Session session) {
        Failures.guarded(() -> System.out.print(RomioPrint.format(session.hints())));
    }

    /** Refuses new calls. */
    public void beginClosing() {
        closing = true;
        if (underWay.get() == 0) {
            noneUnderWay.complete(null);
        }
    }

    /** Waits for the calls under way, and closes every file without committing it. Blocks. */
    public void closeAll() {
        beginClosing();
        noneUnderWay.join();
        List<CompletableFuture<Void>> closes = new ArrayList<>();
        for (Handle handle : stillOpen()) {
            closes.add(handle.closeLater(false));
            Failures.guarded(handle.session().file()::endBlockedPipeCalls);
        }
        try {
            Waiting.join(CompletableFuture.allOf(closes.toArray(CompletableFuture<?>[]::new)));
        } finally {
            kept.close().join();
            printSummary();
        }
    }

    /** Prints what {@code HINTIO_STATS} asks for, the first time. Blocks. */
    public void printSummary() {
        if (summary != null && !summaryPrinted.getAndSet(true)) {
            System.err.print(summary.text(stats(), mounts::isLocal));
        }
    }

    private synchronized List<Handle> stillOpen() {
        return List.copyOf(open.values());
    }

    void retire(Handle handle) {
        OpenFile file = handle.session().file();
        synchronized (this) {
            open.remove(handle.number);
            countClosed(file);
            if (changesFile(file)) {
                kept.writerClosed(file);
            }
        }
        if (summary != null) {
            FileSpec spec = file.spec();
            summary.fileClosed(new ClosedFile(
                    spec.name(),
                    spec.location().path(),
                    spec.mount().point(),
                    spec.modes(),
                    spec.ranks(),
                    handle.stats(),
                    handle.session().hints()));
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
        long pending = underWay.get();
        Map<Mount, long[]> bytes = new HashMap<>();
        for (Handle handle : open.values()) {
            OpenFile file = handle.session().file();
            total.add(file.counters());
            pending += file.unfinishedWork();
            long[] ofMount = bytes.computeIfAbsent(file.spec().mount(), mount -> new long[2]);
            ofMount[0] += file.counters().movedBytes(false);
            ofMount[1] += file.counters().movedBytes(true);
        }
        return total.snapshot(opens, open.size(), pending, resources.buffers().lentBytes(), mounts.stats(bytes));
    }
}
