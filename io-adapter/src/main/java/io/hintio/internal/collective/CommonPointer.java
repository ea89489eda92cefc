package io.hintio.internal.collective;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.reactive.Backlog;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The file pointer that all ranks share. It lives in rank 0's memory, so it needs neither a side file nor a lock. */
public final class CommonPointer {
    private static final int KEEPER = 0;
    private static final Duration FOREVER = Duration.ofMillis(Long.MAX_VALUE);
    /**
     * The tag of the message that tells a rank where its bytes start. It must differ from the tags of the two-phase
     * transfer that follows in the same call.
     */
    private static final long START_TAG = Long.MIN_VALUE;

    private final Team team;
    private final AtomicLong kept;

    /** The calls that a transfer at the pointer must not pass, and the transfers that wait for those. */
    private final Backlog movers;

    private volatile long viewSize = Long.MAX_VALUE;

    /** Counts the seeks and changes of view. A retry may reuse a {@link KeptRange} only if this count is unchanged. */
    private final AtomicLong moves = new AtomicLong();

    CommonPointer(Team team, long start) {
        this.team = team;
        this.movers = new Backlog(team.file.loop());
        this.kept = new AtomicLong(start);
        if (team.rank() == KEEPER && team.size() > 1) {
            team.channel.serve(Codec.LONG, Codec.LONG, (rank, length) -> Mono.fromSupplier(() -> take(length)));
        }
    }

    public Mono<Long> position() {
        return independently(reserve(0)).onErrorMap(failure -> team.named("position", failure));
    }

    public Mono<Void> seek(long position) {
        return collective("seek", "seek(" + position + ")", call -> {
            team.refuseIfSequential("seeking");
            OwnPointer.requireWithin(team.view(), position);
            return call.barrier().then(Mono.fromRunnable(() -> moveTo(call, position)));
        });
    }

    public Mono<Long> seekToEnd() {
        return collective("seek", "seekToEnd", call -> {
            team.refuseIfSequential("seeking");
            int measurer = team.aggregators.get(0);
            return team.fence("seek")
                    .then(call.barrier())
                    .then(call.rank() == measurer ? team.endIn(team.view()) : Mono.just(0L))
                    .flatMap(end -> call.broadcast(measurer, end, Codec.LONG))
                    .doOnNext(end -> moveTo(call, end));
        });
    }

    public Mono<Long> transfer(boolean write, ByteBuffer buffer) {
        KeptRange unfilled = new KeptRange();
        Handover handover = handover(write);
        return independently(Mono.defer(() -> {
                    int length = lengthIfAllowed(write, buffer);
                    long move = moves.get();
                    Mono<Long> earlier = unfilled.reclaim(length, move);
                    // Rank 0 may reserve the range although a cancel comes before its answer. The answer is cached, so
                    // that a retry uses that range and leaves no hole. An error is not cached, so a retry asks again.
                    Mono<Long> start = earlier != null
                            ? earlier
                            : reserve(length).cache(at -> FOREVER, refusal -> Duration.ZERO, () -> Duration.ZERO);
                    return KeptRange.unlessItSucceeds(
                            start.doOnNext(at -> handover.end())
                                    .flatMap(at -> team.independently(
                                            Runnable::run,
                                            write,
                                            () -> team.view().slice(at, length),
                                            buffer)),
                            () -> unfilled.keep(start, length, move));
                }))
                .doFirst(handover::begin)
                .doOnError(failure -> handover.end())
                .onErrorMap(failure -> team.named(write ? "write" : "read", failure));
    }

    public Mono<Long> transferOrdered(boolean write, ByteBuffer buffer) {
        String name = write ? "writeOrdered" : "readOrdered";
        KeptRange unfilled = new KeptRange();
        Handover handover = handover(write);
        Mono<Long> transfer = collective(name, name, call -> {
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
                                        call, team.file, team.aggregators, write, range, Team.memory(write, buffer))
                                .doOnSuccess(count -> handover.end());
                    });
        });
        return transfer.doFirst(handover::begin).doOnError(failure -> handover.end());
    }

    private Handover handover(boolean write) {
        return new Handover(team.file.plain().faults(), write);
    }

    /** Makes later independent calls wait for this one. */
    <T> Mono<T> moving(Mono<T> call) {
        return movers.track(call);
    }

    private <T> Mono<T> collective(String name, String kind, Function<CollectiveCall, Mono<T>> part) {
        return moving(team.collective(name, kind, part));
    }

    private <T> Mono<T> independently(Mono<T> work) {
        return team.backlog.track(movers.after(work));
    }

    void restart(CollectiveCall call, View next) {
        long before = viewSize;
        viewSize = next.size();
        call.onFailure(Mono.fromRunnable(() -> viewSize = before));
        moveTo(call, 0);
    }

    /**
     * Sets the pointer, and sets it back if the call fails. This cannot wait for the end of the call: another rank may
     * learn the outcome before rank 0 does, and ask for the pointer at once.
     */
    private void moveTo(CollectiveCall call, long position) {
        call.onSuccess(moves::incrementAndGet);
        long before = kept.getAndSet(position);
        call.onFailure(Mono.fromRunnable(() -> kept.compareAndSet(position, before)));
    }

    /** Tells each rank where its bytes start, which costs less than every rank adding up all the lengths. */
    private Mono<Long> deal(CollectiveCall call, List<Long> lengths) {
        long[] before = new long[lengths.size() + 1];
        for (int rank = 0; rank < lengths.size(); rank++) {
            before[rank + 1] = before[rank] + lengths.get(rank);
        }
        long start = take(before[lengths.size()]);
        return Flux.range(1, lengths.size() - 1)
                .concatMap(rank -> call.post(rank, START_TAG, start + before[rank], Codec.LONG))
                .then(Mono.just(start));
    }

    /**
     * Returns the buffer's length, or throws if the file's mode forbids the transfer. This check comes before the range
     * is reserved, so that a refused transfer does not move the pointer that all ranks share.
     */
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
