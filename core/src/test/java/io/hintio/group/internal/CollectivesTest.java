package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class CollectivesTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 7, 8, 9, 33})
    void everyRankGetsTheValuesInRankOrder(int size) {
        Ranks ranks = Ranks.of(size);
        List<String> names = IntStream.range(0, size)
                .mapToObj(rank -> "é".repeat(rank % 3) + rank)
                .toList();

        assertThat(ranks.call(call -> call.allGather(names.get(call.rank()), Codec.STRING)))
                .containsOnly(names);
        assertThat(ranks.call(call -> call.allReduce(names.get(call.rank()), Codec.STRING, String::concat)))
                .containsOnly(String.join("", names));
        assertThat(ranks.call(call -> call.broadcast(size - 1, names.get(call.rank()), Codec.STRING)))
                .containsOnly(names.get(size - 1));
    }

    @Test
    void noRankLeavesABarrierBeforeTheLastArrives() {
        AtomicInteger arrived = new AtomicInteger();
        List<Integer> seen = Ranks.of(6)
                .each(channel -> Mono.delay(Duration.ofMillis(channel.rank() == 5 ? 100 : 0))
                        .doOnNext(tick -> arrived.incrementAndGet())
                        .then(channel.barrier("barrier"))
                        .then(Mono.fromSupplier(arrived::get)));
        assertThat(seen).containsOnly(6);
    }

    @Test
    void callsSubscribedTogetherRunInOrderAndKeepTheirData() {
        List<List<Long>> sums = Ranks.of(5)
                .each(channel -> Flux.range(0, 200)
                        .flatMap(
                                i -> channel.collective("sum", call -> call.allReduce((long) i, Codec.LONG, Long::sum)))
                        .collectList());
        assertThat(sums)
                .containsOnly(LongStream.range(0, 200).map(i -> 5 * i).boxed().toList());
    }

    @Test
    void differentCallsAreNotSameAndTheGroupGoesOn() {
        Ranks ranks = Ranks.of(4);
        ranks.allFail(
                ErrorClass.NOT_SAME,
                "rank 2 called sync but rank 3 called writeAll",
                channel -> channel.rank() == 3
                        ? channel.collective("writeAll", call -> call.send(0, 0, ByteBuffer.allocateDirect(8)))
                        : channel.collective(
                                "sync", call -> call.allGather(1L, Codec.LONG).then()));
        assertThat(ranks.call(call -> call.allReduce(1L, Codec.LONG, Long::sum)))
                .containsOnly(4L);
    }

    @Test
    void aValueThatMustAgreeIsNamedWithBothRanks() {
        Ranks.of(3)
                .allFail(
                        ErrorClass.NOT_SAME,
                        "striping_unit is not set on rank 0 but 64 on rank 2",
                        channel -> channel.collective(
                                "open",
                                call -> call.requireSame(call.rank() == 2 ? Map.of("striping_unit", "64") : Map.of())));
    }

    @Test
    void oneRanksErrorReachesAllWithItsDetails() {
        HintIOException full = new HintIOException(Errno.ENOSPC).during("write", "/a", 4096);
        assertThat(Ranks.of(5)
                        .outcomes(channel -> channel.collective(
                                "write", call -> call.rank() == 3 ? Mono.error(full) : call.barrier())))
                .extracting(outcome -> (HintIOException) outcome.getThrowable())
                .allSatisfy(error -> {
                    assertThat(error).hasMessage("write /a at 4096: rank 3: No space left on device (ENOSPC)");
                    assertThat(error.errorClass()).isEqualTo(ErrorClass.NO_SPACE);
                    assertThat(error.errno()).contains(Errno.ENOSPC);
                });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void roundsOfAnExchangeRunTogetherAndLandInTheCallersMemory(int size) {
        List<List<Integer>> received = Ranks.of(size)
                .call(call -> Flux.range(0, 8)
                        .flatMapSequential(round -> {
                            Map<Integer, ByteBuffer> out = new HashMap<>();
                            Map<Integer, ByteBuffer> in = new HashMap<>();
                            for (int peer = 0; peer < size; peer++) {
                                out.put(
                                        peer,
                                        ByteBuffer.allocateDirect(4).putInt(0, 100 * round + 10 * call.rank() + peer));
                                in.put(peer, ByteBuffer.allocateDirect(9).position(5));
                            }
                            return exchange(call, round, out, in)
                                    .thenMany(Flux.range(0, size)
                                            .map(peer -> in.get(peer).getInt()));
                        })
                        .collectList());
        for (int rank = 0; rank < size; rank++) {
            List<Integer> expected = new ArrayList<>();
            for (int i = 0; i < 8 * size; i++) {
                expected.add(100 * (i / size) + 10 * (i % size) + rank);
            }
            assertThat(received.get(rank)).isEqualTo(expected);
        }
    }

    private static Mono<Void> exchange(
            CollectiveCall call, long tag, Map<Integer, ByteBuffer> outgoing, Map<Integer, ByteBuffer> incoming) {
        List<Mono<?>> transfers = new ArrayList<>();
        incoming.forEach((from, target) -> transfers.add(call.receive(from, tag, target)));
        outgoing.forEach((to, source) -> transfers.add(call.send(to, tag, source)));
        return Mono.whenDelayError(transfers)
                .onErrorMap(failure -> Exceptions.unwrapMultiple(failure).get(0));
    }

    @Test
    void aFailureInMidExchangeEndsAllAndReturnsTheirMemory() {
        Ranks ranks = Ranks.of(7);
        AtomicInteger returned = new AtomicInteger();
        ranks.allFail(
                ErrorClass.QUOTA,
                "rank 5",
                channel -> channel.collective("writeAll", call -> {
                    call.onMemoryReturned(returned::incrementAndGet);
                    return call.barrier()
                            .then(
                                    call.rank() == 5
                                            ? Mono.error(new HintIOException(Errno.EDQUOT))
                                            : exchange(
                                                    call,
                                                    0,
                                                    Map.of(5, ByteBuffer.allocateDirect(64)),
                                                    Map.of(5, ByteBuffer.allocateDirect(64))));
                }));
        assertThat(returned).hasValue(7);
        assertThat(ranks.call(call -> call.allReduce(1L, Codec.LONG, Long::sum)))
                .containsOnly(7L);
    }

    @Test
    void moreBytesThanTheReceiverHasRoomForAreRefused() {
        Ranks.of(2)
                .allFail(
                        ErrorClass.NOT_SAME,
                        "rank 0 sent 9 bytes where at most 8",
                        channel -> channel.collective(
                                "copy",
                                call -> call.rank() == 0
                                        ? call.send(1, 0, ByteBuffer.allocateDirect(9))
                                        : call.receive(0, 0, ByteBuffer.allocateDirect(8))
                                                .then()));
    }

    @Test
    void postsWithOneTagKeepTheirOrder() {
        List<String> taken = Ranks.of(2)
                .call(call -> Flux.just("a", "b", "c")
                        .flatMap(text -> call.post(1 - call.rank(), 7, text + call.rank(), Codec.STRING))
                        .thenMany(call.take(1 - call.rank(), 7, Codec.STRING).repeat(2))
                        .collect(Collectors.joining()));
        assertThat(taken).containsExactly("a1b1c1", "a0b0c0");
    }

    @Test
    void aFailedCallIsUndoneLastStepFirstAndNeverCommitted() {
        List<String> events = new CopyOnWriteArrayList<>();
        Ranks.of(2)
                .allFail(
                        ErrorClass.IO,
                        "rank 1: java.lang.IllegalStateException: bug",
                        channel -> channel.collective("open", call -> {
                            if (call.rank() == 1) {
                                throw new IllegalStateException("bug");
                            }
                            call.onSuccess(() -> events.add("commit"));
                            call.onFailure(Mono.fromRunnable(() -> events.add("remove")));
                            call.onFailure(Mono.delay(Duration.ofMillis(20))
                                    .then(Mono.fromRunnable(() -> events.add("close"))));
                            return Mono.empty();
                        }));
        assertThat(events).containsExactly("close", "remove");
    }

    @Test
    void twoFilesMayBeCalledInEitherOrder() {
        Ranks ranks = Ranks.of(2);
        List<Channel> a = ranks.call(call -> Mono.just(call.newChannel()));
        List<Channel> b = ranks.call(call -> Mono.just(call.newChannel()));
        List<String> results = ranks.each(channel -> {
            Mono<String> onA =
                    a.get(channel.rank()).collective("x", call -> call.allReduce("a", Codec.STRING, String::concat));
            Mono<String> onB =
                    b.get(channel.rank()).collective("x", call -> call.allReduce("b", Codec.STRING, String::concat));
            return channel.rank() == 0 ? onA.zipWith(onB, String::concat) : onB.zipWith(onA, String::concat);
        });
        assertThat(results).containsExactly("aabb", "bbaa");
    }

    @Test
    void aRankAnswersRequestsOutsideAnyCall() {
        Ranks ranks = Ranks.of(4);
        AtomicLong counter = new AtomicLong();
        ranks.channels()
                .get(0)
                .serve(
                        Codec.LONG,
                        Codec.LONG,
                        (from, step) -> step < 0
                                ? Mono.error(new HintIOException(ErrorClass.ARG, "negative"))
                                : Mono.just(counter.getAndAdd(step)));
        assertThat(ranks.each(channel -> channel.ask(0, 10L, Codec.LONG, Codec.LONG)))
                .containsExactlyInAnyOrder(0L, 10L, 20L, 30L);
        ranks.allFail(ErrorClass.ARG, "negative", channel -> channel.ask(0, -1L, Codec.LONG, Codec.LONG));
    }
}
