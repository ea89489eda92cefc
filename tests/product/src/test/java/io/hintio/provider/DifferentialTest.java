package io.hintio.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.testing.Clients;
import io.hintio.testing.Effort;
import io.hintio.testing.OnStorage;
import io.hintio.testing.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Makes the same seeded calls through the default provider and through hintio's, each in a directory of its own. Every
 * result, every exception's type and files, and the trees that are left must be equal.
 */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class DifferentialTest {
    /** Then both sides start again in empty directories, so that no run stays in a state where most calls fail. */
    private static final int CALLS_PER_TREE = 500;

    /** A server's round trips take most of the time. */
    private static final int TREES_AT_ONCE = 8;

    private static final int CALLS_SHOWN = 30;

    private final Set<Call> succeeded = ConcurrentHashMap.newKeySet();
    private List<Call> calls =
            weighted(List.of(CallsOnNames.ALL, CallsInDirectories.ALL, CallsOnBytes.ALL, CallsOfOthers.ALL));
    private Info hints = Info.empty();

    private static List<Call> weighted(List<List<Call>> kinds) {
        return kinds.stream()
                .flatMap(List::stream)
                .flatMap(call -> Collections.nCopies(call.weight(), call).stream())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"uring", "posix", "nio"})
    void onLocalDisk(String driver, @TempDir Path directory) {
        try (HintIO io = Providers.on(driver)) {
            compare(io, directory, Effort.of(10_000, 100_000), driver.hashCode());
        }
        assertThat(succeeded).as("the calls that succeeded at least once").containsAll(calls);
    }

    /** The hint is the user's word that no other program has the files open. */
    @ParameterizedTest
    @ValueSource(strings = {"posix", "nio"})
    void withBuffers(String driver, @TempDir Path directory) {
        calls = weighted(List.of(CallsOnNames.ALL, CallsInDirectories.ALL, CallsOnBytes.ALL));
        hints = Providers.BUFFERING;
        onLocalDisk(driver, directory);
    }

    @OnStorage(
            value = Storage.CEPHFS,
            inLongRun = {},
            drivers = "posix")
    void onCephFs(Clients clients) {
        compare(clients.a().io(), clients.a().directory(), Effort.of(2_000, 100_000), 0);
    }

    @OnStorage(
            value = Storage.CEPHFS,
            inLongRun = {},
            drivers = "posix")
    void aMoveOverOneHardLinkLeavesTheOthersVisible(Clients clients) throws IOException {
        Path root = HintPaths.wrap(clients.a().directory(), clients.a().io());
        Path directory = Files.createDirectory(root.resolve("new"));
        Path kept = Files.writeString(directory.resolve("kept"), "old");
        Path replaced = Files.createLink(directory.resolve("replaced"), kept);

        try (FileChannel open = FileChannel.open(kept)) {
            Files.move(Files.createFile(root.resolve("source")), replaced, StandardCopyOption.REPLACE_EXISTING);

            assertThat(Files.readString(kept)).isEqualTo("old");
        }
    }

    private void compare(HintIO io, Path directory, int count, long salt) {
        SplittableRandom seeds = new SplittableRandom(Effort.SEED * 31 + salt);
        ExecutorService threads = Executors.newFixedThreadPool(TREES_AT_ONCE);
        try {
            List<CompletableFuture<Void>> trees = new ArrayList<>();
            for (int tree = 0; tree < count / CALLS_PER_TREE; tree++) {
                Path place = directory.resolve("tree-" + tree);
                SplittableRandom random = seeds.split();
                trees.add(CompletableFuture.runAsync(() -> compareTree(io, place, random), threads));
            }
            CompletableFuture.allOf(trees.toArray(CompletableFuture[]::new)).join();
        } finally {
            threads.shutdown();
        }
    }

    private void compareTree(HintIO io, Path place, SplittableRandom random) {
        Path expectedRoot = place.resolve("jdk");
        Path actualRoot = place.resolve("hintio");
        Deque<String> history = new ArrayDeque<>();
        try {
            try (Side jdk = new Side(expectedRoot, path -> path);
                    Side hintio = new Side(actualRoot, path -> HintPaths.wrap(path, io, hints))) {
                for (int made = 0; made < CALLS_PER_TREE; ) {
                    made += compare(calls.get(random.nextInt(calls.size())), random.nextLong(), jdk, hintio, history);
                }
            }
            assertThat(Side.tree(actualRoot))
                    .as("seed %d, in %s", Effort.SEED, place)
                    .isEqualTo(Side.tree(expectedRoot));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Gives 1 if the call was made, and 0 if it was skipped. */
    private int compare(Call call, long seed, Side jdk, Side hintio, Deque<String> history) {
        Outcome expected = outcome(call, seed, jdk);
        Outcome actual = outcome(call, seed, hintio);
        history.add(call.name() + jdk.arguments + " -> " + expected.text);
        if (history.size() > CALLS_SHOWN) {
            history.remove();
        }
        if (!actual.text.equals(expected.text)) {
            throw new AssertionError(
                    "seed " + Effort.SEED + ", in " + hintio.root + ": after\n  " + String.join("\n  ", history)
                            + "\nhintio gave " + actual.text + " for the last",
                    actual.failure != null ? actual.failure : expected.failure);
        }
        boolean made = !expected.text.equals(Call.SKIPPED);
        if (made && expected.failure == null) {
            succeeded.add(call);
        }
        return made ? 1 : 0;
    }

    private record Outcome(String text, Throwable failure) {}

    private static Outcome outcome(Call call, long seed, Side side) {
        side.random = new SplittableRandom(seed);
        side.arguments.setLength(0);
        try {
            return new Outcome(String.valueOf(call.body().on(side)), null);
        } catch (ExecutionException late) {
            return new Outcome("later " + late.getCause().getClass().getName(), late);
        } catch (FileSystemException failure) {
            String files = failure.getFile() + " " + failure.getOtherFile();
            return new Outcome(failure.getClass().getName() + " " + files.replace(side.root.toString(), ""), failure);
        } catch (Exception failure) {
            return new Outcome(failure.getClass().getName(), failure);
        }
    }
}
