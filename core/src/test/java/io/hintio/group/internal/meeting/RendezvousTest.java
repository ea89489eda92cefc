package io.hintio.group.internal.meeting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each rank is a thread, and passes a word in place of its card. */
class RendezvousTest {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofSeconds(2);

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path directory;

    private record Rank(Rendezvous rendezvous, Future<List<String>> result) {
        List<String> cards() throws Exception {
            return result.get(1, TimeUnit.MINUTES);
        }

        void assertFails(ErrorClass errorClass, String... words) {
            assertThatThrownBy(this::cards)
                    .isInstanceOf(ExecutionException.class)
                    .cause()
                    .isInstanceOfSatisfying(
                            HintIOException.class,
                            error -> assertThat(error.errorClass())
                                    .as("%s", error)
                                    .isEqualTo(errorClass))
                    .hasMessageContainingAll(words);
        }
    }

    @AfterEach
    void stop() throws InterruptedException {
        threads.shutdownNow();
        assertThat(threads.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    }

    @Test
    void whatAKilledJobLeftIsIgnoredAndRemovedAndOtherFilesStay() throws Exception {
        Visitor deadLeader = Visitor.create("", 0, 2, "gone");
        for (Visitor dead : List.of(deadLeader, Visitor.create("", 1, 2, "gone"))) {
            leave(new Entry(dead, Entry.CARD), "old" + dead.rank() + "\n");
            leave(Entry.heartbeat(dead, 4), "");
        }
        leave(Entry.heartbeat(Visitor.create("", 4, 5, "gone"), 0), "");
        leave(new Entry(deadLeader, Entry.ROSTER), "old0\nold1\n");
        leave(new Entry(deadLeader, Entry.DRAFT), "old0\nol");
        Path recent = leave(Entry.heartbeat(Visitor.create("another job", 0, 2, "gone"), 1), "");
        Path ancient = leave(Entry.heartbeat(Visitor.create("a third job", 0, 2, "gone"), 1), "");
        Files.setLastModifiedTime(ancient, FileTime.fromMillis(0));
        Path users = Files.writeString(directory.resolve("hintio-notes.1"), "mine");

        List<Rank> ranks = List.of(start(0, 2, "new0"), start(1, 2, "new1"));

        assertMeet(ranks, "new0", "new1");
        ranks.forEach(rank -> rank.rendezvous.tidyUp());
        assertThat(files()).containsExactlyInAnyOrder(recent, users);
    }

    @Test
    void theDirectoryIsMadeAndItsFilesArePrivate() throws Exception {
        directory = directory.resolve("new/er");

        assertMeet(List.of(start(0, 2, "a"), start(1, 2, "b")), "a", "b");

        assertThat(permissions(directory)).isEqualTo("rwx------");
        assertThat(files())
                .singleElement()
                .satisfies(roster -> assertThat(permissions(roster)).isEqualTo("rw-------"));
    }

    @Test
    void aDirectoryThatIsReplacedDuringTheWaitIsUsedAnew() throws Exception {
        Path moved = directory.resolve("moved");
        Path target = Files.createDirectory(directory.resolve("target"));
        directory = Files.createSymbolicLink(directory.resolve("link"), target);
        Rank early = start(1, 2, "b");
        while (files().isEmpty()) {
            Thread.sleep(1);
        }
        Files.move(directory, moved);

        assertMeet(List.of(start(0, 2, "a"), early), "a", "b");
    }

    @Test
    void aCardThatIsDeletedDuringTheWaitIsWrittenAgain() throws Exception {
        Rank early = start(1, 2, "b");
        while (files().size() < 2) {
            Thread.sleep(1);
        }
        Files.delete(files().stream()
                .filter(file -> file.toString().endsWith(".card"))
                .findAny()
                .orElseThrow());

        assertMeet(List.of(start(0, 2, "a"), early), "a", "b");
    }

    /** The directory has to vanish between two file calls of the rank, so this takes many tries. */
    @Test
    void aDirectoryThatVanishesWhileARankWritesItsFilesIsMadeAnew() throws Exception {
        Path parent = directory;
        for (int round = 0; round < 200; round++) {
            directory = parent.resolve("meeting" + round);
            Rank rank = start(1, 2, "b");
            while (!Files.exists(directory) && !rank.result.isDone()) {
                Thread.onSpinWait();
            }
            Files.move(directory, parent.resolve("moved" + round));
            while (!rank.result.isDone() && !(Files.exists(directory) && files().size() == 2)) {
                Thread.sleep(1);
            }

            assertThat(rank.result).as("the rank of round %d", round).isNotDone();
            rank.result.cancel(true);
        }
    }

    @Test
    void jobsThatTheirLauncherNamesMeetSideBySide() throws Exception {
        List<Rank> first = List.of(start("7.0", 0, 2, "a0", NEVER), start("7.0", 1, 2, "a1", NEVER));
        List<Rank> second = List.of(
                start("7.1", 0, 3, "b0", NEVER), start("7.1", 1, 3, "b1", NEVER), start("7.1", 2, 3, "b2", NEVER));

        assertMeet(first, "a0", "a1");
        assertMeet(second, "b0", "b1", "b2");
    }

    @Test
    void aMissingRankThatCameUnderAnotherJobsNameIsPointedOut() throws IOException {
        leave(Entry.heartbeat(Visitor.create("b", 1, 2, "elsewhere"), 1), "");

        start("a", 0, 2, "a0", Duration.ofMillis(10))
                .assertFails(
                        ErrorClass.GROUP_BROKEN, "on elsewhere came as rank 1 of another job", "the same HINTIO_JOB");
    }

    @Test
    void missingRanksAreNamedEvenIfRankZeroIsOne() throws IOException {
        leave(Entry.heartbeat(Visitor.create("", 0, 4, "gone"), 4), "");
        List<Rank> ranks = List.of(start("", 1, 4, "b", SOON), start("", 3, 4, "d", SOON));

        ranks.forEach(rank -> rank.assertFails(
                ErrorClass.GROUP_BROKEN,
                "rendezvous in " + directory + ": ranks 0, 2 of 4 have not arrived for 2s (HINTIO_GROUP_TIMEOUT)"));
        assertThat(files()).hasSize(1);
    }

    @Test
    void aProcessThatComesAfterItsRankHasMetIsToldThatItMayBeOneTooMany() throws Exception {
        assertMeet(List.of(start(0, 2, "a"), start(1, 2, "b")), "a", "b");

        start("", 1, 2, "late", Duration.ofMillis(10))
                .assertFails(ErrorClass.GROUP_BROKEN, "rank 0 of 2 has not arrived", "two processes have rank 1");
    }

    @Test
    void twoProcessesWithOneRankFailAllWithoutWaitingForTheRest() throws IOException {
        List<Rank> ranks = List.of(start(0, 3, "a"), start(1, 3, "b"), start(1, 3, "c"));

        ranks.forEach(rank ->
                rank.assertFails(ErrorClass.CONFIGURATION, "two processes have rank 1", " on host", "HINTIO_JOB"));
        assertThat(files()).isEmpty();
    }

    @Test
    void sizesThatDifferFailAll() {
        List<Rank> ranks = List.of(start(0, 2, "a"), start(1, 3, "b"));

        ranks.forEach(rank -> rank.assertFails(ErrorClass.CONFIGURATION, "sizes differ", "rank 0 of 2", "rank 1 of 3"));
    }

    @Test
    void aFileInPlaceOfTheDirectoryIsNamed() throws IOException {
        directory = Files.writeString(directory.resolve("file"), "kept");

        start(0, 2, "a").assertFails(ErrorClass.CONFIGURATION, "HINTIO_RENDEZVOUS=" + directory, "Not a directory");
        assertThat(directory).hasContent("kept");
    }

    @Test
    void anInterruptEndsTheWaitAndRemovesTheCard() throws Exception {
        Rank rank = start(0, 2, "a");
        while (files().isEmpty()) {
            Thread.sleep(1);
        }

        stop();

        rank.assertFails(ErrorClass.GROUP_BROKEN, "rank 0 was interrupted");
        assertThat(files()).isEmpty();
    }

    @Test
    void anInterruptDuringAWriteIsNotBlamedOnTheDirectory() throws Exception {
        Rendezvous rendezvous = new Rendezvous(directory.toString(), Visitor.create("", 0, 2, "host"), NEVER);
        Rank rank = new Rank(rendezvous, threads.submit(() -> {
            Thread.currentThread().interrupt();
            return rendezvous.allGather("a");
        }));

        rank.assertFails(ErrorClass.GROUP_BROKEN, "rank 0 was interrupted");
        assertThat(files()).isEmpty();
    }

    private Rank start(int rank, int size, String card) {
        return start("", rank, size, card, NEVER);
    }

    private Rank start(String job, int rank, int size, String card, Duration timeout) {
        Rendezvous rendezvous = new Rendezvous(directory.toString(), Visitor.create(job, rank, size, "host"), timeout);
        return new Rank(rendezvous, threads.submit(() -> rendezvous.allGather(card)));
    }

    private static void assertMeet(List<Rank> ranks, String... cards) throws Exception {
        for (Rank rank : ranks) {
            assertThat(rank.cards()).containsExactly(cards);
        }
    }

    private Path leave(Entry entry, String content) throws IOException {
        return Files.writeString(directory.resolve(entry.name()), content);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
