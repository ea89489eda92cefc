package io.hintio.hadoop;

import static io.hintio.hadoop.FileSystemFixture.text;
import static io.hintio.hadoop.FileSystemFixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.hadoop.SteppedHost.Fault;
import io.hintio.hadoop.internal.commit.Attempt;
import io.hintio.hadoop.internal.commit.Job;
import io.hintio.hadoop.internal.commit.MapReduceCommitter;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Tmpfs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommitterTest extends CommitFixture {
    /** The factory uses the JVM's own instance, whose thread stays. JUnit reads this field before the leak check begins. */
    @RegisterExtension
    static final Extension SHARED_INSTANCE = startTheSharedInstance();

    private static Extension startTheSharedInstance() {
        SharedIO.get().blocking().stat("/");
        return new Extension() {};
    }

    private Job job;

    private Attempt begin() throws IOException {
        job = job(driver, "job");
        job.setUp();
        return job(worker, "job").begin("attempt");
    }

    private void append(Attempt attempt) throws IOException {
        job.commit(List.of(attempt.commit()), Job.Style.APPEND, List.of(), conf);
    }

    @Test
    void aTaskWritesAFileAndLearnsItsLengthWithNoCallToTheStorage() throws IOException {
        Attempt attempt = begin();
        Path path = staged(attempt, "table/p=1/part");
        worker.heal();

        try (FSDataOutputStream out = worker.fs.create(path, false)) {
            out.writeBytes("text");
            out.flush();
            assertThat(worker.fs.getFileStatus(path).getLen()).isEqualTo(4);
            assertThat(worker.fs.exists(path)).isTrue();
            assertThat(worker.steps()).isEmpty();
        }
        append(attempt);

        assertThat(names())
                .containsExactly(
                        "table",
                        "table/._SUCCESS.crc",
                        "table/_SUCCESS",
                        "table/p=1",
                        "table/p=1/.part.crc",
                        "table/p=1/part");
        assertThat(visible()).isEqualTo(Map.of("table/p=1/part", "text"));
    }

    @Test
    void noNameThatAPatternCouldReachInTheJobsDirectoryIsVisible() throws IOException {
        MapReduceCommitter committer = new MapReduceCommitter(table(worker), context("job", 0, 0));
        committer.setupJob(context("job", 0, 0));
        committer.setupTask(context("job", 0, 0));
        write(worker.fs, new Path(committer.getWorkPath(), "p=1/part"), "text");
        committer.commitTask(context("job", 0, 0));

        assertThat(leftovers()).hasSizeGreaterThan(3).allMatch(name -> name.matches(".*/[._][^/=]*"));
    }

    @ParameterizedTest
    @CsvSource({"table, alias/a=1/b=1", "table/a=1, alias/b=1", "table/a=1/b=1/.., alias/b=1", "., alias/table/a=1/b=1"
    })
    void aPartitionThatLiesInTheTableByWayOfALinkIsOverwrittenWithIt(String target, String location)
            throws IOException {
        given(Map.of("table/a=1/b=1/old", "old"));
        Files.createSymbolicLink(root.resolve("alias"), java.nio.file.Path.of(target));
        Attempt attempt = begin();
        write(worker.fs, staged(attempt, location + "/new"), "one");
        write(worker.fs, staged(attempt, "table/a=1/b=2/new"), "two");

        job.commit(List.of(attempt.commit()), Job.Style.APPEND, List.of(path("table"), path(location)), conf);

        assertThat(visible()).isEqualTo(Map.of("table/a=1/b=1/new", "one", "table/a=1/b=2/new", "two"));
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aPartitionThatIsALinkIsReplacedAndItsTargetSpared() throws IOException {
        given(Map.of("shared/old", "old"));
        Files.createSymbolicLink(root.resolve("alias"), root.resolve("shared"));
        Attempt attempt = begin();
        write(worker.fs, staged(attempt, "alias/new"), "new");

        job.commit(List.of(attempt.commit()), Job.Style.REPLACE_PARTITIONS, List.of(), conf);

        assertThat(visible()).isEqualTo(Map.of("shared/old", "old", "alias/new", "new"));
    }

    @Test
    void anAttemptCanReadListRenameAndDeleteItsOwnFiles() throws IOException {
        Attempt attempt = begin();
        for (String name : List.of("read", "renamed", "deleted")) {
            write(worker.fs, staged(attempt, "table/p=1/" + name), name);
        }
        Path read = staged(attempt, "table/p=1/read");
        FSDataOutputStream open = worker.fs.create(staged(attempt, "table/p=2/open"));
        open.writeBytes("before ");
        FileStatus early = worker.fs.getFileStatus(read);

        assertThat(FileSystemFixture.names(worker.fs.listStatus(read.getParent())))
                .containsExactlyInAnyOrder("read", "renamed", "deleted");
        assertThat(text(worker.fs, read)).isEqualTo("read");
        assertThat(early.getOwner()).isEqualTo(worker.fs.getFileStatus(read).getOwner());
        assertThat(worker.fs.rename(staged(attempt, "table/p=1/renamed"), staged(attempt, "table/p=3/new")))
                .isTrue();
        assertThat(worker.fs.delete(staged(attempt, "table/p=1/deleted"), false))
                .isTrue();
        assertThat(worker.fs.mkdirs(staged(attempt, "table/p=4/empty"))).isTrue();
        open.writeBytes("after");
        open.close();
        append(attempt);

        assertThat(visible())
                .isEqualTo(
                        Map.of("table/p=1/read", "read", "table/p=2/open", "before after", "table/p=3/new", "renamed"));
        assertThat(names()).contains("table/p=4/empty", "table/p=2/.open.crc");
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aNameThatTheAttemptHasUsedIsRefusedOrOverwrittenAsAsked() throws IOException {
        Attempt attempt = begin();
        Path path = staged(attempt, "table/part");
        write(worker.fs, path, "first");

        assertThatThrownBy(() -> worker.fs.create(path, false)).isInstanceOf(FileAlreadyExistsException.class);
        write(worker.fs, path, "second");
        append(attempt);

        assertThat(visible()).isEqualTo(Map.of("table/part", "second"));
    }

    @Test
    void filesThatAnotherWriterMadeOrThatWereLeftOpenAreCommittedToo() throws IOException {
        Attempt attempt = begin();
        try (FileSystem stock = FileSystemFixture.stock()) {
            write(stock, staged(attempt, "table/p=1/stock"), "by stock");
        }
        worker.fs.create(staged(attempt, "table/p=1/" + "long".repeat(60))).writeBytes("left open");

        append(attempt);

        assertThat(visible())
                .isEqualTo(Map.of("table/p=1/stock", "by stock", "table/p=1/" + "long".repeat(60), "left open"));
    }

    @Test
    void aFailureThatTheTaskIgnoresStillFailsItsCommit() throws IOException {
        Attempt attempt = begin();
        FSDataOutputStream out = worker.fs.create(staged(attempt, "table/part"));
        worker.failAt(1, Fault.KILLED);
        assertThatThrownBy(out::hflush).isInstanceOf(IOException.class);
        worker.heal();

        assertThatThrownBy(attempt::commit).isInstanceOf(IOException.class).hasMessageContaining("Input/output error");
        attempt.abort();
        job.abort();
        assertThat(names()).isEmpty();
    }

    @Test
    void filesOfAnySizeStayWithinTheMemoryBudget() throws IOException {
        worker.close();
        worker = new SteppedHost(conf, "HINTIO_POOL_SIZE", "4M");
        Attempt attempt = begin();
        byte[] bytes = Fixtures.randomBytes(5 << 20, 1);
        List<Integer> sizes = new ArrayList<>(Collections.nCopies(30, 300_000));
        sizes.addAll(List.of(0, 1, bytes.length));
        List<FSDataOutputStream> streams = new ArrayList<>();
        for (int size : sizes) {
            FSDataOutputStream out = worker.fs.create(staged(attempt, "table/" + streams.size()));
            streams.add(out);
            for (int at = 0; at < size; at += 50_000) {
                out.write(bytes, at, Math.min(50_000, size - at));
            }
        }
        assertThat(worker.io.stats().lentBufferBytes()).isBetween(1L << 20, 9L << 19);
        for (FSDataOutputStream out : streams) {
            out.close();
        }
        append(attempt);

        assertThat(worker.io.stats().lentBufferBytes()).isZero();
        for (int i = 0; i < sizes.size(); i++) {
            try (FSDataInputStream in = FileSystemFixture.stock().open(path("table/" + i))) {
                assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOf(bytes, sizes.get(i)));
            }
        }
    }

    @Test
    void anAppendsCommitListsNothingAndItsCallsGrowWithTheFiles() throws IOException {
        List<Integer> calls = new ArrayList<>();
        for (int files : List.of(30, 300)) {
            Attempt attempt = begin();
            for (int i = 0; i < files; i++) {
                write(worker.fs, staged(attempt, "table/p=" + i % (files / 10) + "/" + files + "-" + i), "text");
            }
            driver.heal();
            append(attempt);
            assertThat(driver.steps()).isNotEmpty().doesNotContain("list");
            calls.add(driver.steps().size());
        }
        assertThat(calls.get(1)).isLessThanOrEqualTo(10 * calls.get(0));
    }

    @Test
    void twoJobsAppendToTheSameNewPartitionsAtOnce() throws Exception {
        CyclicBarrier together = new CyclicBarrier(2);
        List<FutureTask<Void>> jobs = new ArrayList<>();
        for (SteppedHost host : List.of(driver, worker)) {
            String id = "job" + jobs.size();
            jobs.add(new FutureTask<>(() -> {
                Job own = job(host, id);
                together.await();
                own.setUp();
                Attempt attempt = own.begin("attempt");
                for (int i = 0; i < 50; i++) {
                    write(host.fs, staged(attempt, "table/a=" + i % 5 + "/b=" + i + "/" + id), id);
                }
                List<byte[]> manifests = List.of(attempt.commit());
                together.await();
                own.commit(manifests, Job.Style.APPEND, List.of(), conf);
                return null;
            }));
        }
        jobs.forEach(work -> new Thread(work).start());
        for (FutureTask<Void> work : jobs) {
            work.get();
        }

        assertThat(visible()).hasSize(100);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aSecondJobWithTheSameIdIsRefusedAndLeavesTheFirstAlone() throws IOException {
        Attempt attempt = begin();
        write(worker.fs, staged(attempt, "table/part"), "text");
        List<byte[]> manifests = List.of(attempt.commit());

        Job twin = job(driver, "job");
        assertThatThrownBy(twin::setUp).hasMessageContaining("another job with the same ID");
        twin.abort();
        job.commit(manifests, Job.Style.APPEND, List.of(), conf);

        assertThat(visible()).isEqualTo(Map.of("table/part", "text"));
    }

    @Test
    void aJobMayTakeTheIdOfOneThatHasEnded() throws IOException {
        for (String name : List.of("first", "second")) {
            Attempt attempt = begin();
            write(worker.fs, staged(attempt, "table/" + name), name);
            append(attempt);
        }

        assertThat(visible()).isEqualTo(Map.of("table/first", "first", "table/second", "second"));
    }

    @Test
    void aTaskThatDoesNotSeeTheDriversDirectorySaysSoAndMakesNothing() throws IOException {
        Attempt attempt = job(worker, "job").begin("attempt");

        assertThatThrownBy(() -> {
                    write(worker.fs, staged(attempt, "table/part"), "text");
                    attempt.commit();
                })
                .hasMessageContaining("does not share the directory");
        attempt.abort();
        assertThat(names()).isEmpty();
    }

    @Test
    void aPartitionOnAnotherMountIsReplacedToo(@TempDir java.nio.file.Path scratch) throws IOException {
        try (Tmpfs other = Tmpfs.mount(scratch, 1 << 20)) {
            java.nio.file.Path partition = Files.createDirectory(other.path().resolve("partition"));
            Files.writeString(partition.resolve("old"), "old");
            Attempt attempt = begin();
            write(worker.fs, new Path(attempt.pathElsewhere(new Path(partition.toUri()), "new")), "new");

            job.commit(List.of(attempt.commit()), Job.Style.REPLACE_PARTITIONS, List.of(), conf);

            assertThat(other.path().toFile().list()).containsExactly("partition");
            assertThat(partition.toFile().list()).containsExactlyInAnyOrder("new", ".new.crc");
            assertThat(partition.resolve("new")).hasContent("new");
            assertThat(leftovers()).isEmpty();
        }
    }

    @Test
    void aPartitionThatHoldsItsOwnTableIsNotReplaced() throws IOException {
        given(Map.of("table/p=1/old", "old"));
        Attempt attempt = begin();
        write(worker.fs, new Path(attempt.pathElsewhere(new Path(root.toUri()), "new")), "new");
        List<byte[]> manifests = List.of(attempt.commit());

        assertThatThrownBy(() -> job.commit(manifests, Job.Style.REPLACE_PARTITIONS, List.of(), conf))
                .hasMessageContaining("holds its own table");
        assertThat(visible()).isEqualTo(Map.of("table/p=1/old", "old"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"io.hintio.hadoop.HintFileSystem", "org.apache.hadoop.fs.LocalFileSystem"})
    void anOutputFormatGetsItFromTheFactoryAndReplacesAFileAndItsChecksum(String fileSystem) throws Exception {
        given(Map.of("table/part-m-00000", "an older and longer file"));
        useTheFactory(fileSystem);
        TaskAttemptContext context = context("job", 0, 0);
        TextOutputFormat<Text, Text> format = new TextOutputFormat<>();
        OutputCommitter committer = format.getOutputCommitter(context);
        committer.setupJob(context);
        committer.setupTask(context);
        RecordWriter<Text, Text> writer = format.getRecordWriter(context);
        writer.write(new Text("key"), new Text("value"));
        writer.close(context);
        assertThat(committer.needsTaskCommit(context)).isTrue();
        committer.commitTask(context);
        new TextOutputFormat<>().getOutputCommitter(context).commitJob(context);

        assertThat(committer.toString()).startsWith("hintio's committer");
        assertThat(visible()).isEqualTo(Map.of("table/part-m-00000", "key\tvalue\n"));
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aRetryWithNoOutputTakesThePlaceOfAnAttemptThatFailedAfterItsCommit() throws IOException {
        useTheFactory("org.apache.hadoop.fs.LocalFileSystem");
        TaskAttemptContext first = context("job", 0, 0);
        PathOutputCommitter committer = PathOutputCommitterFactory.createCommitter(path("table"), first);
        committer.setupJob(first);
        write(worker.fs, new Path(committer.getWorkPath(), "part"), "without setupTask");
        committer.commitTask(first);

        TaskAttemptContext retry = context("job", 0, 1);
        TaskAttemptContext other = context("job", 1, 0);
        committer.setupTask(retry);
        committer.setupTask(other);
        assertThat(committer.needsTaskCommit(other)).isFalse();
        assertThat(committer.needsTaskCommit(retry)).isTrue();
        committer.commitTask(retry);
        committer.commitJob(first);

        assertThat(visible()).isEmpty();
        assertThat(leftovers()).isEmpty();
    }

    private void useTheFactory(String fileSystem) {
        conf.set("fs.file.impl", fileSystem);
        conf.setBoolean("fs.file.impl.disable.cache", true);
        conf.set("mapreduce.outputcommitter.factory.scheme.file", HintCommitterFactory.class.getName());
        conf.set(FileOutputFormat.OUTDIR, path("table").toString());
    }
}
