package io.hintio.hadoop;

import io.hintio.hadoop.internal.commit.MapReduceCommitter;
import io.hintio.hadoop.internal.commit.Table;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.PathOutputCommitterFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives MapReduce hintio's committer: set {@code mapreduce.outputcommitter.factory.scheme.file} to this class. A task's
 * files are then written behind the task, and the job's commit overlaps its calls. Output to storage that hintio does not
 * serve gets Hadoop's committer.
 */
public final class HintCommitterFactory extends PathOutputCommitterFactory {
    /** Hadoop calls this. */
    public HintCommitterFactory() {}

    @Override
    public PathOutputCommitter createOutputCommitter(@Nullable Path output, TaskAttemptContext context)
            throws IOException {
        Table table = output == null ? null : Table.at(output, context.getConfiguration());
        return table == null ? createFileOutputCommitter(output, context) : new MapReduceCommitter(table, context);
    }
}
