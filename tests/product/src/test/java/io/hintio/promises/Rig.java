package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Modes;
import io.hintio.testing.Eventually;
import io.hintio.testing.FaultyDriver;
import io.hintio.testing.Fixtures;
import io.hintio.testing.LeakCheck;
import io.hintio.testing.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A {@link HintIO} on one real driver, with a {@link FaultyDriver} in between. */
final class Rig implements AutoCloseable {
    static final List<String> DRIVERS = List.of("uring", "posix", "nio");
    private static final Map<String, String> OBSTACLES = new ConcurrentHashMap<>();

    final FaultyDriver driver;
    final HintIO io;
    private final Set<String> descriptorsAtStart = LeakCheck.openFiles();

    Rig(String driverName, String... variablesAndValues) {
        require(driverName);
        driver = FaultyDriver.over(driverName);
        io = driver.builder(variablesAndValues).build();
    }

    /** An instance with nothing between it and the driver. */
    static HintIO plain(String driverName, String... variablesAndValues) {
        require(driverName);
        return unchecked(driverName, variablesAndValues);
    }

    /** Skips the test if the driver cannot work on this machine. */
    static void require(String driverName) {
        String obstacle = OBSTACLES.computeIfAbsent(driverName, name -> {
            try (HintIO io = unchecked(name)) {
                io.hints("any", Info.empty()).block();
                return "";
            } catch (HintIOException refusal) {
                return refusal.getMessage();
            }
        });
        Machine.require(obstacle.isEmpty(), "the " + driverName + " driver (" + obstacle + ")");
    }

    private static HintIO unchecked(String driverName, String... variablesAndValues) {
        return HintIO.builder()
                .settings(Fixtures.settings(variablesAndValues).with("HINTIO_DRIVERS", driverName))
                .build();
    }

    static ParallelFile open(HintIO io, Path path, Modes mode, String... hints) {
        return io.open(path.toString(), mode, Info.of(hints)).block();
    }

    ParallelFile open(Path path, Modes mode, String... hints) {
        return open(io, path, mode, hints);
    }

    static <T> CompletableFuture<T> onNewThread(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    /** The future's value. A hang fails the test. */
    static <T> T await(CompletableFuture<T> future) {
        Throwable failure = outcomeOf(future);
        if (failure != null) {
            throw new AssertionError("an operation failed", failure);
        }
        return future.join();
    }

    /** The future's failure, or null. A hang fails the test. */
    static Throwable outcomeOf(CompletableFuture<?> future) {
        try {
            return future.handle(
                            (value, failure) -> failure instanceof CompletionException ? failure.getCause() : failure)
                    .get(Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException hang) {
            throw new AssertionError("an operation hangs", hang);
        } catch (Exception interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    static HintIOException failureOf(CompletableFuture<?> future) {
        Throwable failure = outcomeOf(future);
        assertThat(failure).isInstanceOf(HintIOException.class);
        return (HintIOException) failure;
    }

    /** Waits until the instance holds no file, operation or pooled memory. */
    static void awaitIdle(HintIO io) {
        LeakCheck.awaitIdle(io);
    }

    /** As {@link #awaitIdle(HintIO)}, and the process holds no more descriptors than at the start. */
    void awaitIdle() {
        awaitIdle(io);
        // A cancelled walk closes its directories after its subscriber has been told.
        Eventually.within(Eventually.PATIENCE, () -> descriptorsAtStart.containsAll(LeakCheck.openFiles()));
        assertThat(LeakCheck.openFiles()).isSubsetOf(descriptorsAtStart);
    }

    @Override
    public void close() {
        driver.heal();
        await(io.closeAsync().toFuture());
    }
}
