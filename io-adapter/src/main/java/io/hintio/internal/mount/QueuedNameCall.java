package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.MonoSink;

/** One call about a name, on its way through a mount's queue. Its sink gets exactly one signal. */
abstract class QueuedNameCall<T> extends MountCall implements Runnable {
    private final Mount mount;
    private final NameCall kind;
    private final Path path;
    private final Cancellation cancellation;
    private final MonoSink<T> sink;

    QueuedNameCall(Mount mount, NameCall kind, Path path, Cancellation cancellation, MonoSink<T> sink) {
        this.mount = mount;
        this.kind = kind;
        this.path = path;
        this.cancellation = cancellation;
        this.sink = sink;
    }

    /** Begins the call without blocking. It must lead to {@link #leave} and {@link #report}, or throw. */
    abstract void begin();

    /** Frees what the call holds, since it is never made. */
    void skip() {}

    final void submit() {
        MountQueue queue = mount.queue().queueFor(this);
        try {
            if (cancellation.isCancelled()) {
                throw Cancellation.failure();
            }
            queue.admit();
        } catch (HintIOException refusal) {
            skip();
            sink.error(refusal);
            return;
        }
        if (queue.enterNameCall(this)) {
            takeTurn();
        } else {
            cancellation.listen(this);
        }
    }

    /** Runs when the caller cancels, and withdraws the call if it is still waiting. */
    @Override
    public final void run() {
        if (mount.queue().withdraw(this)) {
            skip();
            report(null, Cancellation.failure());
        }
    }

    @Override
    protected final void takeTurn() {
        cancellation.forget(this);
        mount.count(kind, 1);
        try {
            begin();
        } catch (Throwable notBegun) {
            leave();
            report(null, notBegun);
        }
    }

    /** Gives the turn to the next call. */
    final void leave() {
        mount.queue().leave(this);
    }

    final void report(@Nullable T result, @Nullable Throwable failure) {
        mount.queue().release(this);
        if (failure == null) {
            sink.success(result);
        } else {
            sink.error(Failures.of(failure));
        }
    }

    @Override
    protected final Path path() {
        return path;
    }

    @Override
    protected final String describe() {
        return kind.word() + " " + path;
    }
}
