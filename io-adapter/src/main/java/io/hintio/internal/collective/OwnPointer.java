package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import reactor.core.publisher.Mono;

/** A rank's individual file pointer. It moves at subscription, so transfers in flight together get successive ranges. */
public final class OwnPointer {
    private static final String USE = "the individual file pointer";

    private final Team team;
    private final AtomicLong position;

    /** Counts the seeks and changes of view. A retry may reuse a {@link KeptRange} only if this count is unchanged. */
    private final AtomicLong moves = new AtomicLong();

    OwnPointer(Team team, long start) {
        this.team = team;
        this.position = new AtomicLong(start);
    }

    static void requireWithin(View view, long position) {
        if (position < 0 || position > view.size()) {
            throw new HintIOException(ErrorClass.ARG, "the position " + position + " is outside the view");
        }
    }

    public long position() {
        return position.get();
    }

    public void seek(long target) {
        try {
            team.refuseIfSequential(USE);
            requireWithin(team.view(), target);
        } catch (HintIOException refused) {
            throw team.named("seek", refused);
        }
        moves.incrementAndGet();
        position.set(target);
    }

    public Mono<Long> seekToEnd() {
        return team.afterBacklog(team.end()).doOnNext(this::seek);
    }

    public Mono<Long> transfer(boolean write, ByteBuffer buffer) {
        return advancing(buffer, at -> team.independently(write, () -> range(at, buffer), buffer));
    }

    public Mono<Long> transferAll(boolean write, ByteBuffer buffer) {
        return advancing(buffer, at -> team.together(write, () -> range(at, buffer), () -> Team.memory(write, buffer)));
    }

    void reset() {
        moves.incrementAndGet();
        position.set(0);
    }

    private View range(long at, ByteBuffer buffer) {
        team.refuseIfSequential(USE);
        return team.view().slice(at, buffer.remaining());
    }

    /**
     * Moves the pointer past the buffer's length and runs the transfer. If the transfer is short, fails or is
     * cancelled, this moves the pointer back over the unused bytes. That is impossible once a later transfer has moved
     * the pointer on. The range of a failed or cancelled transfer is then kept for its retry.
     */
    private Mono<Long> advancing(ByteBuffer buffer, LongFunction<Mono<Long>> transfer) {
        KeptRange kept = new KeptRange();
        return Mono.defer(() -> {
            int length = buffer.remaining();
            long move = moves.get();
            Mono<Long> earlier = kept.reclaim(length, move);
            Mono<Long> start = earlier != null ? earlier : Mono.just(position.getAndAdd(length));
            return start.flatMap(at -> KeptRange.unlessItSucceeds(
                    transfer.apply(at).doOnNext(count -> position.compareAndSet(at + length, at + count)), () -> {
                        if (!position.compareAndSet(at + length, at)) {
                            kept.keep(start, length, move);
                        }
                    }));
        });
    }
}
