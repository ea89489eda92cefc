package io.hintio.internal.names;

import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.Mount;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.runtime.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of one {@link TreeWalk}, and brings each outcome back to the receiver's thread, though never before
 * the method that began the call has returned. Only that thread touches its state.
 */
final class WalkCalls {
    private final TreeWalk.Receiver<?> receiver;
    private final Consumer<Runnable> step;
    private final Set<QueuedMethod<?>> queued = new HashSet<>();
    private int inFlight;

    /** {@code step} runs the task that handles an outcome, and lets the walk go on. */
    WalkCalls(TreeWalk.Receiver<?> receiver, Consumer<Runnable> step) {
        this.receiver = receiver;
        this.step = step;
    }

    int inFlight() {
        return inFlight;
    }

    /** Makes a call, and goes on with its value or its failure. */
    <R> void make(
            Mount mount, NameCall kind, Path path, Work<R> work, BiConsumer<@Nullable R, @Nullable Throwable> then) {
        inFlight++;
        if (makesCallsItself(mount)) {
            makeHere(() -> Caller.blocking().call(mount, kind, path, work), then);
            return;
        }
        QueuedMethod<?>[] method = new QueuedMethod<?>[1];
        method[0] = QueuedMethod.call(
                mount,
                kind,
                path,
                work,
                (value, failed) -> goOn(() -> {
                    queued.remove(method[0]);
                    then.accept(value, failed);
                }));
        queued.add(method[0]);
    }

    /** As {@link #make}, for the close of a directory, which is never refused or cancelled. */
    <R> void close(Mount mount, Path path, Work<R> work, BiConsumer<@Nullable R, @Nullable Throwable> then) {
        Work<R> closing = () -> mount.finish(NameCall.CLOSEDIR, path, work);
        inFlight++;
        if (makesCallsItself(mount)) {
            makeHere(closing, then);
        } else {
            mount.queue()
                    .execute("closedir", path, closing, (closed, failed) -> goOn(() -> then.accept(closed, failed)));
        }
    }

    void cancel() {
        List.copyOf(queued).forEach(QueuedMethod::cancel);
    }

    /** On a server each call is a round trip, so there even a caller that blocks has many made at once. */
    private boolean makesCallsItself(Mount mount) {
        return receiver.blocks() && mount.volume().isLocal();
    }

    private <R> void makeHere(Work<R> work, BiConsumer<@Nullable R, @Nullable Throwable> then) {
        try {
            R value = work.run();
            goOn(() -> then.accept(value, null));
        } catch (IOException | RuntimeException failed) {
            goOn(() -> then.accept(null, failed));
        }
    }

    private void goOn(Runnable withOutcome) {
        receiver.runLater(() -> {
            inFlight--;
            step.accept(withOutcome);
        });
    }
}
