package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.internal.runtime.WaitingCaller;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Lets all who want the same answer from a mount wait for one call. It is never made if all of them cancel first. */
final class SharedCalls<T> {
    private final Mount mount;
    private final NameCall kind;

    /** Guarded by this, as are the calls' waiters. */
    private final Map<Path, Shared> unfinished = new HashMap<>();

    SharedCalls(Mount mount, NameCall kind) {
        this.mount = mount;
        this.kind = kind;
    }

    /**
     * Runs the work, or joins the same work for this path if it is under way. A cancel ends only this caller's wait.
     *
     * @param known gives the cached answer, or null if there is none. The work must store its answer in that cache, so
     *     that a caller who arrives just after the work has ended does not repeat it.
     */
    Mono<T> call(Path path, Cancellation cancellation, Supplier<@Nullable T> known, Callable<T> work) {
        return Mono.create(sink -> {
            T answer;
            Waiter waiter;
            synchronized (this) {
                answer = known.get();
                waiter = answer == null ? join(path, cancellation, sink) : null;
            }
            if (waiter == null) {
                sink.success(answer);
                return;
            }
            if (waiter.first) {
                Shared shared = waiter.shared;
                mount.call(kind, path, shared.cancellation, work).subscribe(shared::succeed, shared::fail);
            }
            cancellation.listen(waiter);
        });
    }

    private Waiter join(Path path, Cancellation cancellation, MonoSink<T> sink) {
        boolean first = !unfinished.containsKey(path);
        // Each waiter counts against the mount's limit. The first is counted when its call is queued.
        if (!first) {
            mount.queue().admit();
        }
        Shared shared = unfinished.computeIfAbsent(path, unknown -> new Shared(path, cancellation.caller()));
        Waiter waiter = new Waiter(shared, cancellation, sink, first);
        waiter.shared.waiters.add(waiter);
        return waiter;
    }

    private final class Shared {
        final Path path;
        final Cancellation cancellation;
        final Set<Waiter> waiters = new LinkedHashSet<>();

        /** If the first waiter's thread is blocked anyway, it makes the call. */
        Shared(Path path, @Nullable WaitingCaller caller) {
            this.path = path;
            this.cancellation = new Cancellation(caller);
        }

        void succeed(T result) {
            end().forEach(waiter -> Loop.guarded(() -> waiter.end().success(result)));
        }

        void fail(Throwable failure) {
            HintIOException typed = Failures.of(failure);
            // Each gets a copy, since subscribers add to the exceptions that they get.
            end().forEach(waiter -> Loop.guarded(() -> waiter.end().error(typed.withReason(typed.reason()))));
        }

        private List<Waiter> end() {
            synchronized (SharedCalls.this) {
                unfinished.remove(path, this);
                List<Waiter> all = List.copyOf(waiters);
                waiters.clear();
                return all;
            }
        }

        /** Returns false if the waiter has been given its answer. */
        boolean remove(Waiter waiter) {
            synchronized (SharedCalls.this) {
                if (!waiters.remove(waiter)) {
                    return false;
                }
                if (waiters.isEmpty()) {
                    // This withdraws the call if it is still queued. A call in flight goes on, and later callers can
                    // join it.
                    cancellation.cancel();
                }
                return true;
            }
        }
    }

    private final class Waiter implements Runnable {
        private final Shared shared;
        private final Cancellation cancellation;
        private final MonoSink<T> sink;
        private final boolean first;

        Waiter(Shared shared, Cancellation cancellation, MonoSink<T> sink, boolean first) {
            this.shared = shared;
            this.cancellation = cancellation;
            this.sink = sink;
            this.first = first;
        }

        /** Runs when this waiter's caller cancels. */
        @Override
        public void run() {
            if (shared.remove(this)) {
                end().error(Cancellation.failure());
            }
        }

        MonoSink<T> end() {
            cancellation.forget(this);
            if (!first) {
                mount.queue().release();
            }
            return sink;
        }
    }
}
