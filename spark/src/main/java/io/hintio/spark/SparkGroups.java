package io.hintio.spark;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.group.Group;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Tuple2;

/** Makes a {@link Group} of the tasks of a barrier stage, so that they can write and read one file together. */
public final class SparkGroups {
    private static final Setting<String> ADDRESS = Setting.text("GROUP_ADDRESS", "");

    private SparkGroups() {}

    /**
     * Joins the tasks of the running barrier stage into a group, in which a task's rank is its partition's number.
     * Every task of the stage must call this on its own thread, which blocks until all have. If Spark retries the
     * stage, the new tasks form a new group. Spark retries a barrier stage only if a shuffle follows it; {@link #run}
     * sees to that.
     *
     * <p>The group is closed when the task ends. A rank listens on {@code HINTIO_GROUP_ADDRESS}, or else on the address
     * under which Spark knows its executor.
     *
     * @param context the context of the running task, which is a {@link BarrierTaskContext} in a barrier stage
     * @throws HintIOException {@code ARG} if the task is not in a barrier stage
     */
    public static Group of(TaskContext context) {
        return of(context, Settings.fromEnvironment());
    }

    /** {@link #of(TaskContext)} with other settings than the environment's. */
    public static Group of(TaskContext context, Settings settings) {
        if (!(context instanceof BarrierTaskContext task)) {
            throw new HintIOException(
                    ErrorClass.ARG,
                    "only a task of a barrier stage can join a group; use SparkGroups.run or rdd.barrier()");
        }
        Group group = Group.connect(
                task.partitionId(),
                task.getTaskInfos().length,
                mine -> List.of(task.allGather(mine)),
                settings.get(ADDRESS).isEmpty() ? settings.with(ADDRESS.variable(), executorAddress(task)) : settings);
        // The listener does not wait for the close, which waits for the other ranks. If this task has failed, Spark
        // stops the others only after it has ended, so waiting would deadlock.
        TaskCompletionListener close = ended -> group.closeAsync().subscribe();
        task.addTaskCompletionListener(close);
        return group;
    }

    /**
     * Runs the work on all partitions at once, in a barrier stage, and returns its results in the order of the ranks.
     * Call this on the driver; it blocks until the job has ended. The cluster must have a free slot for every
     * partition.
     *
     * <p>If one task fails, Spark runs all of them again, up to {@code spark.stage.maxConsecutiveAttempts} times in
     * all.
     *
     * @param work runs in each task, with the task's group, as from {@link #of(TaskContext)}, and its partition's
     *     elements
     */
    public static <T, R extends @Nullable Object> List<R> run(
            JavaRDD<T> elements, Function2<Group, Iterator<T>, R> work) {
        return elements
                .rdd()
                .barrier()
                .mapPartitions(new Unchanged<>(), false, elements.classTag())
                .toJavaRDD()
                .mapPartitionsToPair(partition -> {
                    Group group = of(TaskContext.get());
                    return List.of(new Tuple2<>(group.rank(), work.call(group, partition)))
                            .iterator();
                })
                // Spark retries a barrier stage only if a shuffle follows it.
                .partitionBy(new HashPartitioner(1))
                .collect()
                .stream()
                .sorted(Comparator.comparing(Tuple2::_1))
                .map(Tuple2::_2)
                .toList();
    }

    private static String executorAddress(BarrierTaskContext task) {
        String hostAndPort = task.getTaskInfos()[task.partitionId()].address();
        return hostAndPort.replaceFirst(":\\d+$", "");
    }

    /** The identity function. Spark's only way to make a barrier stage is to map it with a Scala function. */
    private static final class Unchanged<T> implements Function1<T, T>, Serializable {
        private static final long serialVersionUID = 1L;

        @Override
        public T apply(T partition) {
            return partition;
        }
    }
}
