package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.READ;
import static io.hintio.core.Mode.READ_WRITE;
import static io.hintio.core.Mode.REPLACE;
import static io.hintio.core.Mode.WRITE;
import static io.hintio.promises.Scenario.MIDDLE;
import static io.hintio.promises.Scenario.OLD;
import static io.hintio.promises.Scenario.SIZE;
import static io.hintio.promises.Scenario.SMALL_BUFFERS;
import static io.hintio.promises.Scenario.newBytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.core.Range;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/** A use of one file through {@link BlockingFile}, on a thread of its own. */
record BlockingScenario(String name, Modes mode, Info hints, List<Range> written, Consumer<BlockingFile> work)
        implements Use {
    private static final String THREAD = "blocking caller";
    private static final int PIECE = 5000;
    private static final Range WHOLE = new Range(0, SIZE);
    private static final Info UNBUFFERED = Info.of("hintio_buffering", "disable");
    private static final Info DIRECT = Info.of("direct_read", "true", "direct_write", "true");

    static List<BlockingScenario> all() {
        return List.of(
                new BlockingScenario("read ahead", READ, SMALL_BUFFERS, List.of(), file -> read(file, WHOLE)),
                new BlockingScenario(
                        "write behind and sync", WRITE.and(CREATE), SMALL_BUFFERS, List.of(MIDDLE), file -> {
                            write(file, MIDDLE);
                            file.sync();
                        }),
                new BlockingScenario("unbuffered", READ_WRITE, UNBUFFERED, List.of(MIDDLE), file -> {
                    // Within one page, since a read that fails halfway may give a short count and no error.
                    read(file, new Range(1, 4000));
                    file.write(MIDDLE.offset(), newBytes(MIDDLE));
                    assertThat(file.size()).isEqualTo(SIZE);
                    file.setSize(SIZE);
                }),
                new BlockingScenario("direct", READ_WRITE, DIRECT, List.of(MIDDLE), file -> {
                    read(file, MIDDLE);
                    file.write(MIDDLE.offset(), newBytes(MIDDLE));
                }),
                new BlockingScenario(
                        "replace", WRITE.and(REPLACE), SMALL_BUFFERS, List.of(WHOLE), file -> write(file, WHOLE)));
    }

    static void interruptCallers() {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(THREAD))
                .forEach(Thread::interrupt);
    }

    @Override
    public int ranks() {
        return 1;
    }

    /** It never asks for the reactive file, which would change the path that its calls take. */
    @Override
    public List<Mono<?>> on(HintIO io, Path path, Consumer<ParallelFile> opened) {
        Runnable use = () -> {
            try (BlockingFile file = BlockingFile.open(io, path, mode, hints)) {
                work.accept(file);
            }
        };
        return List.of(Mono.fromFuture(
                () -> CompletableFuture.runAsync(use, task -> new Thread(task, THREAD).start())));
    }

    @Override
    public String toString() {
        return name;
    }

    private static void read(BlockingFile file, Range range) {
        ByteBuffer target = ByteBuffer.allocate((int) range.length());
        while (target.position() < target.capacity()) {
            target.limit(Math.min(target.capacity(), target.position() + PIECE));
            assertThat(file.read(range.offset() + target.position(), target)).isPositive();
        }
        assertThat(target.flip()).isEqualTo(ByteBuffer.wrap(OLD, (int) range.offset(), target.capacity()));
    }

    private static void write(BlockingFile file, Range range) {
        for (long at = range.offset(); at < range.offset() + range.length(); at += PIECE) {
            file.write(at, newBytes(new Range(at, PIECE)));
        }
    }
}
