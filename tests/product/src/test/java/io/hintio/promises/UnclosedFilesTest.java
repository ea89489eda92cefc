package io.hintio.promises;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.ChildJvm;
import io.hintio.testing.Eventually;
import io.hintio.testing.Tmpfs;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the bytes that a {@link BlockingFile} has accepted when nobody closes it. */
class UnclosedFilesTest {
    @TempDir
    Path directory;

    private static BlockingFile create(HintIO io, Path path) {
        return BlockingFile.open(io, path, WRITE.and(CREATE), Info.empty());
    }

    private static BlockingFile withItsName(HintIO io, Path path) {
        BlockingFile file = create(io, path);
        file.write(0, UTF_8.encode(path.getFileName().toString()));
        return file;
    }

    private static void awaitCollection(HintIO io) {
        Eventually.until("the collector to close it", () -> {
            System.gc();
            return io.stats().openFiles() == 0;
        });
    }

    @Test
    void theyReachTheFileWhenItIsDroppedAndWhenTheInstanceCloses() {
        BlockingFile kept;
        try (HintIO io = Rig.plain("posix")) {
            withItsName(io, directory.resolve("dropped"));
            awaitCollection(io);
            kept = withItsName(io, directory.resolve("open"));
        }
        Reference.reachabilityFence(kept);

        assertThat(directory.resolve("dropped")).hasContent("dropped");
        assertThat(directory.resolve("open")).hasContent("open");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theInstancesCloseThrowsIfTheyAreLost(boolean dropped) {
        try (Tmpfs small = Tmpfs.mount(directory, 64 << 10)) {
            HintIO io = Rig.plain("posix");
            BlockingFile[] file = {create(io, small.resolve("out"))};
            file[0].write(0, ByteBuffer.allocate(200_000));
            if (dropped) {
                file[0] = null;
                awaitCollection(io);
            }

            assertThatThrownBy(io::close).hasMessageContainingAll("ENOSPC", "never closed", "out");
            assertThat(io.stats().openFiles()).isZero();
            Reference.reachabilityFence(file);
        }
    }

    @Test
    void aWriteThatRacesTheInstancesCloseThrowsOrIsInTheFile() {
        for (int round = 0; round < 20; round++) {
            Path path = directory.resolve("log" + round);
            AtomicLong accepted = new AtomicLong();
            CompletableFuture<Void> writer;
            try (HintIO io = Rig.plain("posix")) {
                BlockingFile file = create(io, path);
                writer = CompletableFuture.runAsync(() -> {
                    while (true) {
                        file.write(accepted.get(), ByteBuffer.allocate(1));
                        accepted.incrementAndGet();
                    }
                });
                Eventually.until("some writes", () -> accepted.get() > 100);
            }

            assertThat(Rig.outcomeOf(writer)).isInstanceOf(HintIOException.class);
            assertThat(path).hasSize(accepted.get());
        }
    }

    @Test
    void theyReachTheFileAtExitFromAnyShutdownHook() {
        ChildJvm.of(Exits.class).args(directory).run().succeeded();

        for (String name : List.of("before", "opened-in-hook", "new-instance")) {
            assertThat(directory.resolve(name)).hasContent(name);
        }
        assertThat(directory.resolve("written-in-hook")).hasContent("late");
    }

    static final class Exits {
        public static void main(String[] args) {
            Path directory = Path.of(args[0]);
            HintIO io = HintIO.create();
            BlockingFile before = withItsName(io, directory.resolve("before"));
            BlockingFile late = create(io, directory.resolve("written-in-hook"));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                Eventually.until(
                        "hintio's own hook",
                        () -> directory.resolve("before").toFile().length() > 0);
                late.write(0, UTF_8.encode("late"));
                withItsName(io, directory.resolve("opened-in-hook"));
                withItsName(HintIO.create(), directory.resolve("new-instance"));
                Reference.reachabilityFence(before);
            }));
            System.exit(0);
        }
    }
}
