package io.hintio.internal.threads;

import static java.util.Objects.requireNonNullElse;

import io.hintio.internal.runtime.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Schedulers;

/** How a thread waits. An interrupt never ends the wait, and the thread's interrupt flag stays set. */
public final class Waiting {
    /** Until hintio has loaded Reactor and Vert.x itself, it asks them only about threads of their own classes. */
    private static volatile boolean asksAboutEveryThread;

    private static final ClassValue<Boolean> OF_A_FRAMEWORK = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            boolean found =
                    type.getName().endsWith(".VertxThread") || type.getName().endsWith(".NonBlocking");
            for (Class<?> implemented : type.getInterfaces()) {
                found |= get(implemented);
            }
            return found || (type.getSuperclass() != null && get(type.getSuperclass()));
        }
    };

    private Waiting() {}

    public static void frameworksLoaded() {
        asksAboutEveryThread = true;
    }

    /** Whether the calling thread is one that must never wait. */
    public static boolean isForbidden() {
        Class<?> type = Thread.currentThread().getClass();
        return (asksAboutEveryThread || (type != Thread.class && OF_A_FRAMEWORK.get(type)))
                && (io.vertx.core.Context.isOnEventLoopThread() || Schedulers.isInNonBlockingThread());
    }

    /** Throws on a thread that must never wait. */
    public static void refuseLoop() {
        if (isForbidden()) {
            throw new IllegalStateException("a call that waits would block this event loop; use ParallelFile there");
        }
    }

    /** Gives the future's value, or throws its failure as it is. */
    public static <T extends @Nullable Object> T join(CompletableFuture<T> started) {
        try {
            return started.join();
        } catch (CompletionException wrapped) {
            Throwable failure = requireNonNullElse(wrapped.getCause(), wrapped);
            if (failure instanceof Error fatal) {
                throw fatal;
            }
            throw failure instanceof RuntimeException unchecked ? unchecked : Failures.of(failure);
        }
    }

    /** Waits on a monitor that the calling thread holds. */
    public static void until(Object monitor, BooleanSupplier condition) {
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            try {
                monitor.wait();
            } catch (InterruptedException kept) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public static void pause(long nanos) {
        boolean interrupted = false;
        long end = System.nanoTime() + nanos;
        for (long left = nanos; left > 0; left = end - System.nanoTime()) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(left);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
