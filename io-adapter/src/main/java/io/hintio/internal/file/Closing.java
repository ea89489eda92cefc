package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a file: waits for what is in flight, frees the descriptors whatever happens, and reports the first failure. The
 * wait holds no thread. Whoever has begun it must go on to {@link #close}, once.
 */
public final class Closing {
    private final OpenFile file;

    // Guarded by this.
    private boolean settled;
    private @Nullable CompletableFuture<Void> awaited;

    /** Closing any descriptor drops the JDK's locks on the file, so it must wait for those that hintio holds. */
    private volatile ProcessLocks.@Nullable Close sparingLocks;

    private @Nullable HintIOException failure;

    Closing(OpenFile file) {
        this.file = file;
    }

    void settle() {
        Order order = file.order();
        if (order == null) {
            awaitCalls();
        } else {
            order.drain(this::awaitCalls);
        }
    }

    private void awaitCalls() {
        file.callsInFlight().whenIdle(this::awaitLocks);
    }

    private void awaitLocks() {
        file.callsInFlight().ended();
        if (file.hasDescriptors()
                && file.isRegular()
                && file.spec().isMounted()
                && (file.descriptors().giveBack() == null || file.cacheRefresh.holdsDescriptor())) {
            ProcessLocks.beginClose(file.descriptors().buffered().identity(), this::markSettled);
        } else {
            markSettled(null);
        }
    }

    private void markSettled(ProcessLocks.@Nullable Close close) {
        CompletableFuture<Void> waiting;
        sparingLocks = close;
        synchronized (this) {
            settled = true;
            waiting = awaited;
        }
        if (waiting != null) {
            waiting.complete(null);
        }
    }

    private synchronized @Nullable CompletableFuture<Void> unsettled() {
        if (!settled && awaited == null) {
            awaited = new CompletableFuture<>();
        }
        return settled ? null : awaited;
    }

    /**
     * Runs the task, on any thread, once {@link #close} has nothing left to wait for but the storage. What it throws goes
     * to {@code failed}.
     */
    public void whenSettled(Runnable task, Consumer<? super Throwable> failed) {
        Runnable reporting = () -> {
            try {
                task.run();
            } catch (RuntimeException | Error thrown) {
                failed.accept(thrown);
            }
        };
        CompletableFuture<Void> waiting = unsettled();
        if (waiting == null) {
            reporting.run();
        } else {
            waiting.thenRun(reporting);
        }
    }

    /**
     * Closes the file. Blocks. With {@code durable} it syncs first, and fails if any write failed or was cancelled and
     * was not repeated.
     */
    public void close(boolean durable) {
        CompletableFuture<Void> waiting = unsettled();
        if (waiting != null) {
            waiting.join();
        }
        note(file.faults().atClose(durable));
        if (file.hasDescriptors()) {
            if (durable && failure == null) {
                note(failureOf(() -> Controls.flushToStorage(file)));
            }
            if (mustDropCache()) {
                // A failure is ignored. If something is wrong with the file, closing the descriptors reports it.
                failureOf(file.cacheRefresh::inKernel);
            }
            file.cacheRefresh.close();
            closeDescriptors(file.descriptors());
        }
        HintIOException first = end();
        if (first != null) {
            throw first;
        }
    }

    /**
     * For a file that has settled: closes it without a thread if that is possible, and otherwise runs {@code needsThread}
     * having done nothing.
     */
    public void tryWithoutThread(Runnable needsThread, Consumer<@Nullable Throwable> then) {
        Order order = file.order();
        Descriptors descriptors = file.hasDescriptors() ? file.descriptors() : null;
        if (descriptors == null || order == null || mustDropCache() || file.cacheRefresh.holdsDescriptor()) {
            needsThread.run();
        } else if (descriptors.giveBack() != null) {
            closeDescriptors(descriptors);
            then.accept(endUndurably());
        } else if (descriptors.direct() != null || descriptors.borrowedLocks() != null) {
            needsThread.run();
        } else {
            order.tryClose(descriptors.buffered(), new LoopCalls.Completion<@Nullable Void>() {
                @Override
                public void succeed(@Nullable Void nothing) {
                    then.accept(endUndurably());
                }

                @Override
                public void fail(HintIOException failed) {
                    note(file.faults().atClose(false));
                    noteClose(failed);
                    then.accept(end());
                }

                @Override
                public void decline() {
                    needsThread.run();
                }
            });
        }
    }

    private @Nullable HintIOException endUndurably() {
        note(file.faults().atClose(false));
        return end();
    }

    /**
     * Whether the close must drop this host's cached pages of the file. On some storage, the pages that this host wrote
     * can hide bytes that another host wrote. A later reader on this host may take no lock, and would then get the old
     * bytes.
     */
    private boolean mustDropCache() {
        FileSpec spec = file.spec();
        return spec.cacheMayGoStale()
                && (spec.ranks() > 1 || !spec.has(Mode.REPLACE))
                && spec.mount().trust().has(Trait.WRITES_HIDE_OTHERS)
                && file.counters().movedBytes(true) > 0;
    }

    /** A failed close is never repeated: the descriptor is freed even then, and another open may have got its number. */
    private void closeDescriptors(Descriptors descriptors) {
        Runnable giveBack = descriptors.giveBack();
        if (giveBack != null) {
            giveBack.run();
            return;
        }
        for (DriverFile descriptor : descriptors.all()) {
            noteClose(failureOf(descriptor::close));
        }
    }

    private @Nullable HintIOException failureOf(Work.Task step) {
        try {
            file.calls().watched("close", step);
            return null;
        } catch (Throwable thrown) {
            return Failures.of(thrown);
        }
    }

    /** Notes a failed close, except for {@code EINTR}: Linux has freed the descriptor even if it reports that. */
    private void noteClose(@Nullable HintIOException failed) {
        note(failed == null || Failures.is(failed, Errno.EINTR) ? null : failed);
    }

    private void note(@Nullable HintIOException failed) {
        if (failed != null && failure == null) {
            // Keep a copy of the exception. Another caller got the original, and may be adding suppressed exceptions to
            // it.
            HintIOException named = Failures.during("close", file.spec().name(), failed);
            failure = named.withReason(named.reason());
        } else if (failed != null && failure != null) {
            failure.addSuppressed(failed);
        }
    }

    private @Nullable HintIOException end() {
        file.appendTurn().forgetCallersLock();
        ProcessLocks.Close close = sparingLocks;
        if (close != null) {
            close.end();
        }
        return failure;
    }
}
