package io.hintio.bridge.internal.posix;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Eventually;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SharedWorkTest {
    private static final int CALLS = 10_000;

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final EventLoop loop = group.next();

    @AfterEach
    void stop() {
        group.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
    }

    @Test
    void eachCallIsMadeOnceWithAHelper() {
        expectEachCallOnce(task -> new Thread(task).start());
    }

    @Test
    void theLoopMakesEveryCallIfTheHelperNeverStarts() {
        expectEachCallOnce(task -> {});
    }

    @Test
    void theLoopMakesEveryCallIfThereIsNoThread() {
        expectEachCallOnce(task -> {
            throw new RejectedExecutionException();
        });
    }

    @Test
    void aSingleCallWakesNoThread() {
        AtomicInteger helpers = new AtomicInteger();
        SharedWork work = on(task -> helpers.incrementAndGet());
        CompletableFuture<Boolean> onLoop = new CompletableFuture<>();

        loop.execute(() -> work.add(() -> onLoop.complete(loop.inEventLoop())));

        assertThat(onLoop.join()).isTrue();
        assertThat(helpers).hasValue(0);
    }

    @Test
    void anEndlessChainOfCallsLetsATimerRun() {
        SharedWork work = on(task -> {});
        AtomicInteger made = new AtomicInteger();
        CompletableFuture<Integer> madeBeforeTheTimer = new CompletableFuture<>();
        Runnable chain = new Runnable() {
            @Override
            public void run() {
                if (made.incrementAndGet() < CALLS) {
                    loop.execute(() -> work.add(this));
                }
            }
        };

        loop.execute(() -> {
            loop.schedule(() -> madeBeforeTheTimer.complete(made.get()), 0, TimeUnit.NANOSECONDS);
            work.add(chain);
        });

        assertThat(madeBeforeTheTimer.join()).isLessThan(CALLS / 10);
        Eventually.until("the chain's end", () -> made.get() == CALLS);
    }

    private void expectEachCallOnce(Executor pool) {
        SharedWork work = on(pool);
        Queue<Integer> made = new ConcurrentLinkedQueue<>();

        loop.execute(() -> IntStream.range(0, CALLS).forEach(call -> work.add(() -> made.add(call))));

        Eventually.until("the calls", () -> made.size() >= CALLS);
        assertThat(made.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, CALLS).boxed().toList());
    }

    private SharedWork on(Executor pool) {
        return new SharedWork(loop, pool);
    }
}
