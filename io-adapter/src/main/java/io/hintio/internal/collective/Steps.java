package io.hintio.internal.collective;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Ending;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Strand;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Tracks the messages, file operations and buffers that one rank's two-phase transfer has outstanding. It and all the
 * rank's {@link Roles} live on one {@link Strand}, because their copying would hold up a loop.
 *
 * <p>After the first failure, no step's callback runs any more. This class waits for the file operations to end, and
 * then announces the failure. The group reacts by failing the messages that still wait. Once those have ended too, the
 * transfer is over.
 */
final class Steps {
    private final BufferPool pool;
    private final Collective collective;
    private final Strand strand;
    private final Set<Lease> leases = new HashSet<>();
    private int outstanding;
    private int operations;
    private boolean announced;
    private @Nullable HintIOException failure;

    Steps(BufferPool pool, Collective collective, Strand strand) {
        this.pool = pool;
        this.collective = collective;
        this.strand = strand;
    }

    /** Runs a step after those that are due. The first may be given from any thread. */
    void later(Runnable step) {
        outstanding++;
        strand.execute(() -> ended(null, step));
    }

    /** Subscribes to a step that signals on the strand, and passes its value on unless something has failed. */
    <T> void await(Mono<T> step, Consumer<T> then) {
        outstanding++;
        Ending.of(step, (value, error) -> ended(error, () -> then.accept(requireNonNull(value))));
    }

    /** The same for a step without a value. */
    void after(Mono<?> step, Runnable then) {
        outstanding++;
        Ending.of(step, (value, error) -> ended(error, then));
    }

    /** Begins a wait that lasts until it is ended or {@code failing} fails. {@code look} runs whenever it is woken. */
    Wait waitFor(Mono<Void> failing, Runnable look) {
        outstanding++;
        Wait wait = new Wait(look);
        Ending.of(failing, (value, error) -> wait.end(error));
        return wait;
    }

    /** A wait for other ranks in shared memory. */
    final class Wait implements Runnable {
        private final Runnable look;
        private boolean watching;
        private boolean over;

        private Wait(Runnable look) {
            this.look = look;
        }

        /** Has it woken once the long at the index differs from {@code seen}, unless a wake is on its way. */
        void untilChanged(ByteBuffer memory, int index, long seen) {
            if (!watching && !over) {
                watching = true;
                strand.whenChanged(memory, index, seen, this, this::end);
            }
        }

        @Override
        public void run() {
            watching = false;
            if (!over) {
                outstanding++;
                ended(null, look);
            }
        }

        void end() {
            end(null);
        }

        private void end(@Nullable Throwable error) {
            if (!over) {
                over = true;
                ended(error, () -> {});
            }
        }
    }

    /** Has the file's loop run an operation. */
    void perform(Operation child, LongConsumer then) {
        if (failure != null) {
            // Start no I/O after a failure. Once that is announced, the buffers may go back to the pool.
            return;
        }
        collective.submit(
                child,
                (count, failed) -> strand.execute(() -> {
                    operations--;
                    ended(failed, () -> then.accept(count));
                }));
        outstanding++;
        operations++;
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
     * Releases the buffers that are still borrowed. Call it only after the end or the announcement of a failure, when
     * neither the kernel nor the transport uses them.
     */
    void returnBuffers() {
        leases.forEach(Lease::release);
        leases.clear();
    }

    private void ended(@Nullable Throwable error, Runnable then) {
        if (failure == null) {
            failure = error != null ? Failures.of(error) : collective.cancellation();
        }
        if (failure == null) {
            try {
                then.run();
            } catch (Throwable thrown) {
                failure = failure == null ? Failures.of(thrown) : failure;
            }
        }
        if (--outstanding == 0) {
            strand.close();
            collective.finish(failure);
        } else if (failure != null && operations == 0 && !announced) {
            announced = true;
            HintIOException cause = failure;
            // Only after the running task, which may yet take memory or begin a wait.
            strand.execute(() -> {
                strand.forgetCounters();
                collective.announce(cause);
            });
        }
    }
}
