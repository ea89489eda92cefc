package io.hintio.hadoop.it.jobs;

import io.delta.storage.HDFSLogStore;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.types.Types;

/**
 * Two writers commit to one Iceberg table and to one Delta log, each through a client of its own. They wait for each
 * other after they have found a version's name free. The arguments are the rounds, and the directory as each client and
 * as the server sees it. It prints what was acknowledged, and what the tables then hold.
 */
public final class TwoWritersJob {
    private static final TableIdentifier TABLE = TableIdentifier.of("table");
    private static final Phaser TOGETHER = new Phaser(2);
    private static final ThreadLocal<Boolean> MEETS_AT_RENAME = ThreadLocal.withInitial(() -> false);

    private TwoWritersJob() {}

    /** The site's file system, with only its timing changed. */
    public static final class Meeting extends FilterFileSystem {
        public Meeting() throws IOException {
            super(ReflectionUtils.newInstance(FileSystem.getFileSystemClass("file", new Configuration()), null));
        }

        @Override
        public boolean rename(Path source, Path target) throws IOException {
            if (MEETS_AT_RENAME.get()) {
                MEETS_AT_RENAME.set(false);
                TOGETHER.arriveAndAwaitAdvance();
            }
            return super.rename(source, target);
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        String truth = arguments[3];
        try (HadoopCatalog catalog = catalog(arguments[1])) {
            catalog.createTable(TABLE, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
        }
        new Path("file://" + truth).getFileSystem(new Configuration()).mkdirs(new Path(truth, "log"));
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Future<?>> writers = new ArrayList<>();
        for (int client = 1; client <= 2; client++) {
            writers.add(threads.submit(writer(arguments[client], "writer" + client, rounds)));
        }
        threads.shutdown();
        for (Future<?> writer : writers) {
            writer.get();
        }
        try (HadoopCatalog catalog = catalog(truth)) {
            for (FileScanTask file : catalog.loadTable(TABLE).newScan().planFiles()) {
                Facts.print("iceberg has", file.file().location());
            }
        }
        for (int version = 0; version < rounds; version++) {
            try (var lines = new HDFSLogStore(new Configuration()).read(logFile(truth, version), new Configuration())) {
                Facts.print("delta has", lines.next());
            }
        }
    }

    private static Callable<Void> writer(String directory, String name, int rounds) {
        return () -> {
            try (HadoopCatalog catalog = catalog(directory)) {
                for (int round = 0; round < rounds; round++) {
                    TOGETHER.arriveAndAwaitAdvance();
                    append(catalog.loadTable(TABLE), name + "-" + round + ".parquet");
                    commit(logFile(directory, round), name + "-" + round);
                }
                return null;
            } finally {
                TOGETHER.arriveAndDeregister();
            }
        };
    }

    private static HadoopCatalog catalog(String directory) {
        Configuration conf = new Configuration();
        conf.set("fs.file.impl", Meeting.class.getName());
        conf.setBoolean("fs.file.impl.disable.cache", true);
        return new HadoopCatalog(conf, "file://" + directory);
    }

    private static void append(Table table, String name) {
        DataFile file = DataFiles.builder(table.spec())
                .withPath(name)
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build();
        MEETS_AT_RENAME.set(true);
        table.newFastAppend().appendFile(file).commit();
        Facts.print("iceberg acknowledged", name);
    }

    private static Path logFile(String directory, int version) {
        return new Path("file://" + directory, "log/%020d.json".formatted(version));
    }

    private static void commit(Path version, String action) throws IOException {
        Configuration conf = new Configuration();
        TOGETHER.arriveAndAwaitAdvance();
        try {
            new HDFSLogStore(conf)
                    .write(
                            version,
                            Stream.of(action)
                                    .peek(any -> TOGETHER.arriveAndAwaitAdvance())
                                    .iterator(),
                            false,
                            conf);
            Facts.print("delta acknowledged", action);
        } catch (FileAlreadyExistsException lostTheRace) {
            Facts.print("delta refused", action);
        }
    }
}
