package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * An ordered sequence of collective calls. Each file has a channel of its own, so the calls of different files cannot
 * be mixed up. Everything signals on the channel's loop.
 */
public final class Channel {
    private final Member member;
    private final ChannelState state;
    private final Executor loop;

    Channel(Member member, ChannelState state, Executor loop) {
        this.member = member;
        this.state = state;
        this.loop = loop;
    }

    public int rank() {
        return member.rank();
    }

    public int size() {
        return member.size();
    }

    public Hosts hosts() {
        return member.hosts();
    }

    /**
     * Runs this rank's part of a collective call, on the loop, once the calls subscribed before it have ended.
     *
     * <p>All ranks get the same outcome. If the part fails on any rank, at any point, the steps of the others fail, and
     * all end with that rank's error. Ranks that give different kinds get {@code NOT_SAME}, at their first step or else
     * at the end, so a caller can put arguments that must agree into the kind. A cancel breaks a group of several
     * ranks. The part itself is never cancelled, but its steps fail.
     */
    public <T> Mono<T> collective(String kind, Function<CollectiveCall, Mono<T>> part) {
        return invoke(kind, false, part);
    }

    /**
     * A {@link #collective} after which this rank's end of the channel is closed. If other ranks were making a
     * different call, that call and all their later ones on the channel fail.
     */
    public <T> Mono<T> lastCall(String kind, Function<CollectiveCall, Mono<T>> part) {
        return invoke(kind, true, part);
    }

    /**
     * Leaves the channel without waiting for anybody. The other ranks' next call on it, and all later ones, fail naming
     * this rank. If a call of this rank is unfinished, that counts as a cancel.
     */
    public void abandon() {
        member.execute(() -> {
            if (state.activity() != null && size() > 1) {
                member.breakGroup(member.describe(rank()) + " gave up its file during " + state.activity());
            }
        });
        lastCall("close", call -> Mono.error(new HintIOException(ErrorClass.CLOSED, "the file was given up")))
                .onErrorComplete()
                .doFinally(signal -> close())
                .subscribe();
    }

    /** Breaks the group, because this rank will not make calls that the other ranks expect. */
    public void cancelled(String what) {
        if (size() > 1) {
            member.execute(() -> member.breakGroup(member.describe(rank()) + " cancelled " + what));
        }
    }

    /**
     * In a broken group, waits until these ranks have ended their part of the call that they were in. The result is the
     * set of those that did not answer or could not be reached.
     */
    public Mono<Set<Integer>> standstillOf(List<Integer> ranks) {
        return Reply.from(member, loop, reply -> member.standstill().await(state.id(), ranks, reply));
    }

    /** A collective call that only waits for all ranks. */
    public Mono<Void> barrier(String kind) {
        return collective(kind, call -> Mono.empty());
    }

    /** Answers the other ranks' {@link #ask}, on the loop. The server gets the asking rank and must give a value. */
    public <Q, A> void serve(Codec<Q> questions, Codec<A> answers, BiFunction<Integer, Q, Mono<A>> server) {
        member.execute(() -> state.requests()
                .serve((from, bytes) -> Reply.<ByteBuffer>from(member, loop, reply -> reply.success(bytes))
                        .flatMap(question -> server.apply(from, MessageReader.decode(question, questions)))
                        .map(answer -> MessageWriter.encode(answer, answers))));
    }

    /** Asks one rank, which need not be in any call. Questions from one rank arrive in subscription order. */
    public <Q, A> Mono<A> ask(int rank, Q question, Codec<Q> questions, Codec<A> answers) {
        return Reply.<ByteBuffer>from(member, loop, reply -> {
                    // The calls in line, a close included, may be waiting for this answer.
                    HintIOException refusal = state.activity() != null ? member.brokenBy() : member.refusal(state);
                    if (refusal == null) {
                        state.requests().ask(rank, MessageWriter.encode(question, questions), reply);
                    } else {
                        reply.error(refusal);
                    }
                })
                .map(answer -> MessageReader.decode(answer, answers));
    }

    /** Frees this rank's end once the calls already subscribed have ended. Not collective. */
    public void close() {
        member.execute(state::close);
    }

    private <T> Mono<T> invoke(String kind, boolean last, Function<CollectiveCall, Mono<T>> part) {
        return Reply.<T, T>of(
                loop, null, reply -> new Invocation<>(member, state, loop, kind, last, part, reply).submit());
    }
}
