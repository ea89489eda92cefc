package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.core.Info;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class FaultsTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final Duration NEVER = Duration.ofHours(1);

    @ParameterizedTest
    @ValueSource(ints = {0, 4, 7})
    void aRankThatNeverArrivesIsNamedWhereverItSitsInTheTree(int absent) {
        Ranks ranks = Ranks.of(8, "1500ms");
        String text = "rank " + absent + " on h" + absent + " has not joined writeAll for 1.5 s (HINTIO_GROUP_TIMEOUT)";
        ranks.without(absent).allFail(ErrorClass.GROUP_BROKEN, text, channel -> channel.barrier("writeAll"));
        // Until the news has reached it, the absent rank would find that its call differs from the others'.
        Flux.interval(Duration.ofMillis(1))
                .takeUntil(tick -> ranks.members().get(absent).brokenBy() != null)
                .blockLast(Ranks.PATIENCE);
        ranks.allFail(ErrorClass.GROUP_BROKEN, text, channel -> channel.barrier("a later call"));
    }

    @Test
    void slowWorkInsideACallIsProgress() {
        List<Long> sums = Ranks.of(5, "2s")
                .call(call -> Mono.delay(TIMEOUT.multipliedBy(call.rank() == 3 ? 2 : 0))
                        .then(call.allReduce(1L, Codec.LONG, Long::sum)));
        assertThat(sums).containsOnly(5L);
    }

    @Test
    void waitingForAMessageThatIsNeverSentEnds() {
        Ranks.of(3, "2s")
                .allFail(
                        ErrorClass.NOT_SAME,
                        "rank 2 ended its part without sending what was due",
                        channel -> channel.collective(
                                "readAll",
                                call -> call.barrier()
                                        .then(call.rank() == 1 ? call.take(2, 0, Codec.LONG) : Mono.empty())));
    }

    @Test
    void aFailureDuringTheFirstStepReachesRanksThatStartLater() {
        Ranks.of(4, "1h")
                .allFail(
                        ErrorClass.IO,
                        "rank 3",
                        channel -> Mono.delay(Duration.ofMillis(channel.rank() == 3 ? 0 : 100))
                                .then(channel.collective(
                                        "readAll",
                                        call -> call.rank() == 3
                                                ? Mono.when(
                                                        call.barrier(),
                                                        Mono.delay(Duration.ofMillis(1))
                                                                .then(Mono.error(new IllegalStateException())))
                                                : call.take(3, 0, Codec.LONG).then())));
    }

    @Test
    void aCancelEndsTheOthersWithoutWaitingForTheDeadline() {
        Ranks ranks = Ranks.of(4, "1h");
        ranks.channels().get(2).barrier("writeAll").subscribe().dispose();
        ranks.allFail(
                ErrorClass.GROUP_BROKEN, "rank 2 on h2 cancelled writeAll", channel -> channel.barrier("writeAll"));
    }

    @Test
    void aCancelDoesNotBreakAGroupOfOne() {
        Ranks alone = Ranks.of(1);
        alone.channels()
                .get(0)
                .collective("slow", call -> Mono.delay(Duration.ofMillis(50)))
                .subscribe()
                .dispose();
        assertThat(alone.call(call -> Mono.just("next"))).containsExactly("next");
    }

    @Test
    void aRankThatClosedTheGroupEndsTheOthersWithoutWaitingForTheDeadline() {
        Ranks ranks = Ranks.of(3, "1h");
        ranks.members().get(1).close(false, Runnable::run).block(Ranks.PATIENCE);
        ranks.without(1)
                .allFail(
                        ErrorClass.GROUP_BROKEN,
                        "rank 1 on h1 closed the group without joining sync",
                        channel -> channel.barrier("sync"));
    }

    @Test
    void closingTogetherWaitsForALiveRankPastTheDeadline() {
        List<Wire> wires = Wire.between(3);
        Ranks ranks = Wire.ranks(wires, TIMEOUT);
        ranks.each(channel -> Mono.delay(TIMEOUT.multipliedBy(channel.rank() == 1 ? 2 : 0))
                .then(ranks.members().get(channel.rank()).close(true, Runnable::run)));
        assertThat(wires).allMatch(wire -> wire.closedTogether);
    }

    @Test
    void aDeadRankIsNamedAndTheMemoryLentToItIsNeverReleased() {
        List<Wire> wires = Wire.between(3);
        Ranks ranks = Wire.ranks(wires, TIMEOUT);
        AtomicBoolean released = new AtomicBoolean();
        ranks.channels()
                .get(2)
                .collective(
                        "writeAll",
                        call -> call.barrier()
                                .then(Mono.fromRunnable(wires.get(2)::cut))
                                .then(Mono.never()))
                .subscribe();

        ranks.without(2)
                .allFail(
                        ErrorClass.GROUP_BROKEN,
                        "rank 2 on h2 has stopped answering during writeAll",
                        channel -> channel.collective("writeAll", call -> {
                            call.onMemoryReturned(() -> released.set(true));
                            return call.barrier()
                                    .then(Mono.delay(Duration.ofMillis(1))
                                            .repeat(() -> !wires.get(2).isCut())
                                            .then())
                                    .then(call.send(2, 0, ByteBuffer.allocateDirect(8)));
                        }));

        assertThat(released).isFalse();
        ranks.members().get(0).close(true, Runnable::run).block(Ranks.PATIENCE);
        assertThat(wires.get(0).closedTogether).isFalse();
    }

    @Test
    void memoryLentToALiveRankComesBackAfterABreak() {
        Ranks ranks = Ranks.of(3, "1h");
        AtomicInteger released = new AtomicInteger();
        ranks.allFail(
                ErrorClass.GROUP_BROKEN,
                "on purpose",
                channel -> channel.collective("writeAll", call -> {
                    call.onMemoryReturned(released::incrementAndGet);
                    Member member = ranks.members().get(2);
                    return call.rank() == 2
                            ? call.take(0, 1, Codec.LONG)
                                    .doOnNext(sent -> member.execute(() -> member.breakGroup("on purpose")))
                                    .then()
                            : Mono.when(
                                    call.send(2, 0, ByteBuffer.allocateDirect(8))
                                            .onErrorComplete(),
                                    call.post(2, 1, 0L, Codec.LONG).onErrorComplete());
                }));
        assertThat(released).hasValue(3);
    }

    @Test
    void aRequestToADeadRankEnds() {
        List<Wire> wires = Wire.between(2);
        Ranks ranks = Wire.ranks(wires, TIMEOUT);
        wires.get(0).cut();
        ranks.without(0)
                .allFail(
                        ErrorClass.GROUP_BROKEN,
                        "rank 0 on h0 has stopped answering",
                        channel -> channel.ask(0, 1L, Codec.LONG, Codec.LONG));
    }

    @Test
    void aRankThatLeavesAFileFailsItsLaterCallsButNotTheGroup() {
        Ranks group = Ranks.of(4, "1h");
        Ranks file = new Ranks(group.members(), group.call(call -> Mono.just(call.newChannel())));
        file.channels().get(1).abandon();

        for (String kind : List.of("writeAll", "sync", "close")) {
            file.without(1)
                    .allFail(ErrorClass.CLOSED, "rank 1: the file was given up", channel -> channel.barrier(kind));
        }
        assertThat(group.call(call -> call.allReduce(1L, Codec.LONG, Long::sum)))
                .containsOnly(4L);
    }

    @Test
    void aGarbledMessageBreaksTheGroupNamingItsSender() {
        List<Wire> wires = Wire.between(2);
        Ranks ranks = Wire.ranks(wires, NEVER);
        wires.get(1).send(0, new byte[] {1, 2, 3, 4, 5});
        ranks.without(1)
                .allFail(
                        ErrorClass.GROUP_BROKEN,
                        "rank 1 on h1 sent a malformed message: it is not from this version",
                        channel -> channel.barrier("sync"));
    }

    @Test
    void aCallPastTheBoundIsRefusedAndBreaksTheGroup() {
        Ranks ranks = Ranks.of(2, "1h");
        for (int i = 0; i <= ChannelState.MAX_QUEUED_CALLS; i++) {
            ranks.channels().get(0).barrier("barrier").onErrorComplete().subscribe();
        }
        ranks.without(1).allFail(ErrorClass.OVERLOADED, "4096 collective calls", channel -> channel.barrier("barrier"));
        ranks.allFail(
                ErrorClass.GROUP_BROKEN,
                "left out a call",
                channel -> channel.barrier("barrier").repeat().then());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100, 1000})
    void aSmallCollectiveCostsTwoMessagesARank(int size) {
        List<Wire> wires = Wire.between(size);
        Ranks ranks = Wire.ranks(wires, NEVER);
        ranks.each(channel -> ranks.members().get(channel.rank()).setInfo(Info.of("cb_nodes", "2"), Runnable::run));
        assertThat(wires.stream().mapToInt(wire -> wire.sent.get()).sum()).isEqualTo(2 * (size - 1));
    }
}
