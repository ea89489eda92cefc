package io.hintio.testing;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.LoopCalls.Completion;
import io.hintio.testing.DriverCall.Kind;
import io.hintio.testing.Fault.Effect;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** One call on its way through the faults of a {@link FaultyDriver}, on a thread that blocks or on an event loop. */
final class Passage {
    private final FaultyDriver driver;
    private final DriverCall call;
    private final AtomicInteger inFlight;
    private final List<Fault> counting = new ArrayList<>();
    private Effect effect = Effect.NONE;
    private boolean struck;

    /** The real driver's blocking method. */
    interface Blocking<T> {
        T make() throws IOException;
    }

    Passage(FaultyDriver driver, DriverCall call) {
        this(driver, call, new AtomicInteger());
    }

    /** Records the call and shows it to the faults. It counts as in flight until its outcome is told. */
    Passage(FaultyDriver driver, DriverCall call, AtomicInteger inFlight) {
        this.driver = driver;
        this.call = call;
        this.inFlight = inFlight;
        inFlight.incrementAndGet();
        try {
            driver.arrive(call, this);
        } catch (RuntimeException | Error thrownByAFault) {
            end(null, thrownByAFault);
            throw thrownByAFault;
        }
    }

    void countedBy(Fault fault) {
        counting.add(fault);
    }

    void strike(Effect more) {
        struck = true;
        effect = effect.and(more);
    }

    ByteBuffer shortened(ByteBuffer buffer) {
        return buffer.remaining() > effect.maxBytes() ? buffer.slice(0, effect.maxBytes()) : buffer;
    }

    /** Makes the call on this thread, which waits while it is held, whatever interrupts it. */
    <T> T block(Blocking<T> real) throws IOException {
        T result = null;
        Throwable failure = null;
        try {
            effect.before().join();
            result = isReplaced() ? replacement() : real.make();
            if (effect.errno() != null) {
                throw new HintIOException(effect.errno());
            }
            return result;
        } catch (IOException | RuntimeException | Error thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            effect.after().join();
            end(result, failure);
        }
    }

    /**
     * Attempts the call without blocking the loop. If the real driver declines, the call is taken back. But one that a
     * fault has struck cannot be, so it is finished on the pool.
     */
    <T> void attempt(
            Executor loop, Executor pool, Consumer<Completion<T>> real, Blocking<T> instead, Completion<T> completion) {
        Report<T> report = new Report<>(pool, instead, completion);
        Runnable pass = () -> {
            try {
                if (isReplaced()) {
                    report.succeed(replacement());
                } else {
                    real.accept(report);
                }
            } catch (RuntimeException thrown) {
                report.fail(Failures.of(thrown));
            }
        };
        if (effect.before().isDone()) {
            pass.run();
        } else {
            effect.before().thenRunAsync(pass, loop);
        }
    }

    private boolean isReplaced() {
        return call.kind() != Kind.CLOSE
                && (effect.errno() != null || effect.answer() != null || effect.maxBytes() == 0);
    }

    @SuppressWarnings("unchecked") // only calls that give a Long may be answered, and a failed one's result is dropped
    private <T> T replacement() {
        return effect.errno() != null ? null : (T) (effect.answer() != null ? effect.answer() : Long.valueOf(0));
    }

    private void end(Object result, Throwable failure) {
        call.ended(result instanceof Long count ? count : 0, failure == null ? null : Failures.of(failure));
        inFlight.decrementAndGet();
    }

    private final class Report<T> implements Completion<T> {
        private final Executor pool;
        private final Blocking<T> instead;
        private final Completion<T> completion;

        Report(Executor pool, Blocking<T> instead, Completion<T> completion) {
            this.pool = pool;
            this.instead = instead;
            this.completion = completion;
        }

        @Override
        public void succeed(T result) {
            if (effect.errno() != null) {
                fail(new HintIOException(effect.errno()));
            } else {
                tell(result, null, () -> completion.succeed(result));
            }
        }

        @Override
        public void fail(HintIOException failure) {
            tell(null, failure, () -> completion.fail(failure));
        }

        @Override
        public void decline() {
            if (struck) {
                pool.execute(this::finishByBlocking);
            } else {
                counting.forEach(Fault::uncount);
                driver.forget(call);
                inFlight.decrementAndGet();
                completion.decline();
            }
        }

        private void finishByBlocking() {
            try {
                succeed(instead.make());
            } catch (IOException | RuntimeException thrown) {
                fail(Failures.of(thrown));
            }
        }

        private void tell(T result, HintIOException failure, Runnable signal) {
            effect.after().thenRun(() -> {
                end(result, failure);
                signal.run();
            });
        }
    }
}
