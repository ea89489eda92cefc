package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's end of a channel: its collective calls, one at a time, and its requests. */
final class ChannelState {
    static final int MAX_QUEUED_CALLS = 4096;

    private record Queued(String kind, boolean last, Consumer<CallState> start) {}

    private final Member member;
    private final long id;
    private final Requests requests;
    private final Queue<Queued> queue = new ArrayDeque<>();
    /** The running call, and the next one if a faster rank has already sent something for it. */
    private final Map<Long, CallState> calls = new HashMap<>();

    private long callsEnded;
    private @Nullable CallState running;
    private boolean closed;
    /**
     * The error that all later calls fail with. It is set when a call fails that was some rank's last on the channel.
     */
    private @Nullable HintIOException deserted;

    ChannelState(Member member, long id) {
        this.member = member;
        this.id = id;
        this.requests = new Requests(member, id);
    }

    long id() {
        return id;
    }

    Requests requests() {
        return requests;
    }

    /** Why a new call or request cannot start, if it cannot. */
    @Nullable
    HintIOException refusal() {
        if (closed) {
            return new HintIOException(ErrorClass.CLOSED, "the file is closed");
        }
        if (queue.size() >= MAX_QUEUED_CALLS) {
            return new HintIOException(
                    ErrorClass.OVERLOADED, MAX_QUEUED_CALLS + " collective calls are already waiting");
        }
        return null;
    }

    void enqueue(String kind, boolean last, Consumer<CallState> start) {
        queue.add(new Queued(kind, last, start));
        closed |= last;
        member.workStarted();
        startNext();
    }

    void callEnded(CallState call) {
        if (deserted == null) {
            deserted = call.finalFailure();
        }

        calls.remove(callsEnded++);
        running = null;
        member.workEnded();
        startNext();
    }

    void close() {
        closed = true;
        startNext();
    }

    void received(int from, Message message, byte[] encoded) {
        if (message.sequence() < callsEnded) {
            member.bulk().discard(from, message);
        } else if (message.sequence() <= callsEnded + 1) {
            call(message.sequence()).received(from, message, encoded);
        } else {
            throw MessageReader.malformed("call " + message.sequence() + " is not due");
        }
    }

    /** The kind of the call that this rank is in, if any. */
    @Nullable
    String activity() {
        return running == null ? null : running.kind();
    }

    /** The answer to a probe, if this rank is in a call. */
    @Nullable
    Message progress() {
        if (running == null) {
            return null;
        }
        return new Message(
                running.partEnded() ? Message.Type.FINISHED : Message.Type.BUSY, id, callsEnded, 0, Message.EMPTY);
    }

    Set<Integer> awaitedByCall() {
        Set<Integer> ranks = new TreeSet<>();
        if (running != null) {
            running.addAwaited(ranks);
        }
        return ranks;
    }

    void broken(HintIOException cause) {
        List.copyOf(calls.values()).forEach(call -> call.broken(cause));
        requests.fail(cause);
    }

    void endTransfers(HintIOException cause, boolean memoryReturned) {
        if (running != null) {
            running.endTransfers(cause, memoryReturned);
        }
    }

    private void startNext() {
        if (running != null) {
            return;
        }
        Queued next = queue.poll();
        if (next != null) {
            CallState call = call(callsEnded);
            running = call;
            call.begin(next.kind, next.last);
            next.start.accept(call);
        } else if (closed) {
            if (!requests.awaited().isEmpty()) {
                requests.fail(new HintIOException(ErrorClass.CLOSED, "the file is closed"));
            }
            member.remove(this);
        }
    }

    private CallState call(long sequence) {
        return calls.computeIfAbsent(sequence, key -> {
            CallState call = new CallState(member, id, sequence);
            HintIOException broken = deserted != null ? deserted : member.brokenBy();
            if (broken != null) {
                call.broken(broken);
            }
            return call;
        });
    }
}
