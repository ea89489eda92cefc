package io.hintio.bench.jmh;

import io.hintio.core.Settings;
import io.hintio.group.Group;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Mono;

/** The collective write of {@link Scaling#ranks}, by ranks of one JVM that talk over TCP on loopback. */
@State(Scope.Benchmark)
public class TcpScaling {
    private static final int MEETING_SECONDS = 60;

    @Param({"1", "10"})
    public int times;

    private final InterleavedWrite write = new InterleavedWrite();
    private Path target = Path.of("");
    private List<Group> groups = List.of();

    @Setup
    public void connect() throws IOException {
        target = DataFiles.directory().resolve("ranks.dat");
        int ranks = times * Scaling.RANKS;
        Settings loopback = Settings.of(Map.of("HINTIO_GROUP_ADDRESS", "127.0.0.1"));
        Function<String, List<String>> allGather = allGather(ranks);
        // Each rank blocks until all have joined, so each needs a thread.
        List<CompletableFuture<Group>> joining = IntStream.range(0, ranks)
                .mapToObj(rank -> CompletableFuture.supplyAsync(
                        () -> Group.connect(rank, ranks, allGather, loopback), task -> new Thread(task).start()))
                .toList();
        groups = joining.stream().map(CompletableFuture::join).toList();
    }

    private static Function<String, List<String>> allGather(int ranks) {
        List<String> given = new CopyOnWriteArrayList<>();
        CompletableFuture<List<String>> all =
                new CompletableFuture<List<String>>().orTimeout(MEETING_SECONDS, TimeUnit.SECONDS);
        return own -> {
            given.add(own);
            if (given.size() == ranks) {
                all.complete(given);
            }
            return all.join();
        };
    }

    @Benchmark
    public @Nullable Long ranks(Library library) {
        return write.run(library.io(), groups, target);
    }

    /** The ranks close together. */
    @TearDown
    public void close() {
        Mono.when(groups.stream().map(Group::closeAsync).toList()).block();
    }
}
