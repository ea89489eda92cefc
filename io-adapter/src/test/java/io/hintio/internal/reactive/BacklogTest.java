package io.hintio.internal.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class BacklogTest {
    private final Backlog backlog = new Backlog(Runnable::run);

    /** If each snapshot listed the work before it, these would need hundreds of gigabytes. */
    @Test
    void eachSnapshotOfALongLineEndsWithTheWorkBeforeIt() {
        List<Sinks.Empty<Void>> work = new ArrayList<>();
        List<CompletableFuture<Void>> snapshots = new ArrayList<>();
        for (int i = 0; i < 100_000; i++) {
            work.add(Sinks.empty());
            backlog.track(work.get(i).asMono()).subscribe();
            snapshots.add(backlog.snapshot().toFuture());
        }

        work.subList(1, work.size() - 1).forEach(Sinks.Empty::tryEmitEmpty);
        assertThat(snapshots.stream().filter(CompletableFuture::isDone)).isEmpty();

        work.get(0).tryEmitEmpty();
        assertThat(snapshots.stream().filter(snapshot -> !snapshot.isDone()))
                .containsExactly(snapshots.get(work.size() - 1));
    }

    @Test
    void aWaiterThatCancelsLetsNoOtherGoEarly() {
        backlog.track(Mono.never()).subscribe();
        CompletableFuture<Void> other = backlog.snapshot().toFuture();

        backlog.snapshot().subscribe().dispose();

        assertThat(other).isNotDone();
    }
}
