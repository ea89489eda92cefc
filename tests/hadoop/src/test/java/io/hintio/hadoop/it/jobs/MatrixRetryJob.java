package io.hintio.hadoop.it.jobs;

import examples.spark.Matrix;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.TaskContext;

/** The example's write, in whose first attempt one task fails after the group has formed. It then leaves a mark. */
public final class MatrixRetryJob {
    private MatrixRetryJob() {}

    public static void main(String[] arguments) {
        String mark = arguments[1];
        Matrix.write(
                Matrix.rows(Barrier.context(), 4).map(row -> {
                    TaskContext task = TaskContext.get();
                    if (task.partitionId() == 1 && task.stageAttemptNumber() == 0) {
                        Files.createFile(Path.of(mark));
                        throw new IllegalStateException("the first attempt fails");
                    }
                    return row;
                }),
                arguments[0]);
    }
}
