package io.hintio.bench.jmh;

import io.hintio.core.Mode;
import io.hintio.core.Segment;
import io.hintio.group.Group;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import reactor.core.publisher.Flux;

/** The same work per range, rank or file, at one size and at ten times that. An operation is the whole job. */
@State(Scope.Benchmark)
public class Scaling {
    static final int RANKS = 8;

    private static final int RANGES = 10_000;
    private static final int MOST_TIMES = 10;
    private static final int FILES = 500;
    private static final int BLOCK = 512;

    @Param({"1", "10"})
    public int times;

    private String source = "";
    private Path target = Path.of("");
    private final Queue<List<Segment>> batches = new ArrayDeque<>();
    private final InterleavedWrite write = new InterleavedWrite();

    @Setup
    public void prepare() throws IOException {
        source = DataFiles.big(DataFiles.directory()).toString();
        target = DataFiles.directory().resolve("ranks.dat");
        // The small batches take turns, and together cover as much memory as the large one. A single small batch would
        // stay in the processor's cache, and so have an unfair advantage.
        ByteBuffer memory = DataFiles.aligned(MOST_TIMES * RANGES * BLOCK);
        for (int first = 0; first < MOST_TIMES * RANGES; first += times * RANGES) {
            List<Segment> batch = new ArrayList<>(IntStream.range(first, first + times * RANGES)
                    .mapToObj(i -> new Segment(i * 10_000L, memory.slice(i * BLOCK, BLOCK)))
                    .toList());
            Collections.shuffle(batch, new Random(1));
            batches.add(batch);
        }
    }

    @Benchmark
    public @Nullable Long ranges(Library library) {
        List<Segment> segments = batches.remove();
        batches.add(segments);
        segments.forEach(segment -> segment.buffer().clear());
        return library.io()
                .withFile(source, Mode.READ, file -> file.read(segments))
                .block();
    }

    @Benchmark
    public @Nullable Long ranks(Library library) {
        List<Group> groups = Group.inProcess(times * RANKS);
        Long written = write.run(library.io(), groups, target);
        groups.forEach(Group::close);
        return written;
    }

    /** Holds all the files open at once, and reads from each. */
    @Benchmark
    public void files(Library library) {
        Flux.range(0, times * FILES)
                .flatMap(i -> library.io().open(source, Mode.READ), Lanes.DEPTH)
                .collectList()
                .flatMapIterable(open -> open)
                .flatMap(file -> file.read(0, ByteBuffer.allocate(BLOCK)).then(file.close()), Lanes.DEPTH)
                .blockLast();
    }
}
