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
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The means to close one session, exactly once. Whoever holds it must close it. */
public final class Handle {
    /** Its key among the open files. The handle is not its own key, since a first identity hash is slow to get. */
    final Long number;

    private final Sessions sessions;
    private final Session session;

    /** Whether the first close was to commit; null until then. */
    private final AtomicReference<@Nullable Boolean> commits = new AtomicReference<>();

    private final CompletableFuture<Void> closed = new CompletableFuture<>();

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
        if (commits.compareAndSet(null, commit)) {
            Throwable failure = null;
            try {
                session.close(commit);
            } catch (RuntimeException | Error thrown) {
                failure = thrown;
            }
            end(failure);
        }
        Waiting.join(closed);
        if (commit) {
            requireCommitted();
        }
    }

    /** Begins the close, unless one has begun, and gives that one's outcome. It does not block. */
    public CompletableFuture<Void> closeLater(boolean commit) {
        if (commits.compareAndSet(null, commit)) {
            try {
                session.closeLater(commit, this::end);
            } catch (RuntimeException | Error thrown) {
                end(thrown);
            }
        }
        return closed;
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
        if (stall == null || file.pendingOperations() > 0 || file.spec().ranks() > 1 || commits.get() != null) {
            return null;
        }
        abandon();
        return stall.during("close", file.spec().name());
    }

    /** After a close that was to commit: throws if an earlier abort has kept a replacement from taking effect. */
    public void requireCommitted() {
        FileSpec spec = session.file().spec();
        if (Boolean.FALSE.equals(commits.get()) && spec.has(Mode.REPLACE)) {
            throw new HintIOException(ErrorClass.CLOSED, "the file was aborted first, so it replaced nothing")
                    .during("close", spec.name());
        }
    }

    /** Closes without committing, for a caller who no longer listens. */
    public void abandon() {
        if (commits.get() == null) {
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

    private void end(@Nullable Throwable failure) {
        try {
            sessions.retire(this);
        } finally {
            if (failure == null) {
                closed.complete(null);
            } else {
                closed.completeExceptionally(
                        Failures.during("close", session.file().spec().name(), failure));
            }
        }
    }

    /** This file's counters. */
    public Stats stats() {
        OpenFile file = session.file();
        return file.counters()
                .snapshot(
                        1,
                        closed.isDone() ? 0 : 1,
                        file.unfinishedWork(),
                        file.resources().buffers().lentBytes(),
                        List.of());
    }
}
