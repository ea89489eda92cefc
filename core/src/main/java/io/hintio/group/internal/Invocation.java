package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Ending;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * One subscription to {@link Channel#collective}. It queues the call on the member's executor, runs this rank's part on
 * the caller's loop, and brings the outcome back to that loop.
 */
final class Invocation<T> {
    private final Member member;
    private final ChannelState channel;
    private final Executor loop;
    private final String kind;
    private final boolean last;
    private final Function<CollectiveCall, Mono<T>> part;
    private final Reply<T> reply;
    private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
    /**
     * Whether other ranks may still be waiting for this rank's part, so that a cancel must break the group. Only the
     * member's executor uses it.
     */
    private boolean owed;

    Invocation(
            Member member,
            ChannelState channel,
            Executor loop,
            String kind,
            boolean last,
            Function<CollectiveCall, Mono<T>> part,
            Reply<T> reply) {
        this.member = member;
        this.channel = channel;
        this.loop = loop;
        this.kind = kind;
        this.last = last;
        this.part = part;
        this.reply = reply;
    }

    void submit() {
        member.execute(() -> {
            HintIOException refusal = member.refusal(channel);
            if (refusal == null) {
                owed = member.size() > 1;
                channel.enqueue(kind, last, state -> {
                    HintIOException failed = state.verdict();
                    Reply.run(loop, () -> runPart(state, failed));
                });
            } else {
                reply.error(refusal);
                // The other ranks may have had room for this call, and would pair it with this rank's next one.
                if (refusal.errorClass() == ErrorClass.OVERLOADED && member.size() > 1) {
                    member.breakGroup(member.describe(member.rank()) + " left out a call: " + refusal.reason());
                }
            }
        });
        reply.onCancel(() -> {
            member.execute(() -> {
                if (owed) {
                    member.breakGroup(member.describe(member.rank()) + " cancelled " + kind);
                }
            });
            cancelled.complete(null);
        });
    }

    private void runPart(CallState state, @Nullable HintIOException failed) {
        CollectiveCall call = new CollectiveCall(member, state, loop, cancelled);
        if (failed == null) {
            Ending.<T>of(() -> part.apply(call), (result, error) -> finish(state, call, result, error));
        } else {
            finish(state, call, null, failed);
        }
    }

    private void finish(CallState state, CollectiveCall call, @Nullable T result, @Nullable Throwable error) {
        member.execute(() -> state.finish(error, (failure, memoryReturned) -> {
            owed = false;
            Reply.run(
                    loop,
                    () -> call.conclude(failure == null, memoryReturned, () -> {
                        member.execute(() -> channel.callEnded(state));
                        reply.signal(result, failure);
                    }));
        }));
    }
}
