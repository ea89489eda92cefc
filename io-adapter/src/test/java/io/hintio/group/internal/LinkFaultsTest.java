package io.hintio.group.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.ErrorClass;
import io.hintio.internal.tcp.Network;
import io.hintio.internal.tcp.Relay;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** Rank 0 sends to rank 1 over a link that is slow, falls silent or breaks. */
class LinkFaultsTest {
    private static final int LENGTH = 3 << 20;

    private final Network network = new Network();
    private final Relay relay = new Relay();
    private final ByteBuffer source = Fixtures.direct(Fixtures.randomBytes(LENGTH, 1));
    private final ByteBuffer target = ByteBuffer.allocateDirect(LENGTH);
    private final AtomicInteger returned = new AtomicInteger();

    @AfterEach
    void close() throws Exception {
        relay.close();
        network.close();
    }

    @Test
    void dataThatTakesLongerThanTheTimeoutShowsThatBothRanksLive() {
        Ranks ranks = ranks(Duration.ofSeconds(2));
        // About five seconds in all, and the sockets' buffers take most of the data at once, ahead of any probe.
        relay.millisPerStep = 25;

        ranks.each(this::transfer);

        assertThat(target.mismatch(source)).isEqualTo(-1);
    }

    @Test
    void aLinkThatFallsSilentInMidTransferEndsTheCallAndGivesTheMemoryBack() {
        Ranks ranks = ranks(Duration.ofSeconds(2));
        relay.silentAfterBytes = LENGTH / 2;

        ranks.allFail(ErrorClass.GROUP_BROKEN, "has stopped answering during copy", this::transfer);

        assertThat(ranks.members().get(0).brokenBy()).hasMessageStartingWith("rank 1 on h1");
        assertThat(ranks.members().get(1).brokenBy()).hasMessageStartingWith("rank 0 on h0");
        assertThat(returned).hasValue(2);
    }

    @Test
    void aConnectionThatBreaksInMidTransferEndsTheCallWithoutWaitingForTheTimeout() throws Exception {
        Ranks ranks = ranks(Duration.ofHours(1));
        relay.silentAfterBytes = LENGTH / 2;
        CompletableFuture<Void> failed =
                CompletableFuture.runAsync(() -> ranks.allFail(ErrorClass.GROUP_BROKEN, "has ended", this::transfer));
        Eventually.until("half of the data", () -> relay.carried.get() >= LENGTH / 2);

        relay.close();

        failed.get();
        assertThat(returned).hasValue(2);
    }

    private Ranks ranks(Duration timeout) {
        Hosts hosts = new Hosts(List.of("h0", "h1"));
        return Ranks.of(network.transports(2, relay).stream()
                .map(transport -> new Member(transport, timeout, () -> hosts))
                .toList());
    }

    private Mono<Void> transfer(Channel channel) {
        return channel.collective("copy", call -> {
            call.onMemoryReturned(returned::incrementAndGet);
            return call.rank() == 0
                    ? call.send(1, 0, source)
                    : call.receive(0, 0, target).then();
        });
    }
}
