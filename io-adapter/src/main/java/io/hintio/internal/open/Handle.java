package io.hintio.internal.open;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Stats;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The means to close one session, exactly once. Whoever holds it must close it. */
public final class Handle {
    /** Its key among the open files. The handle is not its own key, since a first identity hash is slow to get. */
    final Long number;

    private final Sessions sessions;
    private final Session session;

    /** Whether the first close was to commit; null until then. */
    private volatile @Nullable Boolean commits;

    // Guarded by this.
    private boolean ended;
    private @Nullable HintIOException outcome;

    /** Made only if somebody has to wait for the close. */
    private @Nullable CompletableFuture<Void> awaited;

    Handle(Sessions sessions, Session session, long number) {
        this.sessions = sessions;
        this.session = session;
        this.number = number;
    }

    public Session session() {
        return session;
    }

    /** Closes the file on this thread, or waits for the close that has begun, and gives that one's outcome. */
    public void close(boolean commit) {
        HintIOException stall = abandonIfStalled();
        if (stall != null) {
            throw stall;
        }
        if (begin(commit)) {
            Throwable failure = null;
            try {
                session.close(commit);
            } catch (RuntimeException | Error thrown) {
                failure = thrown;
            }
            HintIOException named = end(failure);
            if (named != null) {
                throw named;
            }
        } else {
            Waiting.join(closed());
        }
        if (commit) {
            requireCommitted();
        }
    }

    /** Begins the close, unless one has begun, and gives that one's outcome. It does not block. */
    public CompletableFuture<Void> closeLater(boolean commit) {
        if (begin(commit)) {
            try {
                session.closeLater(commit, this::end);
            } catch (RuntimeException | Error thrown) {
                end(thrown);
            }
        }
        return closed();
    }

    private synchronized boolean begin(boolean commit) {
        boolean first = commits == null;
        if (first) {
            commits = commit;
        }
        return first;
    }

    private synchronized CompletableFuture<Void> closed() {
        if (ended) {
            return outcome == null ? CompletableFuture.completedFuture(null) : CompletableFuture.failedFuture(outcome);
        }
        awaited = awaited != null ? awaited : new CompletableFuture<>();
        return awaited;
    }

    /**
     * Handles a close on a stalled mount under {@code HINTIO_ON_STALL=fail}. It returns the error that the caller gets at
     * once, and the file is aborted when the mount answers again.
     *
     * <p>It returns null if the close must wait as usual. That is also so on a stalled mount if an operation is in
     * flight, because the caller would take its buffer for free, or if other ranks take part in the close.
     */
    public @Nullable HintIOException abandonIfStalled() {
        OpenFile file = session.file();
        HintIOException stall = file.stall();
        if (stall == null || file.pendingOperations() > 0 || file.spec().ranks() > 1 || commits != null) {
            return null;
        }
        abandon();
        return stall.during("close", file.spec().name());
    }

    /** After a close that was to commit: throws if an earlier abort has kept a replacement from taking effect. */
    public void requireCommitted() {
        FileSpec spec = session.file().spec();
        if (Boolean.FALSE.equals(commits) && spec.has(Mode.REPLACE)) {
            throw new HintIOException(ErrorClass.CLOSED, "the file was aborted first, so it replaced nothing")
                    .during("close", spec.name());
        }
    }

    /** Closes without committing, for a caller who no longer listens. */
    public void abandon() {
        if (commits == null) {
            closeLater(false).whenComplete((ignored, failure) -> {
                if (failure != null) {
                    Logs.of(Sessions.class)
                            .warn(
                                    "Closing a file after a cancel failed: {}",
                                    Failures.of(failure).getMessage());
                }
            });
        }
    }

    private @Nullable HintIOException end(@Nullable Throwable failure) {
        HintIOException named = failure == null
                ? null
                : Failures.during("close", session.file().spec().name(), failure);
        try {
            sessions.retire(this);
        } finally {
            CompletableFuture<Void> waiting;
            synchronized (this) {
                ended = true;
                outcome = named;
                waiting = awaited;
            }
            if (waiting != null && named == null) {
                waiting.complete(null);
            } else if (waiting != null) {
                waiting.completeExceptionally(named);
            }
        }
        return named;
    }

    private synchronized boolean hasEnded() {
        return ended;
    }

    /** This file's counters. */
    public Stats stats() {
        OpenFile file = session.file();
        return file.counters()
                .snapshot(
                        1,
                        hasEnded() ? 0 : 1,
                        file.unfinishedWork(),
                        file.resources().buffers().lentBytes(),
                        List.of());
    }
}
