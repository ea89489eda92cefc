package io.hintio.cli;

import io.hintio.cli.copy.Observer;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Shows a tree copy's progress, names each failure as it happens, and sums up. */
final class TreeReport implements Observer, AutoCloseable {
    private final long beganNanos = System.nanoTime();
    private final AtomicLongArray counts = new AtomicLongArray(Outcome.values().length);
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final Progress progress = new Progress();
    private final PrintWriter err;

    /**
     * Prints on a thread of its own, since a write to stderr may block and an event loop must not. Failures that arrive
     * after the close, as they may after a signal, are dropped.
     */
    private final ExecutorService printer = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.DiscardPolicy());

    TreeReport(PrintWriter err) {
        this.err = err;
        progress.startGrowing();
    }

    @Override
    public void expect(long count) {
        progress.grow(count);
    }

    @Override
    public void advance(long count) {
        bytes.addAndGet(count);
        progress.advance(count);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // an index that is never stored
    public void count(Outcome outcome) {
        counts.incrementAndGet(outcome.ordinal());
    }

    @Override
    public void failed(Throwable failure) {
        failures.incrementAndGet();
        String line = progress.eraser() + ErrorReport.line(failure);
        printer.execute(() -> err.println(line));
    }

    boolean hasFailures() {
        return failures.get() > 0;
    }

    String summary() {
        long vanished = countOf(Outcome.VANISHED);
        return String.format(
                Locale.ROOT,
                "copied %s (%.1f MiB), %s and %s in %.1f s; %d up to date, %s%d failed",
                counted(Outcome.COPIED_FILE, "file", "files"),
                bytes.get() / (double) (1 << 20),
                counted(Outcome.COPIED_LINK, "link", "links"),
                counted(Outcome.CREATED_DIRECTORY, "directory", "directories"),
                (System.nanoTime() - beganNanos) / 1e9,
                countOf(Outcome.UP_TO_DATE),
                vanished == 0 ? "" : vanished + " vanished, ",
                failures.get());
    }

    /** Waits until every failure is printed. */
    @Override
    public void close() {
        CompletableFuture.runAsync(progress::close, printer).join();
        printer.shutdown();
    }

    private String counted(Outcome outcome, String one, String many) {
        return countOf(outcome) + " " + (countOf(outcome) == 1 ? one : many);
    }

    @SuppressWarnings("EnumOrdinal") // an index that is never stored
    private long countOf(Outcome outcome) {
        return counts.get(outcome.ordinal());
    }
}
