package io.hintio.hadoop.internal.commit;

import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.jspecify.annotations.Nullable;

/**
 * The binding for MapReduce, in which a task has no way to the driver but the storage. So a task commits by renaming its
 * manifest to a name that all its attempts share.
 *
 * <p>It extends Hadoop's committer because Spark and many output formats look for that class. With any other, Spark's own
 * protocol would write straight into the table.
 */
public final class MapReduceCommitter extends FileOutputCommitter {
    private static final String MANIFEST = "_task-";

    private final Table table;
    private final Store store;
    private final String id;
    private final int run;
    private final Job job;
    private final Path work;
    private final Set<TaskAttemptID> ended = ConcurrentHashMap.newKeySet();

    // Hadoop's committer lets a task do without setupTask. Such a task has written an ordinary directory.
    private volatile boolean gaveWorkPath;
    private volatile boolean announced;

    /** Makes no call to the storage. */
    public MapReduceCommitter(Table table, TaskAttemptContext context) throws IOException {
        super(table.path(), context);
        Configuration conf = context.getConfiguration();
        this.table = table;
        this.store = table.store();
        // Spark gives its driver and its tasks different job IDs, and this one to all.
        this.id = conf.get("spark.sql.sources.writeJobUUID", String.valueOf(context.getJobID()));
        this.run = conf.getInt(MRJobConfig.APPLICATION_ATTEMPT_ID, 0);
        this.job = new Job(table, id + "-" + run);
        this.work = workOf(context);
    }

    private Path workOf(TaskAttemptContext context) {
        return new Path(job.path(), "_" + context.getTaskAttemptID());
    }

    private java.nio.file.Path manifestOf(TaskAttemptContext context) throws IOException {
        TaskAttemptID attempt = context.getTaskAttemptID();
        return store.local(new Path(
                job.path(),
                MANIFEST + attempt.getTaskType() + "-" + attempt.getTaskID().getId()));
    }

    private @Nullable Attempt running(TaskAttemptContext context) throws IOException {
        return Attempt.owning(store.local(workOf(context)));
    }

    private @Nullable Attempt runningOrUnannounced(TaskAttemptContext context) throws IOException {
        return gaveWorkPath && !announced ? job.begin(workOf(context).getName()) : running(context);
    }

    @Override
    public Path getWorkPath() {
        gaveWorkPath = true;
        return work;
    }

    @Override
    public Path getTaskAttemptPath(TaskAttemptContext context) {
        return workOf(context);
    }

    @Override
    public Path getJobAttemptPath(JobContext context) {
        return job.path();
    }

    @Override
    public void setupJob(JobContext context) throws IOException {
        job.setUp();
        for (int earlier = 1; earlier < run; earlier++) {
            new Job(table, id + "-" + earlier).abort();
        }
    }

    @Override
    public void setupTask(TaskAttemptContext context) throws IOException {
        announced = true;
        ended.remove(context.getTaskAttemptID());
        job.begin(workOf(context).getName());
    }

    @Override
    public boolean needsTaskCommit(TaskAttemptContext context) throws IOException {
        if (ended.contains(context.getTaskAttemptID())) {
            return false;
        }
        Attempt attempt = running(context);
        // An attempt with no output must still replace the manifest of an earlier one, which failed after its commit.
        if (attempt == null || attempt.hasOutput() || Failures.checked(() -> store.has(manifestOf(context)))) {
            return true;
        }
        attempt.commit();
        ended.add(context.getTaskAttemptID());
        return false;
    }

    @Override
    public void commitTask(TaskAttemptContext context) throws IOException {
        if (ended.contains(context.getTaskAttemptID())) {
            return;
        }
        Attempt attempt = runningOrUnannounced(context);
        if (attempt == null) {
            throw new IOException(context.getTaskAttemptID() + " cannot commit: it was aborted, or setupTask was not"
                    + " called in this JVM, which alone would know its files");
        }
        java.nio.file.Path name = manifestOf(context);
        java.nio.file.Path draft = name.resolveSibling("_draft-" + Lanes.uniqueWord());
        attempt.commit(manifest -> Failures.run(() -> store.write(draft, manifest)));
        Failures.run(() -> store.names().rename(draft, name));
        ended.add(context.getTaskAttemptID());
    }

    /** In any JVM but the task's, it leaves the files for the end of the job. */
    @Override
    public void abortTask(TaskAttemptContext context) throws IOException {
        Attempt attempt = runningOrUnannounced(context);
        announced = true;
        if (attempt != null) {
            attempt.abort();
        }
    }

    @Override
    public void commitJob(JobContext context) throws IOException {
        List<java.nio.file.Path> names = Failures.checked(() -> job.namesIn(store.local(job.path()))).stream()
                .filter(name -> name.getFileName().toString().startsWith(MANIFEST))
                .sorted()
                .toList();
        List<byte[]> manifests = SideBySide.map(names, store::read);
        job.commit(manifests, Job.Style.REPLACE_FILES, List.of(), context.getConfiguration(), names);
    }

    @Override
    public void abortJob(JobContext context, JobStatus.State state) {
        job.abort();
    }

    @Override
    @SuppressWarnings("deprecation") // older callers still come this way
    public void cleanupJob(JobContext context) {
        job.abort();
    }

    @Override
    @SuppressWarnings("deprecation") // the newer method asks this one
    public boolean isRecoverySupported() {
        return false;
    }

    @Override
    public boolean isCommitJobRepeatable(JobContext context) {
        return false;
    }

    @Override
    public void recoverTask(TaskAttemptContext context) throws IOException {
        throw new IOException("hintio's committer does not recover the tasks of an earlier application master");
    }

    @Override
    public String toString() {
        return "hintio's committer for " + table.path();
    }
}
