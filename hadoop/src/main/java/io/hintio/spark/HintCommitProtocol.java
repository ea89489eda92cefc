package io.hintio.spark;

import static java.util.Objects.requireNonNull;

import io.hintio.hadoop.internal.commit.Attempt;
import io.hintio.hadoop.internal.commit.Job;
import io.hintio.hadoop.internal.commit.Table;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.FileNameSpec;
import org.apache.spark.internal.io.HadoopMapReduceCommitProtocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/**
 * Gives Spark SQL hintio's committer: set {@code spark.sql.sources.commitProtocolClass} to this class, or use {@link
 * HintPlugin}. A task's files are written behind the task, and an overwrite keeps the old files until the new ones are in
 * place. A write to storage that hintio does not serve, such as HDFS, gets Spark's own protocol.
 *
 * <p>Only Spark calls its methods. They report a failure of storage as an {@link UncheckedIOException}.
 */
public final class HintCommitProtocol extends FileCommitProtocol implements Serializable {
    static final String SPARKS = "org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol";

    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(HintCommitProtocol.class);
    private static final String PARQUETS_COMMITTER = "org.apache.parquet.hadoop.ParquetOutputCommitter";

    private final String jobId;
    private final @Nullable String path;
    private final boolean dynamicOverwrite;

    /** It names the files, and does all the work for other storage. */
    private final HadoopMapReduceCommitProtocol sparks;

    /** The driver decides this as the job is set up, before Spark sends this object to the tasks. */
    private boolean usesHintio;

    private transient @Nullable List<Table> overwritten;
    private transient @Nullable Job job;
    private transient @Nullable Attempt attempt;

    private interface Call<T> {
        T make() throws IOException;
    }

    /** Spark calls this, once for each write. */
    public HintCommitProtocol(String jobId, @Nullable String path, boolean dynamicPartitionOverwrite) {
        this.jobId = jobId;
        this.path = path;
        this.dynamicOverwrite = dynamicPartitionOverwrite;
        this.sparks = (HadoopMapReduceCommitProtocol) instantiate(SPARKS, jobId, path, dynamicPartitionOverwrite);
    }

    /** Leaves a directory until the commit, so that an overwrite which fails loses nothing. */
    @Override
    public boolean deleteWithJob(FileSystem fileSystem, Path doomed, boolean recursive) {
        return unchecked(() -> {
            Table directory = Table.at(fileSystem.makeQualified(doomed), fileSystem.getConf());
            if (recursive && directory != null && isBesideTheTable(directory) && canWait(directory)) {
                return overwritten().add(directory);
            }
            return fileSystem.delete(doomed, recursive);
        });
    }

    /** The job's own directory will be in the table, so a file or a link of the table's name must go first. */
    private boolean canWait(Table doomed) throws IOException {
        return !doomed.fileSystem().makeQualified(new Path(path)).equals(doomed.path()) || doomed.isPlainDirectory();
    }

    private boolean isBesideTheTable(Table directory) throws IOException {
        FileSystem fileSystem = directory.fileSystem();
        return path != null
                && new Path(path).getFileSystem(fileSystem.getConf()).getUri().equals(fileSystem.getUri());
    }

    private List<Table> overwritten() {
        if (overwritten == null) {
            overwritten = new ArrayList<>();
        }
        return overwritten;
    }

    @Override
    public void setupJob(JobContext context) {
        Configuration conf = context.getConfiguration();
        usesHintio = unchecked(() -> {
            Table table = path == null || path.isEmpty() ? null : Table.at(new Path(path), conf);
            if (table != null && !needsAnotherCommitter(conf)) {
                job = new Job(table, jobId);
                job.setUp();
                return true;
            }
            for (Table doomed : overwritten()) {
                if (!doomed.fileSystem().delete(doomed.path(), true)) {
                    throw new IOException("cannot delete " + doomed.path() + " before it is overwritten");
                }
            }
            sparks.setupJob(context);
            return false;
        });
    }

    /** Spark names Parquet's committer for every Parquet table, but that adds something only if summaries are wanted. */
    private boolean needsAnotherCommitter(Configuration conf) {
        String named = conf.get("spark.sql.sources.outputCommitterClass");
        boolean summaries = !conf.get("parquet.summary.metadata.level", "NONE").equalsIgnoreCase("NONE")
                || conf.getBoolean("parquet.enable.summary-metadata", false);
        boolean needed = named != null
                && !named.equals("org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter")
                && (summaries || !named.equals(PARQUETS_COMMITTER));
        if (needed) {
            LOG.warn(
                    "hintio's committer is not used for {}, because the job asks for {}",
                    path,
                    named.equals(PARQUETS_COMMITTER) ? "Parquet's summary files" : named);
        }
        return needed;
    }

