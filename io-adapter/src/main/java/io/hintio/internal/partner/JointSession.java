package io.hintio.internal.partner;

import io.hintio.core.internal.signal.Ending;
import io.hintio.group.internal.Channel;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.open.SoloSession;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Cleanup;
import io.hintio.internal.reactive.ControlOperations;
import io.hintio.internal.reactive.LoopFile;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The {@code local:} file of one rank of a group. Its sync and close are collective, because other ranks may hold its
 * copies. A rank holds no thread while it waits for the others between two steps.
 */
final class JointSession extends LocalSession {
    private final Channel channel;

    JointSession(SoloSession own, Protection protection, MountQueue queue, Channel channel) {
        super(own, protection, queue);
        this.channel = channel;
    }

    @Override
    public Mono<Void> sync(LoopFile same) {
        return channel.collective("sync", call -> together("sync", call, ControlOperations.sync(same), afterSync()))
                .onErrorMap(failure -> named("sync", failure));
    }

    @Override
    public void close(boolean commit) {
        Adapter.await(Adapter.ofCallback(then -> closeLater(commit, then)));
    }

    @Override
    public void closeLater(boolean commit, Consumer<@Nullable Throwable> then) {
        if (commit) {
            Ending.of(this::closeTogether, (nothing, failure) -> then.accept(failure));
        } else {
            channel.abandon();
            afterSettling(closing(false)::takeAlone, then);
        }
    }

    private Mono<Void> closeTogether() {
        Mono<Void> settled = Mono.create(sink -> file().beginClosing().whenSettled(sink::success, sink::error));
        // The channel is closed only afterwards, because the close still sends requests to the partners.
        Mono<Void> closed = channel.collective("close", call -> together("close", call, settled, closing(true)))
                .doOnSuccess(nothing -> channel.close())
                .doOnError(failure -> channel.abandon());
        // If the group is broken, the collective call never runs, but the descriptor must still be closed.
        return Cleanup.onError(closed, Adapter.ofCallback(then -> afterSettling(this::free, then)));
    }

    /** Takes the steps once {@code first} has ended, with a barrier between each two. */
    private Mono<Void> together(String operation, CollectiveCall call, Mono<Void> first, Steps steps) {
        Mono<Void> taken = first.then(onThread(operation, steps.forward().get(0)));
        for (Runnable step : steps.forward().subList(1, steps.forward().size())) {
            taken = taken.then(call.barrier()).then(onThread(operation, step));
        }
        return taken.onErrorResume(
                        failure -> Cleanup.thenFail(onThread(operation, () -> steps.cleanUpAfter(failure)), failure))
                // Each rank has a different file, so the others could not tell which has failed.
                .onErrorMap(failure -> named(operation, failure));
    }

    private Mono<Void> onThread(String operation, Runnable step) {
        return Adapter.ofCallback(then -> onThread(operation, step, then));
    }
}
