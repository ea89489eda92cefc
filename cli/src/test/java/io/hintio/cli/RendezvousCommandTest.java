package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Effort;
import io.hintio.testing.Eventually;
import io.hintio.testing.Machine;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plain processes of the command meet in a directory. The timeout is an hour, so nothing here ends because of it. */
@Slow
class RendezvousCommandTest {
    private final List<Child.Running> started = new ArrayList<>();

    @TempDir
    Path directory;

    Path meeting;
    Path file;

    @BeforeEach
    void name() {
        meeting = directory.resolve("meeting");
        file = directory.resolve("f");
    }

    @AfterEach
    void stop() {
        started.forEach(Child.Running::close);
    }

    @Test
    void jobsOfAnySizeFollowAKilledOneThroughOneDirectoryAndRomioReadsTheirFiles() throws IOException {
        Machine.requireProgram("mpicc.mpich");
        String romio = directory.resolve("interleaved").toString();
        Child.of("mpicc.mpich", "-O2", "-o", romio, "../bench/src/main/c/interleaved.c")
                .run()
                .succeeded();
        Files.createDirectory(meeting);
        Child.Running killed = start(0, 2, 0);
        Eventually.until("its card", () -> meeting.toFile().list().length > 0);
        killed.kill();

        for (int size : Effort.LONG ? List.of(3, 5, 64) : List.of(3, 5)) {
            List<Child.Result> results =
                    startJob(size, 0).stream().map(Child.Running::await).toList();

            results.forEach(Child.Result::succeeded);
            assertThat(results.get(0).out()).contains(", " + size + " ranks, 72-byte blocks");
            assertThat(meeting).isEmptyDirectory();
            // Each word holds its own offset, so one reader can check the whole file as a single block.
            List<String> read = new ArrayList<>(Machine.requireMpich(1));
            read.addAll(List.of(romio, file.toString(), "read", "collective", Long.toString(Files.size(file)), "4"));
            assertThat(file).hasSize((4 << 20) / 72 / size * size * 72);
            Child.of(read).run().succeeded();
        }
    }

    @Test
    void whenOneProcessIsKilledTheOthersNameItAndExit() {
        List<Child.Running> ranks = startJob(3, Integer.MAX_VALUE);
        Eventually.until("the job's first write", () -> file.toFile().length() > 0);

        ranks.get(1).kill();

        for (Child.Running survivor : List.of(ranks.get(0), ranks.get(2))) {
            Child.Result result = survivor.await();
            assertThat(result.exitCode()).isOne();
            assertThat(result.err())
                    .doesNotContain("Exception")
                    .containsPattern("(?m)^hintio: .*rank 1 on \\S+ (has ended|cannot be reached)");
        }
    }

    /** The first two to come would make a whole group, which would fail because their files' names differ. */
    @ParameterizedTest
    @ValueSource(strings = {"HINTIO_JOB", "PBS_JOBID"})
    void twoJobsThatMeetAtOnceEachFormTheirOwnGroup(String variable) throws IOException {
        Files.createDirectory(meeting);
        startInJob(variable, "a", 0);
        startInJob(variable, "b", 1);
        Eventually.until("both to have waited for longer than a meeting takes", () -> heartbeatsPast(20) == 2);

        startInJob(variable, "a", 1);
        startInJob(variable, "b", 0);

        started.forEach(rank -> rank.await().succeeded());
        assertThat(directory.resolve("a")).isNotEmptyFile().hasSameBinaryContentAs(directory.resolve("b"));
    }

    private void startInJob(String variable, String job, int rank) {
        file = directory.resolve(job);
        started.add(rankOf(rank, 2, 0).env(variable, job).start());
    }

    private long heartbeatsPast(int count) {
        return Arrays.stream(meeting.toFile().list())
                .map(name -> name.substring(name.lastIndexOf('.') + 1))
                .filter(suffix -> suffix.matches("\\d+") && Long.parseLong(suffix) > count)
                .count();
    }

    @Test
    void aLauncherGivesThePlacesAndNoMpiLibraryIsLoaded() {
        String out = command(Machine.requireOpenMpi(2), 0)
                .env("HINTIO_MPI_LIBRARY", "/nowhere/libmpi.so")
                .run()
                .succeeded()
                .out();

        assertThat(out).containsOnlyOnce(", 2 ranks, ");
    }

    private List<Child.Running> startJob(int size, int warmUps) {
        return IntStream.range(0, size)
                .mapToObj(rank -> start(rank, size, warmUps))
                .toList();
    }

    private Child.Running start(int rank, int size, int warmUps) {
        Child.Running running = rankOf(rank, size, warmUps).start();
        started.add(running);
        return running;
    }

    private Child rankOf(int rank, int size, int warmUps) {
        return command(List.of(), warmUps)
                .env("HINTIO_RANK", Integer.toString(rank))
                .env("HINTIO_RANKS", Integer.toString(size));
    }

    private Child command(List<String> launcher, int warmUps) {
        return ChildJvm.of(Main.class)
                .launcher(launcher)
                .options("-XX:+UseSerialGC", "-Xmx256m")
                .args("bench", "interleaved", file, "write", "collective", 72, 4, "--warm-ups", warmUps)
                .env("HINTIO_RENDEZVOUS", meeting.toString())
                .env("HINTIO_GROUP_ADDRESS", "127.0.0.1")
                .env("HINTIO_GROUP_TIMEOUT", "1h")
                .deadline(Duration.ofMinutes(4));
    }
}
