package io.hintio.internal.partner;

import io.hintio.core.HintIOException;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.LoopFile;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A {@code local:} file that was opened without other ranks. */
final class LoneSession extends LocalSession {
    /** Completes when the latest sync has ended. Syncs and the close take turns, since each replaces the copies. */
    private final AtomicReference<CompletableFuture<Void>> lastInLine =
            new AtomicReference<>(CompletableFuture.completedFuture(null));

    LoneSession(SoloSession own, Protection protection, MountQueue queue) {
        super(own, protection, queue);
    }

    @Override
    public void sync() {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        lastInLine.getAndSet(ended).join();
        try {
            file().calls().sync();
            afterSync().takeAlone();
        } catch (HintIOException failure) {
            throw named("sync", failure);
        } finally {
            ended.complete(null);
        }
    }

    /** A cancel only stops the signals, since the next in line must wait for the copy. */
    @Override
    public Mono<Void> sync(LoopFile same) {
        return Mono.defer(() -> {
            CompletableFuture<Void> ended = new CompletableFuture<>();
            // Going through the loop keeps a long line of syncs that fail at once from overflowing the stack.
            CompletableFuture<Void> turn = lastInLine.getAndSet(ended).thenRunAsync(() -> {}, same.loop());
            return same.loop()
                    .signal(Mono.fromFuture(turn)
                            .then(ControlOperations.sync(same))
                            .then(Adapter.ofCallback(then -> onThread("sync", afterSync()::takeAlone, then)))
                            .onErrorMap(failure -> named("sync", failure))
                            .doOnTerminate(() -> ended.complete(null))
                            .toFuture());
        });
    }

    @Override
    public void close(boolean commit) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        lastInLine.getAndSet(ended).join();
        try {
            file().beginClosing();
            closing(commit).takeAlone();
        } finally {
            ended.complete(null);
        }
    }

    @Override
    public void closeLater(boolean commit, Consumer<@Nullable Throwable> then) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        lastInLine
                .getAndSet(ended)
                .thenRun(() -> afterSettling(closing(commit)::takeAlone, failure -> {
                    ended.complete(null);
                    then.accept(failure);
                }));
    }
}
