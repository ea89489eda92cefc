package io.hintio.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * A thread that waits for a {@code Mono}, and meanwhile makes that work's blocking calls itself, one at a time. That
 * spares each call the hop to a pool thread and back. The work finds it in its subscriber's context.
 */
public final class WaitingCaller {
    private final Thread thread = Thread.currentThread();

    // Guarded by this.
    private @Nullable Runnable next;
    private boolean busy;
    private boolean ended;

    private WaitingCaller() {}

    /**
     * Runs the work and returns its value, or null if it has none. An interrupt does not end the wait, and the thread's
     * interrupt flag stays set.
     */
    public static <T> @Nullable T await(Mono<T> work) {
        refuseLoop();
        WaitingCaller caller = new WaitingCaller();
        CompletableFuture<T> outcome = new CompletableFuture<>();
        Ending.of(() -> work.contextWrite(Context.of(WaitingCaller.class, caller)), (value, failure) -> {
            if (failure == null) {
                outcome.complete(value);
            } else {
                // Wrapped, so that the future hands back exactly this failure, whatever its class.
                outcome.completeExceptionally(new CompletionException(failure));
            }
            caller.end();
        });
        caller.serve();
        return join(outcome);
    }

    /** Waits for work that was started earlier, and throws its failure as {@link #await} does. */
    public static <T> T join(CompletableFuture<T> started) {
        try {
            return started.join();
        } catch (CompletionException wrapped) {
            Throwable failure = requireNonNullElse(wrapped.getCause(), wrapped);
            if (failure instanceof Error fatal) {
                throw fatal;
            }
            throw failure instanceof RuntimeException unchecked ? unchecked : Exceptions.propagate(failure);
        }
    }

    /** Throws on a thread that must never wait. */
    public static void refuseLoop() {
        if (Loop.mustNotBlock()) {
            throw new IllegalStateException("a call that waits would block this event loop; use ParallelFile there");
        }
    }

    /** The thread that waits for the subscriber with this context, if one does. */
    public static @Nullable WaitingCaller of(ContextView context) {
        return context.getOrDefault(WaitingCaller.class, null);
    }

    /** Runs a task on the waiting thread if that is free, and otherwise on the pool. */
    public Executor orElse(Executor pool) {
        return task -> {
            if (!take(task)) {
                pool.execute(task);
            }
        };
    }

    /**
     * Accepts a task if the waiting thread is idle. It also accepts one that the waiting thread submits from the task
     * it is running, since that thread is about to become idle.
     */
    private synchronized boolean take(Runnable task) {
        if (ended || next != null || (busy && !thread.equals(Thread.currentThread()))) {
            return false;
        }
        next = task;
        notifyAll();
        return true;
    }

    private synchronized void end() {
        ended = true;
        notifyAll();
    }

    private void serve() {
        boolean interrupted = false;
        while (true) {
            Runnable task;
            synchronized (this) {
                busy = false;
                while (next == null && !ended) {
                    try {
                        wait();
                    } catch (InterruptedException kept) {
                        interrupted = true;
                    }
                }
                task = next;
                next = null;
                busy = true;
            }
            if (task == null) {
                break;
            }
            // The interrupt flag is cleared for now, since it would close any FileChannel that the task uses.
            interrupted |= Thread.interrupted();
            Loop.guarded(task);
        }
        if (interrupted) {
            thread.interrupt();
        }
    }
}
