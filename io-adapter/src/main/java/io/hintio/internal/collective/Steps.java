package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Ending;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.Outcome;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Lookout;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Tracks the messages, file operations and buffers that one collective transfer has outstanding. Loop only.
 *
 * <p>After the first failure, no step's callback runs any more. This class waits for the file operations to end, and
 * then announces the failure. The group reacts by failing the messages that still wait. Once those have ended too, the
 * transfer is over.
 */
final class Steps {
    /** The collective that takes the steps. */
    interface Owner {
        void submit(Operation child, Outcome outcome);

        /** Why no further step may be taken, if the call was cancelled. */
        @Nullable
        HintIOException cancellation();

        /** Tells the other ranks that this one has failed. */
        void announce(HintIOException failure);

        /** Nothing is outstanding any more. */
        void finish(@Nullable HintIOException failure);
    }

    private final BufferPool pool;
    private final Owner owner;
    private final Set<Lease> leases = new HashSet<>();
    private int outstanding;
    private int operations;
    private boolean announced;
    private @Nullable HintIOException failure;

    Steps(BufferPool pool, Owner owner) {
        this.pool = pool;
        this.owner = owner;
    }

    void begin(Runnable first) {
        outstanding++;
        ended(null, first);
    }

    /** Subscribes to a step that gives a value, and passes the value to {@code then} unless something has failed. */
    <T> void await(Mono<T> step, Consumer<T> then) {
        outstanding++;
        Ending.of(step, (value, error) -> ended(error, () -> then.accept(requireNonNull(value))));
    }

    /** As {@link #await}, for a step that works on other threads. A failure is announced only once it has ended. */
    <T> void awaitWork(Mono<T> step, Loop loop, Consumer<T> then) {
        outstanding++;
        operations++;
        Ending.of(
                step,
                (value, error) -> loop.signal(() -> {
                    operations--;
                    ended(error, () -> then.accept(requireNonNull(value)));
                }));
    }

    /** Subscribes to a step, and runs {@code then} when it completes unless something has failed. */
    void after(Mono<?> step, Runnable then) {
        outstanding++;
        Ending.of(step, (value, error) -> ended(error, then));
    }

    /** Begins a wait that lasts until it is ended or {@code failing} fails. {@code look} runs whenever it is woken. */
    Wait waitFor(Mono<Void> failing, Loop loop, Runnable look) {
        outstanding++;
        Wait wait = new Wait(loop, look);
        Ending.of(failing, (value, error) -> wait.end(error));
        return wait;
    }

    /** A wait for other ranks in shared memory. Running it, on any thread, wakes it. */
    final class Wait implements Runnable {
        private final Loop loop;
        private final Runnable look;
        private Lookout.@Nullable Watch watch;
        private boolean over;

        private Wait(Loop loop, Runnable look) {
            this.loop = loop;
            this.look = look;
        }

        /** Notes what will wake it next. */
        void on(Lookout.Watch next) {
            watch = next;
        }

        boolean isOn() {
            return watch != null;
        }

        @Override
        public void run() {
            loop.executeFairly(() -> {
                watch = null;
                if (!over) {
                    begin(look);
                }
            });
        }

        void end() {
            end(null);
        }

        private void end(@Nullable Throwable error) {
            if (!over) {
                over = true;
                if (watch != null) {
                    watch.cancel();
                }
                ended(error, () -> {});
            }
        }
    }

    void perform(Operation child, LongConsumer then) {
        if (failure != null) {
            // Start no I/O after a failure. Once that is announced, the buffers may go back to the pool.
            return;
        }
        outstanding++;
        operations++;
        owner.submit(child, (count, failed) -> {
            operations--;
            ended(failed, () -> then.accept(count));
        });
    }

    Lease borrow(long bytes) {
        Lease lease = pool.take(Math.toIntExact(bytes));
        leases.add(lease);
        return lease;
    }

    /** Borrows up to this many bytes. The buffer is smaller if the memory budget is short, down to one page. */
    Lease borrowUpTo(long bytes) {
        Lease lease = pool.takeUpTo(Math.toIntExact(bytes));
        leases.add(lease);
        return lease;
    }

    void giveBack(Lease lease) {
        leases.remove(lease);
        lease.release();
    }

    /**
     * Releases the buffers that are still borrowed. Call it only when neither the kernel nor the transport uses them.
     */
    void returnBuffers() {
        leases.forEach(Lease::release);
        leases.clear();
    }

    private void ended(@Nullable Throwable error, Runnable then) {
        if (failure == null && error != null) {
            failure = Failures.of(error);
        }
        failure = failure != null ? failure : owner.cancellation();
        if (failure == null) {
            try {
                then.run();
            } catch (Throwable thrown) {
                failure = failure == null ? Failures.of(thrown) : failure;
            }
        }
        if (--outstanding == 0) {
            owner.finish(failure);
        } else if (failure != null && operations == 0 && !announced) {
            announced = true;
            owner.announce(failure);
        }
    }
}
