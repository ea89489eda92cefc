package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.internal.Call;
import io.hintio.group.internal.Codec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The file pointer that all ranks share. It lives in rank 0's memory, so it needs neither a side file nor a lock. */
public final class CommonPointer {
    private static final int KEEPER = 0;
    private static final Duration FOREVER = Duration.ofMillis(Long.MAX_VALUE);
    /** Apart from the tags of the two-phase transfer that follows in the same call. */
    private static final long START_TAG = Long.MIN_VALUE;

    private final Team team;
    private final AtomicLong kept;
    private volatile long viewSize = Long.MAX_VALUE;

    /** Counts the seeks and changes of view, after which an earlier range means nothing. */
    private final AtomicLong moves = new AtomicLong();

    CommonPointer(Team team, long start) {
        this.team = team;
        this.kept = new AtomicLong(start);
        if (team.rank() == KEEPER && team.size() > 1) {
            team.channel.serve(Codec.LONG, Codec.LONG, (rank, length) -> Mono.fromSupplier(() -> take(length)));
        }
    }

    public Mono<Long> position() {
        return team.backlog.track(reserve(0)).onErrorMap(failure -> team.named("position", failure));
    }

    public Mono<Void> seek(long position) {
        return team.collective("seek", "seek(" + position + ")", call -> {
            team.refuseIfSequential("seeking");
            OwnPointer.requireWithin(team.view(), position);
            return call.barrier().then(Mono.fromRunnable(() -> moveTo(call, position)));
        });
    }

    public Mono<Long> seekToEnd() {
        return team.collective("seek", "seekToEnd", call -> {
            team.refuseIfSequential("seeking");
            int measurer = team.aggregators.get(0);
            return team.fence("seek")
                    .then(call.barrier())
                    .then(call.rank() == measurer ? team.end() : Mono.just(0L))
                    .flatMap(end -> call.broadcast(measurer, end, Codec.LONG))
                    .doOnNext(end -> moveTo(call, end));
        });
    }

    public Mono<Long> transfer(boolean write, ByteBuffer buffer) {
        KeptRange unfilled = new KeptRange();
        return team.backlog
                .track(Mono.defer(() -> {
                    int length = lengthIfAllowed(write, buffer);
                    long move = moves.get();
                    Mono<Long> earlier = unfilled.reclaim(length, move);
                    // Cached, so that a range whose answer a cancel outran is not lost. A refusal is asked for again.
                    Mono<Long> start = earlier != null
                            ? earlier
                            : reserve(length).cache(at -> FOREVER, refusal -> Duration.ZERO, () -> Duration.ZERO);
                    return KeptRange.unlessItSucceeds(
                            start.flatMap(at ->
                                    team.independently(write, () -> team.view().slice(at, length), buffer)),
                            () -> unfilled.keep(start, length, move));
                }))
                .onErrorMap(failure -> team.named(write ? "write" : "read", failure));
    }

    public Mono<Long> transferOrdered(boolean write, ByteBuffer buffer) {
        String name = write ? "writeOrdered" : "readOrdered";
        KeptRange unfilled = new KeptRange();
        return team.collective(name, name, call -> {
            long length = lengthIfAllowed(write, buffer);
            long move = moves.get();
            Mono<Long> earlier = unfilled.reclaim(length, move);
            return call.allGather(earlier != null ? 0 : length, Codec.LONG)
                    .flatMap(lengths ->
                            call.rank() == KEEPER ? deal(call, lengths) : call.take(KEEPER, START_TAG, Codec.LONG))
                    .flatMap(dealt -> earlier != null ? earlier : Mono.just(dealt))
                    .flatMap(at -> {
                        call.onFailure(Mono.fromRunnable(() -> unfilled.keep(Mono.just(at), length, move)));
                        View range = team.view().slice(at, length);
                        return TwoPhase.transfer(
                                call, team.file, team.aggregators, write, range, Team.memory(write, buffer));
                    });
        });
    }

    void restart(Call call, View next) {
        long before = viewSize;
        viewSize = next.size();
        call.onFailure(Mono.fromRunnable(() -> viewSize = before));
        moveTo(call, 0);
    }

    /** Within a call, and not when it ends: a rank that hears the outcome first may ask at once. */
    private void moveTo(Call call, long position) {
        call.onSuccess(moves::incrementAndGet);
        long before = kept.getAndSet(position);
        call.onFailure(Mono.fromRunnable(() -> kept.compareAndSet(position, before)));
    }

    /** Tells each rank where its bytes start, which costs less than every rank adding up all the lengths. */
    private Mono<Long> deal(Call call, List<Long> lengths) {
        long[] before = new long[lengths.size() + 1];
        for (int rank = 0; rank < lengths.size(); rank++) {
            before[rank + 1] = before[rank] + lengths.get(rank);
        }
        long start = take(before[lengths.size()]);
        return Flux.range(1, lengths.size() - 1)
                .concatMap(rank -> call.post(rank, START_TAG, start + before[rank], Codec.LONG))
                .then(Mono.just(start));
    }

    /** A transfer that is bound to be refused must not move the pointer for everybody. */
    private int lengthIfAllowed(boolean write, ByteBuffer buffer) {
        if (write && team.file.spec().has(Mode.READ)) {
            throw new HintIOException(ErrorClass.READ_ONLY, "the file was opened for reading only");
        }
        if (!write && team.file.spec().has(Mode.WRITE)) {
            throw new HintIOException(ErrorClass.ACCESS, "the file was opened for writing only");
        }
        return (int) Team.memory(write, buffer).length();
    }

    private Mono<Long> reserve(long length) {
        return Mono.defer(() -> {
            team.requireOpen();
            return team.rank() == KEEPER
                    ? team.file.loop().signal(CompletableFuture.completedFuture(take(length)))
                    : team.channel.ask(KEEPER, length, Codec.LONG, Codec.LONG);
        });
    }

    private long take(long length) {
        return kept.getAndUpdate(at -> {
            if (length > viewSize - at) {
                throw new HintIOException(
                        ErrorClass.ARG, length + " bytes at position " + at + " reach beyond the view");
            }
            return at + length;
        });
    }
}
