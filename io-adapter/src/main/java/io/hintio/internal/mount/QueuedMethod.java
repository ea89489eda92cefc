package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Work;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plain method for a caller that must not wait: in the queue of each mount that it needs, as {@link Caller}
 * describes. It leads to exactly one call of {@link #ended}, on any thread.
 */
public abstract class QueuedMethod<T extends @Nullable Object> extends MountCall implements Runnable {
    protected final Caller caller = Caller.reactive();

    private volatile @Nullable MountQueue queue;
    private volatile NameCall kind = NameCall.LOOKUP;
    private volatile @Nullable Path path;

    /** Starts a method whose outcome goes to a callback. */
    public static <T extends @Nullable Object> QueuedMethod<T> start(
            Function<Caller, T> method, BiConsumer<@Nullable T, @Nullable Throwable> then) {
        QueuedMethod<T> queued = new WithCallback<>(method, then);
        queued.run();
        return queued;
    }

    /** As {@link #start}, for one call whose mount is known. */
    public static <T extends @Nullable Object> QueuedMethod<T> call(
            Mount mount, NameCall kind, Path path, Work<T> work, BiConsumer<@Nullable T, @Nullable Throwable> then) {
        QueuedMethod<T> queued = new WithCallback<>(caller -> caller.call(mount, kind, path, work), then);
        queued.enqueue(mount.queue(), kind, path);
        return queued;
    }

    private static final class WithCallback<T extends @Nullable Object> extends QueuedMethod<T> {
        private final Function<Caller, T> method;
        private final BiConsumer<@Nullable T, @Nullable Throwable> then;

        WithCallback(Function<Caller, T> method, BiConsumer<@Nullable T, @Nullable Throwable> then) {
            this.method = method;
            this.then = then;
        }

        @Override
        protected T method() {
            return method.apply(caller);
        }

        @Override
        protected void ended(@Nullable T result, @Nullable Throwable failure) {
            leave();
            then.accept(result, failure);
        }
    }

    protected abstract T method();

    /** Takes the outcome. It must lead to {@link #leave}. */
    protected abstract void ended(@Nullable T result, @Nullable Throwable failure);

    /** The turn has come. By default the method runs on a thread. It must not block, and has begun nothing if it throws. */
    protected void begin() {
        requireNonNull(queue).pool().execute(this);
    }

    /** Runs the method from its start, on this thread. */
    @Override
    public final void run() {
        T result;
        try {
            result = method();
        } catch (Caller.Requeued elsewhere) {
            leave();
            enqueue(elsewhere.queue, elsewhere.kind, elsewhere.path);
            return;
        } catch (Throwable failure) {
            ended(null, failure);
            return;
        }
        ended(result, null);
    }

    /** Waits in the queue. The kind and the path are for the warning of a stall. */
    protected final void enqueue(MountQueue next, NameCall nextKind, Path nextPath) {
        queue = next;
        kind = nextKind;
        path = nextPath;
        boolean atOnce;
        try {
            atOnce = next.enterNameCall(this);
        } catch (HintIOException refusal) {
            ended(null, refusal);
            return;
        }
        if (atOnce) {
            takeTurn();
        } else if (caller.isCancelled()) {
            withdraw();
        }
    }

    /** Withdraws the method if it is waiting. One that is running makes no further call, and reports as usual. */
    public final void cancel() {
        caller.cancel();
        withdraw();
    }

    private void withdraw() {
        MountQueue waitedIn = queue;
        if (waitedIn != null && waitedIn.withdraw(this)) {
            ended(null, Caller.cancelledFailure());
        }
    }

    @Override
    protected final void takeTurn() {
        caller.turn = queue;
        beginOrEnd();
    }

    /** Calls {@link #begin}, and ends the method if that fails. */
    protected final void beginOrEnd() {
        try {
            begin();
        } catch (Throwable notBegun) {
            ended(null, notBegun);
        }
    }

    /** Gives up the turn, if it has one. */
    protected final void leave() {
        MountQueue held = caller.turn;
        if (held != null) {
            caller.turn = null;
            held.leave(this);
        }
    }

    @Override
    protected final String describe() {
        return kind.word() + " " + path;
    }
}
