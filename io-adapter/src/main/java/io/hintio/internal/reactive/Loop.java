package io.hintio.internal.reactive;

import io.hintio.core.internal.signal.Escapes;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.LoopCalls;
import io.netty.channel.EventLoop;
import io.netty.util.internal.InternalThreadLocalMap;
import io.netty.util.internal.ThreadExecutorMap;
import io.vertx.core.internal.ContextInternal;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** A file's event loop, with the Vert.x context that its signals run on. */
public final class Loop implements Executor {
    private static final Logger LOG = Logs.of(Loop.class);

    private static final int TASKS_PER_CLOCK = 16;

    private final ContextInternal context;
    private final EventLoop eventLoop;
    private final Map<String, Map<EventLoop, LoopCalls>> driverCalls;

    // Loop thread only.
    private final Queue<Runnable> deferred = new ArrayDeque<>(1);
    private boolean draining;
    private final TimeSlice slice;

    Loop(ContextInternal context, Map<String, Map<EventLoop, LoopCalls>> driverCalls) {
        this.driverCalls = driverCalls;
        this.context = context;
        this.eventLoop = context.nettyEventLoop();
        this.slice = new TimeSlice(eventLoop);
    }

    /** As {@link Waiting#isForbidden}, and also true on the event loops of other libraries that run on Netty. */
    public static boolean mayBeAnyEventLoop() {
        return Waiting.isForbidden()
                // Asking any other thread would leave Netty's thread-local map on it, and with that this class loader.
                || (InternalThreadLocalMap.getIfSet() != null && ThreadExecutorMap.currentExecutor() != null);
    }

    public EventLoop eventLoop() {
        return eventLoop;
    }

    /** The calls that the driver can attempt on this loop, if it has any. */
    public @Nullable LoopCalls callsOf(StartedDriver driver) {
        return driverCalls.getOrDefault(driver.name(), Map.of()).get(eventLoop);
    }

    public boolean inLoop() {
        return eventLoop.inEventLoop();
    }

    /** Queues the task, from any thread. */
    @Override
    public void execute(Runnable task) {
        eventLoop.execute(() -> dispatch(task));
    }

    /** Runs the task at once if this is the loop's thread, and queues it otherwise. */
    public void run(Runnable task) {
        if (inLoop()) {
            dispatch(task);
        } else {
            execute(task);
        }
    }

    /** As {@link #run}, for a task that has no purpose once the loop has ended, since its file is closed by then. */
    public void runUnlessEnded(Runnable task) {
        try {
            run(task);
        } catch (RejectedExecutionException ended) {
            LOG.debug("A signal arrived after its event loop ended", ended);
        }
    }

    /** Runs the task on the loop after a delay. */
    public void schedule(Runnable task, long delayNanos) {
        eventLoop.schedule(() -> dispatch(task), delayNanos, TimeUnit.NANOSECONDS);
    }

    /** From the loop's thread: runs the task once the stack has unwound, without starving the loop's other work. */
    public void defer(Runnable task) {
        deferred.add(task);
        if (!draining) {
            draining = true;
            execute(this::drain);
        }
    }

    /**
     * From any thread: queues the task, and lets timers and sockets run if such tasks add up to a long time. Other
     * threads could otherwise keep the loop's queue from ever being empty.
     */
    public void executeFairly(Runnable task) {
        eventLoop.execute(() -> defer(task));
    }

    /** Gives a subscriber its signal: as {@link #run} does or, once the loop has ended, on the calling thread. */
    public void signal(Runnable signal) {
        try {
            run(signal);
        } catch (RejectedExecutionException ended) {
            signal.run();
        }
    }

    /** The future's outcome, by {@link #signal(Runnable)}. Cancel leaves the future alone. */
    public <T> Mono<T> signal(CompletionStage<T> future) {
        return Escapes.guard(Mono.create(sink -> signal(future, sink)));
    }

    /** The same, for a sink. */
    public <T> void signal(CompletionStage<T> future, MonoSink<T> sink) {
        future.whenComplete((value, failure) -> signal(() -> Escapes.signal(
                sink, failure == null ? () -> sink.success(value) : () -> sink.error(Failures.of(failure)))));
    }

    private void drain() {
        long counted = System.nanoTime();
        int count = 0;
        for (Runnable task = deferred.poll(); task != null; task = deferred.poll()) {
            guarded(task);
            // Reading the clock costs as much as a small task. So it is read after 1, 2, 4 and 8 tasks, and then after
            // every 16.
            count++;
            if (Integer.bitCount(count) == 1 || count % TASKS_PER_CLOCK == 0) {
                long now = System.nanoTime();
                slice.spend(now - counted);
                counted = now;
                if (slice.isOver()) {
                    slice.yieldThen(() -> dispatch(this::drain));
                    return;
                }
            }
        }
        slice.spend(System.nanoTime() - counted);
        draining = false;
    }

    private void dispatch(Runnable task) {
        ContextInternal previous = context.beginDispatch();
        try {
            guarded(task);
        } finally {
            context.endDispatch(previous);
        }
    }

    /** Runs users' code. What it throws must not reach the loop, where it would stall or break other files. */
    public static void guarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            LOG.error("A task on the event loop threw", thrown);
        }
    }
}
