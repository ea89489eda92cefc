package io.hintio.hadoop.it.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.core.View;
import io.hintio.group.Group;
import io.hintio.spark.SparkGroups;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import reactor.core.publisher.Mono;

/**
 * Four tasks replace a file in two collective writes, in which each puts the number of its attempt. In the first so
 * many attempts, one task fails. The arguments are the file, the {@link Fault} and that number of attempts.
 */
public final class ReplaceJob {
    private static final int TASKS = 4;

    public enum Fault {
        /** The task is not in a barrier stage. */
        NO_BARRIER,
        /** It fails before it joins the group. */
        BEFORE_THE_GROUP,
        /** It fails while the others wait for it in a barrier of Spark's. */
        BEFORE_SPARKS_BARRIER,
        /** It fails before the open, in a block that closes the group. */
        IN_TRY_WITH_RESOURCES,
        BETWEEN_THE_WRITES,
        /** Its executor's JVM ends between the writes. */
        EXECUTOR_DIES
    }

    private ReplaceJob() {}

    public static void main(String[] arguments) {
        Fault fault = Fault.valueOf(arguments[1]);
        int failures = Integer.parseInt(arguments[2]);
        String path = arguments[0];
        try {
            if (fault == Fault.NO_BARRIER) {
                Barrier.context().parallelize(List.of(0)).foreach(unused -> SparkGroups.of(TaskContext.get()));
            } else {
                Barrier.run(TASKS, () -> replace(Path.of(path), fault, failures))
                        .forEach(System.out::println);
            }
        } catch (Exception failure) {
            Facts.print("failed", failure.getMessage().replaceAll("\\s+", " "));
        }
    }

    private static String replace(Path path, Fault fault, int failures) throws Exception {
        TaskContext task = TaskContext.get();
        int attempt = task.stageAttemptNumber();
        Fault mine = task.partitionId() == 1 && attempt < failures ? fault : null;
        String found = Files.readString(path);
        failIf(mine == Fault.BEFORE_THE_GROUP);
        Group group = SparkGroups.of(task);
        if (fault == Fault.BEFORE_SPARKS_BARRIER) {
            failIf(mine != null);
            BarrierTaskContext.get().barrier();
        }
        try (Group closed = fault == Fault.IN_TRY_WITH_RESOURCES ? group : null;
                HintIO io = HintIO.create()) {
            failIf(mine == Fault.IN_TRY_WITH_RESOURCES);
            io.withFile(
                            group,
                            path,
                            Mode.WRITE.and(Mode.REPLACE),
                            file -> write(file, group.rank(), attempt)
                                    .doOnSuccess(written -> {
                                        if (mine == Fault.EXECUTOR_DIES) {
                                            Runtime.getRuntime().halt(1);
                                        }
                                        failIf(mine == Fault.BETWEEN_THE_WRITES);
                                    })
                                    .then(write(file, TASKS + group.rank(), attempt)))
                    .block();
        }
        return Facts.line(
                "task",
                group.rank(),
                group.size(),
                found,
                ProcessHandle.current().pid());
    }

    private static Mono<Long> write(ParallelFile file, long offset, int attempt) {
        return file.writeAll(
                View.contiguous(offset, 1),
                ByteBuffer.wrap(Integer.toString(attempt).getBytes(UTF_8)));
    }

    private static void failIf(boolean condition) {
        if (condition) {
            throw new IllegalStateException("the planned failure");
        }
    }
}
