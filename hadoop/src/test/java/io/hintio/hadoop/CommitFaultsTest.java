package io.hintio.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.hadoop.SteppedHost.Fault;
import io.hintio.hadoop.internal.commit.Attempt;
import io.hintio.hadoop.internal.commit.Job;
import io.hintio.hadoop.internal.commit.MapReduceCommitter;
import io.hintio.testing.Effort;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs a small job again and again, each time with a fault at the next call to the storage. The seed chooses the tables,
 * how each file is written, and whether the storage has hard links.
 */
@Slow
class CommitFaultsTest extends CommitFixture {
    enum Write {
        APPEND,
        MAP_REDUCE,
        OVERWRITE,
        OVERWRITE_ONE_PARTITION,
        DYNAMIC_OVERWRITE
    }

    private static final List<String> DIRECTORIES = List.of("table/a=1/b=1", "table/a=1/b=2", "table/a=2/b=1", "away");

    /** One attempt, behind either binding. */
    private interface Try {
        Path pathOf(String name) throws IOException;

        void commit() throws IOException;

        void abort() throws IOException;
    }

    private interface Check {
        boolean strikes(Fault fault, int step) throws IOException;
    }

    private Write write;
    private long seed;
    private Random random;
    private Map<String, String> before;
    private List<String> output;
    private Job job;
    private MapReduceCommitter master;
    private final Map<Integer, byte[]> manifests = new TreeMap<>();
    private final List<Try> losers = new ArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aTaskThatFailsOrIsKilledAtAnyStepLeavesNoTrace(Write kind) throws IOException {
        atEveryStep(kind, (fault, step) -> {
            setUpJob();
            worker.failAt(step, fault);
            Try first = begin(0, 0);
            String winner = "first";
            try {
                writeOutput(first, winner);
                first.commit();
            } catch (IOException failed) {
                assertThat(worker.wasStruck()).as("%s", failed).isTrue();
                first.abort();
                winner = "second";
            }
            boolean struck = worker.wasStruck();
            worker.heal();
            if (winner.equals("second")) {
                Try second = begin(0, 1);
                writeOutput(second, winner);
                second.commit();
            }
            assertThat(visible()).isEqualTo(before);
            commitJob();
            assertThat(visible()).isEqualTo(after(winner));
            assertThat(leftovers()).isEmpty();
            return struck;
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDriverThatFailsAtAnyStepCommitsAllOrNothingAndOneThatIsKilledLosesNothing(Write kind) throws IOException {
        atEveryStep(kind, (fault, step) -> {
            driver.failAt(step, fault);
            boolean committing = false;
            boolean committed = false;
            try {
                setUpJob();
                runTasksWithLosers();
                committing = true;
                commitJob();
                committed = true;
            } catch (IOException failed) {
                assertThat(driver.wasStruck()).as("%s", failed).isTrue();
                abortJob();
            }
            boolean struck = driver.wasStruck();
            driver.heal();
            if (committed) {
                assertThat(visible()).isEqualTo(after("winner"));
                assertThat(root.resolve("table/_SUCCESS")).exists();
            } else if (committing && fault == Fault.KILLED) {
                checkAfterAKill();
            } else {
                assertThat(visible()).isEqualTo(before);
                assertThat(root.resolve("table/_SUCCESS")).doesNotExist();
            }
            assertThat(struck || leftovers().isEmpty()).isTrue();
            return struck;
        });
    }

    private void checkAfterAKill() throws IOException {
        Job next = job(driver, "next");
        next.setUp();
        next.abort();
        Map<String, String> now = visible();
        Map<String, String> after = after("winner");
        now.forEach((name, text) -> assertThat(text).isIn(before.get(name), after.get(name)));
        if (write == Write.DYNAMIC_OVERWRITE) {
            for (String partition : DIRECTORIES) {
                assertThat(below(partition, now)).isIn(below(partition, before), below(partition, after));
            }
        } else if (write == Write.APPEND) {
            assertThat(now).containsAllEntriesOf(before);
        } else if (!now.equals(after)) {
            List<String> kept = new ArrayList<>();
            for (String name : names()) {
                if (Files.isRegularFile(root.resolve(name)) && !name.endsWith(".crc")) {
                    kept.add(Files.readString(root.resolve(name), StandardCharsets.ISO_8859_1));
                }
            }
            assertThat(kept).containsAll(before.values());
        }
    }

    private void atEveryStep(Write kind, Check check) throws IOException {
        write = kind;
        for (int round = 0; round < Effort.of(1, 20); round++) {
            for (Fault fault : Fault.values()) {
                seed = Effort.SEED * 1000 + round * 30L + kind.ordinal() * 3L + fault.ordinal();
                int step = 1;
                while (strikes(check, fault, step)) {
                    step++;
                }
                assertThat(step).isGreaterThan(10);
            }
        }
    }

    private boolean strikes(Check check, Fault fault, int step) throws IOException {
        newTable();
        try {
            return check.strikes(fault, step);
        } catch (AssertionError | IOException | RuntimeException failure) {
            throw new AssertionError(
                    "-Dseed=" + Effort.SEED + ", " + fault + " at step " + step + ", leaving " + names(), failure);
        } finally {
            worker.heal();
            driver.heal();
            for (Try loser : losers) {
                loser.abort();
            }
        }
    }

    private void newTable() throws IOException {
        FileUtil.fullyDeleteContents(root.toFile());
        manifests.clear();
        losers.clear();
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        driver.allowLinks(random.nextBoolean());
        List<String> directories = new ArrayList<>(
                switch (write) {
                    case MAP_REDUCE, OVERWRITE -> List.of("table", DIRECTORIES.get(0), DIRECTORIES.get(2));
                    default -> DIRECTORIES;
                });
        before = new TreeMap<>();
        output = new ArrayList<>();
        // One directory gets only old files, one only new ones, and the others both.
        Collections.shuffle(directories, random);
        for (int i = 0; i < directories.size(); i++) {
            if (i != 0) {
                before.put(directories.get(i) + "/part-old", "old " + i);
            }
            if (i != 1) {
                output.add(directories.get(i) + (write == Write.MAP_REDUCE ? "/part-old" : "/part-new"));
            }
        }
        given(before);
    }

    private Map<String, String> after(String winner) {
        Predicate<String> goes = name -> switch (write) {
            case APPEND, MAP_REDUCE -> false;
            case OVERWRITE -> true;
            case OVERWRITE_ONE_PARTITION -> name.startsWith("table/a=1/") || name.startsWith("away/");
            case DYNAMIC_OVERWRITE -> output.contains(name.replace("part-old", "part-new"));
        };
        Map<String, String> after = new TreeMap<>(before);
        after.keySet().removeIf(goes);
        output.forEach(name -> after.put(name, winner + " " + name));
        return after;
    }

    private static Map<String, String> below(String directory, Map<String, String> files) {
        return new TreeMap<>(files).subMap(directory + "/", directory + "0");
    }

    private void setUpJob() throws IOException {
        job = job(driver, "job");
        master = new MapReduceCommitter(table(driver), context("job", 0, 0));
        if (write == Write.MAP_REDUCE) {
            master.setupJob(context("job", 0, 0));
        } else {
            job.setUp();
        }
    }

    /** Beside the winner, one attempt has committed in vain, and one is still writing when the job commits. */
    private void runTasksWithLosers() throws IOException {
        Try speculative = begin(0, 0);
        writeOutput(speculative, "speculative");
        speculative.commit();
        Try running = begin(0, 1);
        losers.add(running);
        FSDataOutputStream open = worker.fs.create(running.pathOf(output.get(0) + "-unfinished"), false);
        open.writeBytes("still running");
        open.hflush();
        Try winner = begin(0, 2);
        writeOutput(winner, "winner");
        winner.commit();
    }

    private void writeOutput(Try attempt, String writer) throws IOException {
        for (String name : output) {
            Path path = attempt.pathOf(name);
            int way = random.nextInt(8);
            try (FSDataOutputStream out = worker.fs.create(path, false)) {
                out.writeBytes(writer + " ");
                if (way < 2) {
                    out.hflush();
                }
                out.writeBytes(name);
            }
            if (way == 2) {
                assertThat(FileSystemFixture.text(worker.fs, path)).isEqualTo(writer + " " + name);
            }
        }
    }

    private Try begin(int task, int number) throws IOException {
        return write == Write.MAP_REDUCE ? ofMapReduce(context("job", task, number)) : ofSpark(task, number);
    }

    private Try ofSpark(int task, int number) throws IOException {
        Attempt attempt = job(worker, "job").begin("attempt-" + number);
        return new Try() {
            @Override
            public Path pathOf(String name) throws IOException {
                return staged(attempt, name);
            }

            @Override
            public void commit() throws IOException {
                manifests.put(task, attempt.commit());
            }

            @Override
            public void abort() {
                attempt.abort();
            }
        };
    }

    private Try ofMapReduce(TaskAttemptContext context) throws IOException {
        MapReduceCommitter committer = new MapReduceCommitter(table(worker), context);
        committer.setupTask(context);
        return new Try() {
            @Override
            public Path pathOf(String name) {
                return new Path(committer.getWorkPath(), name.substring("table/".length()));
            }

            @Override
            public void commit() throws IOException {
                if (committer.needsTaskCommit(context)) {
                    committer.commitTask(context);
                }
            }

            @Override
            public void abort() throws IOException {
                committer.abortTask(context);
            }
        };
    }

    private void commitJob() throws IOException {
        switch (write) {
            case MAP_REDUCE -> master.commitJob(context("job", 0, 0));
            case APPEND -> job.commit(manifests.values(), Job.Style.APPEND, List.of(), conf);
            case OVERWRITE -> job.commit(manifests.values(), Job.Style.APPEND, List.of(path("table")), conf);
            case OVERWRITE_ONE_PARTITION ->
                job.commit(manifests.values(), Job.Style.APPEND, List.of(path("table/a=1"), path("away")), conf);
            case DYNAMIC_OVERWRITE -> job.commit(manifests.values(), Job.Style.REPLACE_PARTITIONS, List.of(), conf);
        }
    }

    private void abortJob() {
        if (write == Write.MAP_REDUCE) {
            master.abortJob(context("job", 0, 0), JobStatus.State.FAILED);
        } else {
            job.abort();
        }
    }
}