    @Override
    public void setupTask(TaskAttemptContext context) {
        if (!usesHintio) {
            sparks.setupTask(context);
            return;
        }
        attempt = unchecked(() -> {
            Table table = requireNonNull(Table.at(new Path(path), context.getConfiguration()));
            return new Job(table, jobId).begin("_attempt-" + UUID.randomUUID());
        });
    }

    @Override
    @SuppressWarnings("deprecation") // abstract in Spark 3.5
    public String newTaskTempFile(TaskAttemptContext context, Option<String> partition, String suffix) {
        return newTaskTempFile(context, partition, new FileNameSpec("", suffix));
    }

    @Override
    public String newTaskTempFile(TaskAttemptContext context, Option<String> partition, FileNameSpec name) {
        if (!usesHintio) {
            return sparks.newTaskTempFile(context, partition, name);
        }
        if (dynamicOverwrite && partition.isEmpty()) {
            throw new IllegalArgumentException("a dynamic overwrite of " + path + " needs a partitioned table");
        }
        return requireNonNull(attempt)
                .pathFor(partition.isEmpty() ? null : partition.get(), sparks.getFilename(context, name));
    }

    @Override
    @SuppressWarnings("deprecation") // abstract in Spark 3.5
    public String newTaskTempFileAbsPath(TaskAttemptContext context, String directory, String suffix) {
        return newTaskTempFileAbsPath(context, directory, new FileNameSpec("", suffix));
    }

    @Override
    public String newTaskTempFileAbsPath(TaskAttemptContext context, String directory, FileNameSpec name) {
        return usesHintio
                ? unchecked(() ->
                        requireNonNull(attempt).pathElsewhere(new Path(directory), sparks.getFilename(context, name)))
                : sparks.newTaskTempFileAbsPath(context, directory, name);
    }

    /** It needs no leave from Spark's coordinator, since the driver is given one attempt's message for each task. */
    @Override
    public TaskCommitMessage commitTask(TaskAttemptContext context) {
        return usesHintio
                ? new TaskCommitMessage(unchecked(requireNonNull(attempt)::commit))
                : sparks.commitTask(context);
    }

    @Override
    public void abortTask(TaskAttemptContext context) {
        if (!usesHintio) {
            sparks.abortTask(context);
        } else if (attempt != null) {
            attempt.abort();
        }
    }

    /** The method's signature under Scala 2.13. */
    public void commitJob(JobContext context, scala.collection.immutable.Seq<TaskCommitMessage> messages) {
        commitJob(context, (scala.collection.Seq<TaskCommitMessage>) messages);
    }

    @Override
    public void commitJob(JobContext context, scala.collection.Seq<TaskCommitMessage> messages) {
        if (!usesHintio) {
            commitWithSparks(context, messages);
            return;
        }
        List<byte[]> manifests = new ArrayList<>();
        // Called through this interface, the method has one signature in both Scalas.
        scala.collection.Iterable<TaskCommitMessage> all = messages;
        for (scala.collection.Iterator<TaskCommitMessage> each = all.iterator(); each.hasNext(); ) {
            manifests.add((byte[]) each.next().obj());
        }
        Job.Style style = dynamicOverwrite ? Job.Style.REPLACE_PARTITIONS : Job.Style.APPEND;
        try {
            requireNonNull(job)
                    .commit(
                            manifests,
                            style,
                            overwritten().stream().map(Table::path).toList(),
                            context.getConfiguration());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** By reflection, since the signature differs between the Scalas. */
    private void commitWithSparks(JobContext context, Object messages) {
        Method commitJob = Stream.of(FileCommitProtocol.class.getMethods())
                .filter(method -> method.getName().equals("commitJob"))
                .findFirst()
                .orElseThrow();
        try {
            commitJob.invoke(sparks, context, messages);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof IOException failure) {
                throw new UncheckedIOException(failure);
            } else if (thrown.getCause() instanceof Error error) {
                throw error;
            }
            throw thrown.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(thrown);
        } catch (IllegalAccessException impossible) {
            throw new LinkageError(commitJob.toString(), impossible);
        }
    }

    @Override
    public void abortJob(JobContext context) {
        if (job == null) {
            sparks.abortJob(context);
        } else {
            job.abort();
        }
    }

    private static <T> T unchecked(Call<T> call) {
        try {
            return call.make();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
