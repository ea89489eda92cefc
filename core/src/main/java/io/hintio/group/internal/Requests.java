package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Escapes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** Questions from one rank to another, outside any collective call. */
final class Requests {
    private static final int MAX_PENDING = 65_536;

    private record Pending(int to, Reply<ByteBuffer> reply) {}

    private final Member member;
    private final long channel;
    private final Map<Long, Pending> pending = new HashMap<>();

    private long nextNumber;
    private BiFunction<Integer, ByteBuffer, Mono<ByteBuffer>> server =
            (from, question) -> Mono.error(new HintIOException(ErrorClass.CLOSED, "the file is closed"));

    Requests(Member member, long channel) {
        this.member = member;
        this.channel = channel;
    }

    void serve(BiFunction<Integer, ByteBuffer, Mono<ByteBuffer>> server) {
        this.server = server;
    }

    void ask(int to, ByteBuffer question, Reply<ByteBuffer> reply) {
        if (pending.size() >= MAX_PENDING) {
            reply.error(
                    new HintIOException(ErrorClass.OVERLOADED, MAX_PENDING + " requests to other ranks are waiting"));
            return;
        }
        pending.put(nextNumber, new Pending(to, reply));
        member.workStarted();
        member.send(to, new Message(Message.Type.REQUEST, channel, nextNumber++, 0, question));
    }

    void received(int from, Message message) {
        if (message.type() == Message.Type.REQUEST) {
            Escapes.<ByteBuffer>contain(() -> server.apply(from, message.payload()))
                    .subscribe(
                            answer -> answer(from, message, Message.Type.ANSWER, answer),
                            error -> answer(
                                    from,
                                    message,
                                    Message.Type.REFUSAL,
                                    MessageWriter.encode(Failure.of(error), Failure.CODEC)));
            return;
        }
        HintIOException refusal =
                message.type() == Message.Type.REFUSAL ? MessageReader.decode(message.payload(), Failure.CODEC) : null;
        Pending asked = pending.remove(message.sequence());
        if (asked != null) {
            member.workEnded();
            if (refusal == null) {
                asked.reply.success(message.payload());
            } else {
                asked.reply.error(refusal);
            }
        }
    }

    /** The ranks whose answers this rank is waiting for. */
    Set<Integer> awaited() {
        Set<Integer> ranks = new TreeSet<>();
        pending.values().forEach(asked -> ranks.add(asked.to));
        return ranks;
    }

    void fail(HintIOException cause) {

        for (Pending asked : pending.values()) {
            member.workEnded();
            asked.reply.error(cause);
        }
        pending.clear();
    }

    private void answer(int to, Message request, Message.Type type, ByteBuffer payload) {
        member.execute(() -> member.send(to, new Message(type, channel, request.sequence(), 0, payload)));
    }
}
