package io.hintio.spark;

import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes hintio serve {@code file://} in this JVM. A setting is not enough: Hadoop keeps the first file system that anyone
 * asks for, and Spark's launcher asks before it knows the job's settings, for instance to find {@code --py-files}.
 */
final class Takeover {
    static final String SETTING = "fs.file.impl";
    private static final URI FILE = URI.create("file:///");

    private Takeover() {}

    /** Whether the setting is free for hintio: it names no other class. */
    static boolean isAllowedBy(Configuration conf) {
        String named = conf.getTrimmed(SETTING, "");
        return named.isEmpty() || named.equals(HintFileSystem.class.getName());
    }

    /** Gives the file system that now serves this user, once hintio has been seen to start. */
    static HintFileSystem make(Configuration conf) throws IOException {
        conf.set(SETTING, HintFileSystem.class.getName());
        // For code that makes a configuration of its own, and is the first to ask under another user.
        Configuration.addDefaultResource("hintio-spark-default.xml");
        FileSystem found = FileSystem.get(FILE, conf);
        if (!(found instanceof HintFileSystem)) {
            // This takes it out of Hadoop's cache. Those who hold it can go on using it.
            found.close();
            found = FileSystem.get(FILE, conf);
        }
        if (!(found instanceof HintFileSystem ours)) {
            throw new IOException(
                    "file:// is still served by " + found.getClass().getName() + " of "
                            + found.getClass().getClassLoader() + "; put the bundle on extraClassPath");
        }
        ours.hints(new Path("/"));
        return ours;
    }
}
