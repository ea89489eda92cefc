package io.hintio.hadoop;

import io.hintio.hadoop.internal.commit.Attempt;
import io.hintio.hadoop.internal.commit.Job;
import io.hintio.hadoop.internal.commit.Store;
import io.hintio.hadoop.internal.commit.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A table, with a driver and a worker that each have an instance of their own. */
abstract class CommitFixture {
    final Configuration conf = new Configuration(false);

    @TempDir
    java.nio.file.Path root;

    SteppedHost driver;
    SteppedHost worker;

    @BeforeEach
    void start() throws IOException {
        driver = new SteppedHost(conf);
        worker = new SteppedHost(conf);
    }

    @AfterEach
    void stop() throws IOException {
        driver.close();
        worker.close();
    }

    Path path(String name) {
        return new Path("file:" + root + "/" + name);
    }

    Table table(SteppedHost host) {
        return new Table(path("table"), host.fs, ((Store.Source) host.fs.getRawFileSystem()).store());
    }

    Job job(SteppedHost host, String id) throws IOException {
        return new Job(table(host), id);
    }

    TaskAttemptContext context(String job, int task, int attempt) {
        return new TaskAttemptContextImpl(conf, new TaskAttemptID(job, 1, TaskType.MAP, task, attempt));
    }

    /** The name is relative to the root, and lies in the table or in a partition elsewhere. */
    Path staged(Attempt attempt, String name) throws IOException {
        Path parent = path(name).getParent();
        String file = path(name).getName();
        if (!name.startsWith("table/")) {
            return new Path(attempt.pathElsewhere(parent, file));
        }
        boolean atTop = parent.equals(path("table"));
        return new Path(attempt.pathFor(atTop ? null : name.substring("table/".length(), name.lastIndexOf('/')), file));
    }

    void given(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            FileSystemFixture.write(worker.fs, path(file.getKey()), file.getValue());
        }
    }

    /** What a reader finds below the root, by stock Hadoop, which verifies the checksums. */
    Map<String, String> visible() throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (FileSystem stock = FileSystemFixture.stock()) {
            for (String name : names()) {
                if (!name.matches("(.*/)?[._].*") && Files.isRegularFile(root.resolve(name))) {
                    files.put(name, FileSystemFixture.text(stock, path(name)));
                }
            }
        }
        return files;
    }

    /** Every name below the root. */
    List<String> names() throws IOException {
        try (Stream<java.nio.file.Path> all = Files.walk(root)) {
            return all.skip(1)
                    .map(name -> root.relativize(name).toString())
                    .sorted()
                    .toList();
        }
    }

    List<String> leftovers() throws IOException {
        return names().stream().filter(name -> name.contains("_hintio-")).toList();
    }
}
