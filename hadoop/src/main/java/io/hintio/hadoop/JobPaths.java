package io.hintio.hadoop;

import java.nio.file.Path;

/** The directories of Hadoop's {@code FileOutputCommitter}, whose use is known well enough to save round trips. */
final class JobPaths {
    private static final String OF_A_JOB = "/_temporary/";

    private JobPaths() {}

    /** Whether only one task attempt writes in the file's directory. */
    static boolean belongsToOneTask(Path file) {
        return file.toString().contains(OF_A_JOB + "attempt_");
    }

    /** Whether it is a task's output, or lies in it. The committer deletes whatever is in the way of such a name. */
    static boolean awaitsCommit(Path file) {
        String name = file.toString();
        int job = name.indexOf(OF_A_JOB);
        return job >= 0 && (name.indexOf("/task_", job) >= 0 || belongsToOneTask(file));
    }
}
