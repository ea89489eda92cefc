package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.ParallelFile;
import io.hintio.testing.DriverCall;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;

/** One run of a {@link Use}, on a fresh copy of its file. */
final class Trial {
    private final Rig rig;
    private final Use use;
    private final Path path;
    private final List<Rank> ranks = new ArrayList<>();
    private final List<ParallelFile> opened = new CopyOnWriteArrayList<>();

    /** Starts it, under the faults that are armed. */
    Trial(Rig rig, Use use, Path directory) throws IOException {
        this.rig = rig;
        this.use = use;
        this.path = Files.write(Files.createTempDirectory(directory, "trial").resolve("data"), Scenario.OLD);
        use.on(rig.io, path, opened::add).forEach(rank -> ranks.add(rank.subscribeWith(new Rank())));
    }

    /** Waits until the fault has struck, or the run has ended without it. */
    boolean reaches(Fault fault) {
        Eventually.until(
                "the fault or the end",
                () -> fault.hits() > 0 || ranks.stream().allMatch(rank -> rank.outcome.isDone()));
        return fault.hits() > 0;
    }

    /** Cancels the first rank. The others must end by themselves. */
    void cancel() {
        ranks.get(0).subscription.cancel();
        ranks.get(0).outcome.complete(null);
    }

    List<ParallelFile> openedFiles() {
        return List.copyOf(opened);
    }

    /** Waits for every rank, and gives the errors of those that failed. */
    List<Throwable> failures() {
        return ranks.stream()
                .map(rank -> Rig.outcomeOf(rank.outcome))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Checks what holds however it ended: one end at most, no leak, and no damage beyond its own ranges. */
    void verify(boolean succeeded) throws IOException {
        rig.awaitIdle();
        assertThat(ranks).allMatch(rank -> rank.ends.get() <= 1, "ended at most once");
        assertThat(rig.driver.calls()).allMatch(DriverCall::hasEnded);
        byte[] content = Files.readAllBytes(path);
        byte[] due = use.completed(Scenario.OLD);
        assertThat(content.length).as("the size").isEqualTo(Scenario.SIZE);
        if (succeeded) {
            assertThat(Arrays.mismatch(content, due)).as("the first wrong byte").isEqualTo(-1);
        } else if (use.replaces()) {
            assertThat(Arrays.equals(content, Scenario.OLD) || Arrays.equals(content, due))
                    .as("all old or all new")
                    .isTrue();
        } else {
            assertThat(Arrays.mismatch(use.completed(content), due))
                    .as("the first damaged byte")
                    .isEqualTo(-1);
        }
        if (rig.driver.calls(DriverCall.Kind.DELETE).stream().allMatch(call -> call.failure() == null)) {
            try (Stream<Path> entries = Files.list(path.getParent())) {
                assertThat(entries).containsExactly(path);
            }
        }
    }

    /** Reactor's own subscribers would hide a second end. */
    private static final class Rank implements CoreSubscriber<Object> {
        final CompletableFuture<Void> outcome = new CompletableFuture<>();
        final AtomicInteger ends = new AtomicInteger();
        volatile Subscription subscription;

        @Override
        public void onSubscribe(Subscription given) {
            subscription = given;
            given.request(1);
        }

        @Override
        public void onNext(Object result) {}

        @Override
        public void onError(Throwable failure) {
            ends.incrementAndGet();
            outcome.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            ends.incrementAndGet();
            outcome.complete(null);
        }
    }
}
