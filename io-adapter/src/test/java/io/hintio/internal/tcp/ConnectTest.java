package io.hintio.internal.tcp;

import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.group.internal.Member;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.TcpGroups;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

/** The two ways to meet, through the public API. The leak check sees to it that a failed meeting leaves no thread. */
class ConnectTest {
    private static final Settings LOOPBACK = TcpGroups.onLoopback(Fixtures.settings());

    @RegisterExtension
    final TcpGroups groups = new TcpGroups();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"64, 50", "3, 40000"})
    void ranksMeetInADirectoryAndWriteAndReadInASmallBudget(int size, int blocksEach) throws IOException {
        int block = 72;
        Path meeting = directory.resolve("meeting");
        Path file = directory.resolve("f");
        byte[] whole = Fixtures.randomBytes(size * block * blocksEach, 1);
        List<Group> ranks = groups.join(
                size,
                rank -> Group.world(LOOPBACK.with("HINTIO_RENDEZVOUS", meeting.toString())
                        .with("HINTIO_RANK", "" + rank)
                        .with("HINTIO_RANKS", "" + size)
                        .with("HINTIO_HOSTNAME", "h" + rank / 8)));
        assertThat(meeting).isEmptyDirectory();
        assertThat(ranks).allSatisfy(rank -> assertThat(rank.rankOnNode()).isEqualTo(rank.rank() % 8));

        Info twoPhase = Info.of("romio_cb_write", "enable", "romio_cb_read", "enable");
        try (HintIO io = HintIO.builder()
                .settings(Fixtures.settings("HINTIO_POOL_SIZE", "2M"))
                .build()) {
            onAll(ranks, rank -> {
                View view = View.strided((long) rank.rank() * block, block, (long) size * block);
                ByteBuffer mine = ByteBuffer.allocate(whole.length / size);
                for (int at = rank.rank() * block; at < whole.length; at += size * block) {
                    mine.put(whole, at, block);
                }
                ByteBuffer back = ByteBuffer.allocateDirect(mine.capacity());
                return io.withFile(
                                rank,
                                file.toString(),
                                WRITE.and(REPLACE),
                                twoPhase,
                                out -> out.writeAll(view, mine.flip()))
                        .then(io.withFile(rank, file.toString(), READ, twoPhase, in -> in.readAll(view, back)))
                        .doOnNext(count ->
                                assertThat(back.clear().mismatch(mine.clear())).isEqualTo(-1));
            });
        }
        onAll(ranks, Group::closeAsync);

        assertThat(Files.readAllBytes(file)).isEqualTo(whole);
    }

    @Test
    void twoJobsShareAJvmAndOneOutlivesTheOther() {
        List<Group> first = groups.connect(List.of("a", "b"), LOOPBACK);
        List<Group> second = groups.connect(List.of("c", "d", "c"), LOOPBACK);

        onAll(first, Group::closeAsync);
        onAll(second, Group::barrier);

        assertThat(second.get(1).hosts()).containsExactly("c", "d", "c");
        assertThatThrownBy(() -> first.get(0).barrier().block()).hasMessage("the group is closed");
    }

    @Test
    void aRankThatHasClosedABrokenGroupIsKnownToWriteNothingMore() {
        List<Group> ranks = groups.connect(List.of("a", "b"), LOOPBACK);
        Member survivor = Member.of(ranks.get(1));
        Member.of(ranks.get(0)).giveUp("gave up");
        ranks.get(0).close();
        Eventually.until("the news of the break", () -> survivor.brokenBy() != null);

        assertThat(survivor.channel(Runnable::run).standstillOf(List.of(0)).block(Eventually.PATIENCE))
                .isEmpty();
    }

    @Test
    void aRankAloneNeedsNoDirectory() {
        Settings alone = LOOPBACK.with("HINTIO_RENDEZVOUS", directory + "/unused")
                .with("HINTIO_RANK", "0")
                .with("HINTIO_RANKS", "1");

        try (Group met = Group.world(alone);
                Group connected = Group.connect(0, 1, List::of, LOOPBACK)) {
            onAll(List.of(met, connected), Group::barrier);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void whatTheEngineThrowsIsPassedOn() {
        RuntimeException lost = new IllegalStateException("the stage was cancelled");

        assertThatThrownBy(() -> Group.connect(
                        0,
                        2,
                        own -> {
                            throw lost;
                        },
                        LOOPBACK))
                .isSameAs(lost);
    }

    @Test
    void tasksThatAllTakeRankZeroAreTold() {
        Function<String, List<String>> allGather = TcpGroups.allGather(2);

        assertThat(groups.start(2, rank -> Group.connect(0, 2, allGather, LOOPBACK)))
                .allSatisfy(rank ->
                        assertThatThrownBy(() -> TcpGroups.await(rank)).cause().hasMessage("two tasks have rank 0"));
    }

    @Test
    void aTaskThatFailsJustAfterTheMeetingIsNamedWithoutWaitingForTheTimeout() {
        Function<String, List<String>> allGather = TcpGroups.allGather(4);
        Function<String, List<String>> failing = allGather.andThen(all -> List.of());
        Settings patient = LOOPBACK.with("HINTIO_GROUP_TIMEOUT", "1h");

        List<CompletableFuture<Group>> ranks =
                groups.start(4, rank -> Group.connect(rank, 4, rank == 3 ? failing : allGather, patient));

        assertThat(ranks.subList(0, 3))
                .allSatisfy(rank -> assertThatThrownBy(() -> TcpGroups.await(rank))
                        .isInstanceOf(CompletionException.class)
                        .cause()
                        .hasMessageStartingWith("rank 3 cannot be reached at 127.0.0.1 port "));
    }

    @Test
    void anInterruptedTaskBreaksTheGroupThatItWasJoining() {
        Function<String, List<String>> allGather = TcpGroups.allGather(2);
        CompletableFuture<Void> gaveUp = new CompletableFuture<>();

        List<CompletableFuture<Group>> ranks = groups.start(
                2,
                rank -> Group.connect(
                        rank,
                        2,
                        allGather.andThen(all -> {
                            if (rank == 0) {
                                Thread.currentThread().interrupt();
                            } else {
                                TcpGroups.await(gaveUp);
                            }
                            return all;
                        }),
                        LOOPBACK));

        assertThatThrownBy(() -> TcpGroups.await(ranks.get(0))).hasRootCauseInstanceOf(InterruptedException.class);
        gaveUp.complete(null);
        assertThatThrownBy(() -> TcpGroups.await(ranks.get(1)).barrier().block())
                .hasMessageContaining("rank 0");
    }

    private static void onAll(List<Group> ranks, Function<Group, Mono<?>> work) {
        Mono.whenDelayError(ranks.stream().map(work).toList()).block(Eventually.PATIENCE);
    }
}
