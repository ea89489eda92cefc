package io.hintio.internal.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StrandTest {
    @Test
    void tasksFromManyThreadsRunOneAtATime() {
        Strand strand = new Strand(task -> new Thread(task).start(), 0);
        int[] count = {0};
        CompletableFuture<Integer> total = new CompletableFuture<>();

        IntStream.range(0, 20_000).parallel().forEach(i -> strand.execute(() -> count[0]++));
        strand.execute(() -> total.complete(count[0]));

        assertThat(total.join()).isEqualTo(20_000);
    }

    @Test
    void itWaitsForACounterWithoutAThread() {
        Semaphore returned = new Semaphore(0);
        Strand strand = new Strand(
                task -> new Thread(() -> {
                            task.run();
                            returned.release();
                        })
                        .start(),
                1_000_000);
        ByteBuffer memory = ByteBuffer.allocateDirect(Long.BYTES);
        CompletableFuture<Long> seen = new CompletableFuture<>();

        strand.execute(() ->
                strand.whenChanged(memory, 0, 0, () -> seen.complete(memory.getLong(0)), seen::completeExceptionally));
        returned.acquireUninterruptibly();
        assertThat(seen).isNotDone();
        memory.putLong(0, 7);

        assertThat(seen.join()).isEqualTo(7);
    }

    @Test
    void withoutAThreadTheCallerRunsTheTasksUntilItIsClosed() {
        Strand strand = new Strand(
                task -> {
                    throw new RejectedExecutionException();
                },
                0);
        List<String> ran = new ArrayList<>();

        strand.execute(() -> {
            strand.execute(() -> {
                ran.add("second");
                strand.close();
            });
            strand.execute(() -> ran.add("queued"));
            ran.add("first");
        });
        strand.execute(() -> ran.add("late"));

        assertThat(ran).containsExactly("first", "second");
    }
}
