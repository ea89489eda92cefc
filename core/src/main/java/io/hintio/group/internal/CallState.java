package io.hintio.group.internal;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on one rank, from its first message to its outcome. A call ends with a {@link Sweep} in which
 * each rank says how its part went. A rank that fails early goes straight to that sweep, and its failure reaches the
 * others in whichever sweep they take next.
 */
final class CallState {
    /** Told the outcome once, when the rank's part has ended and its memory is back or given up. */
    interface Outcome {
        void ended(@Nullable Throwable failure, boolean memoryReturned);
    }

    @SuppressWarnings("StaticAssignmentOfThrowable") // Every call needs one, and only a leftover step ever sees it.
    private static final HintIOException ENDED =
            new HintIOException(ErrorClass.CLOSED, "the collective call has ended");

    static final BinaryOperator<ByteBuffer> NO_VALUE = (lower, upper) -> lower;

    private final Member member;
    private final long channel;
    private final long sequence;
    private final PointToPoint pointToPoint;
    private final Map<Long, Sweep> sweeps = new HashMap<>();
    private final List<Runnable> afterSweep = new ArrayList<>();
    private String kind = "";
    private boolean last;
    private long sweepsDone;
    private @Nullable Consumer<Contribution> sweeping;
    /** A failure that some rank has had. The call cannot succeed, but the ranks have not yet agreed on its error. */
    private @Nullable HintIOException doom;
    /** The failure that all ranks report. */
    private @Nullable HintIOException verdict;
    /** Set once the outcome is known and the call only waits for the transport to give its memory back. */
    private @Nullable Outcome ending;

    private boolean partEnded;
    private boolean memoryAbandoned;

    CallState(Member member, long channel, long sequence) {
        this.member = member;
        this.channel = channel;
        this.sequence = sequence;
        this.pointToPoint = new PointToPoint(member, channel, sequence, this::endIfSettled);
    }

    void begin(String kind, boolean last) {
        this.kind = kind;
        this.last = last;
    }

    /** The failure of this call, if it was some rank's last call on the channel. All later calls then fail with it. */
    @Nullable
    HintIOException finalFailure() {
        return last ? verdict : null;
    }

    /** Why the call has failed, if that is already known. */
    @Nullable
    HintIOException verdict() {
        return verdict;
    }

    String kind() {
        return kind;
    }

    long sequence() {
        return sequence;
    }

    void sweep(String step, ByteBuffer value, BinaryOperator<ByteBuffer> combiner, Reply<ByteBuffer> reply) {
        sweep(step, null, value, combiner, all -> {
            if (all.failure().isPresent()) {
                reply.error(all.failure().get());
            } else {
                reply.success(all.value());
            }
        });
    }

    /**
     * Runs a point-to-point action, but not before the call's first sweep, which proves that all ranks are in the same
     * call. If there has been no sweep yet, this starts one.
     */
    void withPointToPoint(Consumer<PointToPoint> action) {
        if (sweepsDone > 0 || verdict != null || member.size() == 1) {
            action.accept(pointToPoint);
        } else if (sweeping != null) {
            afterSweep.add(() -> action.accept(pointToPoint));
        } else {
            sweep("barrier", null, Message.EMPTY, NO_VALUE, all -> {});
            withPointToPoint(action);
        }
    }

    /** This rank's part is over. */
    void finish(@Nullable Throwable error, Outcome ended) {
        partEnded = true;
        if (member.size() == 1) {
            pointToPoint.stop(ENDED);
            ending = (none, memoryReturned) -> ended.ended(error, memoryReturned);
            endIfSettled();
            return;
        }
        if (error != null && doom == null && verdict == null) {
            doom(Failure.onRank(member.rank(), error), member.rank());
        }
        sweep("end", doom, Message.EMPTY, NO_VALUE, all -> {
            ending = ended;
            endIfSettled();
        });
        pointToPoint.stop(ENDED);
    }

    boolean partEnded() {
        return partEnded;
    }

