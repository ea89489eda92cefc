package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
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

    /** The result of the work, or of the same work for this path that is already under way. A cancel ends the wait. */
    Mono<T> call(Path path, Cancellation cancellation, Callable<T> work) {
        return Mono.create(sink -> {
            Shared shared;
            Waiter waiter;
            boolean first;
            synchronized (this) {
                first = !unfinished.containsKey(path);
                // The first waiter is counted as the call itself.
                if (!first) {
                    mount.queue().admit();
                }
                shared = unfinished.computeIfAbsent(path, Shared::new);
                waiter = new Waiter(shared, cancellation, sink, !first);
                shared.waiters.add(waiter);
            }
            if (first) {
                mount.call(kind, path, shared.cancellation, work).subscribe(shared::succeed, shared::fail);
            }
            cancellation.listen(waiter);
        });
    }

    private final class Shared {
        final Path path;
        final Cancellation cancellation = new Cancellation();
        final Set<Waiter> waiters = new LinkedHashSet<>();

        Shared(Path path) {
            this.path = path;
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
                    // A call that still waits fails at once and so ends. One in flight stays, for later callers.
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
        private final boolean counted;

        Waiter(Shared shared, Cancellation cancellation, MonoSink<T> sink, boolean counted) {
            this.shared = shared;
            this.cancellation = cancellation;
            this.sink = sink;
            this.counted = counted;
        }

        /** The cancel. */
        @Override
        public void run() {
            if (shared.remove(this)) {
                end().error(Cancellation.failure());
            }
        }

        MonoSink<T> end() {
            cancellation.forget(this);
            if (counted) {
                mount.queue().release();
            }
            return sink;
        }
    }
}
