package io.hintio.hadoop.it.jobs;

import io.delta.storage.HDFSLogStore;
import io.delta.storage.LogStore;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * One of two writers that both try to commit each version of a log, through the store that Delta Lake uses for {@code
 * file://}. They wait for each other after the store has found the version free. The arguments are the log's
 * directory, the writer's name, the number of versions, and a pipe to and one from the other writer.
 */
public final class DeltaLogWriter {
    private DeltaLogWriter() {}

    public static String fileOf(int version) {
        return "%020d.json".formatted(version);
    }

    public static void main(String[] arguments) throws IOException {
        Configuration conf = new Configuration();
        LogStore store = new HDFSLogStore(conf);
        String writer = arguments[1];
        try (RandomAccessFile toOther = new RandomAccessFile(arguments[3], "rw");
                RandomAccessFile fromOther = new RandomAccessFile(arguments[4], "rw")) {
            for (int version = 0; version < Integer.parseInt(arguments[2]); version++) {
                Iterator<String> actions = Stream.of(writer)
                        .peek(action -> meet(toOther, fromOther))
                        .iterator();
                try {
                    store.write(new Path("file://" + arguments[0], fileOf(version)), actions, false, conf);
                    Facts.print("committed", version);
                } catch (FileAlreadyExistsException lostTheRace) {
                    Facts.print("refused", version);
                }
            }
        }
    }

    private static void meet(RandomAccessFile toOther, RandomAccessFile fromOther) {
        try {
            toOther.write(0);
            fromOther.read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