    void received(int from, Message message, byte[] encoded) {
        switch (message.type()) {
            case UP, DOWN -> {
                if (verdict == null) {
                    if (message.step() != sweepsDone && message.step() != sweepsDone + 1) {
                        throw MessageReader.malformed("sweep " + message.step() + " is not due");
                    }
                    sweepNumber(message.step()).received(from, message, encoded);
                }
            }
            case DOOM -> {
                if (doom == null) {
                    doom(MessageReader.decode(message.payload(), Failure.CODEC), from);
                }
            }
            case FINISHED -> pointToPoint.nothingMoreFrom(from);
            default -> pointToPoint.received(from, message);
        }
    }

    void broken(HintIOException cause) {
        if (verdict == null && ending == null) {
            verdict = cause;
            pointToPoint.stop(cause);
            if (sweeping != null) {
                swept(failedContribution(cause));
            }
        }
    }

    /** Stops waiting for the bulk transfers of a broken group. */
    void endTransfers(HintIOException cause, boolean memoryReturned) {
        if (pointToPoint.holdsMemory()) {
            memoryAbandoned = !memoryReturned;
            verdict = cause;
            pointToPoint.abandon(cause);
            endIfSettled();
        }
    }

    void addAwaited(Set<Integer> ranks) {
        sweeps.values().forEach(sweep -> sweep.addAwaited(ranks));
        pointToPoint.addAwaited(ranks);
    }

    private void sweep(
            String step,
            @Nullable HintIOException failure,
            ByteBuffer value,
            BinaryOperator<ByteBuffer> combiner,
            Consumer<Contribution> done) {
        if (verdict != null) {
            done.accept(failedContribution(verdict));
        } else if (sweeping != null) {
            afterSweep.add(() -> sweep(step, failure, value, combiner, done));
        } else {
            sweeping = done;
            Contribution own =
                    new Contribution(member.rank(), 1, kind, step, last, Optional.ofNullable(failure), value);
            sweepNumber(sweepsDone).enter(own, combiner, this::swept);
        }
    }

    private void swept(Contribution all) {
        Consumer<Contribution> done = sweeping;
        sweeping = null;
        sweeps.remove(sweepsDone++);
        last |= all.last();
        all.failure().ifPresent(failure -> {
            verdict = failure;
            pointToPoint.stop(failure);
        });
        List<Runnable> waiting = List.copyOf(afterSweep);
        afterSweep.clear();
        if (done != null) {
            done.accept(all);
        }
        waiting.forEach(Runnable::run);
    }

    /**
     * Notes a failure and passes it to this rank's neighbours in the tree. The next sweep is not enough to spread it,
     * because a rank that waits for a point-to-point message would never reach that sweep.
     */
    private void doom(HintIOException cause, int heardFrom) {
        doom = cause;
        pointToPoint.stop(cause);
        // The others need no notice yet. None of them waits for a point-to-point message before the first sweep, and
        // this rank will report its failure in that sweep.
        if (heardFrom == member.rank() && sweepsDone == 0 && sweeping == null) {
            return;
        }
        byte[] notice = new Message(Message.Type.DOOM, channel, sequence, 0, MessageWriter.encode(cause, Failure.CODEC))
                .encode();
        Tree tree = member.tree(channel, sequence);
        List<Integer> neighbours = new ArrayList<>(tree.children());
        neighbours.add(tree.parent());
        neighbours.stream().filter(rank -> rank != heardFrom).forEach(rank -> member.send(rank, notice));
    }

    private void endIfSettled() {
        if (ending != null && !pointToPoint.holdsMemory()) {
            ending.ended(verdict, !memoryAbandoned);
        }
    }

    private Sweep sweepNumber(long number) {
        return sweeps.computeIfAbsent(number, key -> new Sweep(member, channel, sequence, number));
    }

    private Contribution failedContribution(HintIOException cause) {
        return new Contribution(member.rank(), 1, kind, "", last, Optional.of(cause), Message.EMPTY);
    }
}
