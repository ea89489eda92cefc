package io.hintio.bench.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A walk of a tree, and of one with ten times the directories. An operation is the whole walk. */
@State(Scope.Benchmark)
public class TreeScaling {
    private static final int DIRECTORIES = 20;

    /** A directory and its files. */
    private static final int ENTRIES_PER_DIRECTORY = 100;

    @Param({"1", "10"})
    public int times;

    private Path tree = Path.of("");

    @Setup
    public void prepare() throws IOException {
        tree = DataFiles.directory().resolve("walked-" + times);
        for (int directory = 0; directory < times * DIRECTORIES; directory++) {
            Path parent = Files.createDirectories(tree.resolve("d" + directory));
            for (int file = 1; file < ENTRIES_PER_DIRECTORY; file++) {
                Files.write(parent.resolve("f" + file), new byte[0]);
            }
        }
    }

    @Benchmark
    public long walk(Library library) {
        long entries = library.io().walk(tree).count().blockOptional().orElseThrow();
        if (entries < (long) times * DIRECTORIES * ENTRIES_PER_DIRECTORY) {
            throw new IllegalStateException("the walk found only " + entries + " entries");
        }
        return entries;
    }
}
