package io.hintio.testing;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.Fault.Effect;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;

/** One descriptor of a {@link FaultyDriver}. */
final class FaultyFile implements DriverFile {
    private final FaultyDriver driver;
    private final OpenRequest request;
    private final DriverFile real;
    private final AtomicInteger inFlight = new AtomicInteger();
    private boolean closed;

    FaultyFile(FaultyDriver driver, OpenRequest request, DriverFile real) {
        this.driver = driver;
        this.request = request;
        this.real = real;
    }

    @Override
    public long sizeAtOpen() {
        return real.sizeAtOpen();
    }

    @Override
    public Kind kind() {
        return real.kind();
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return real.identity();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return real.permissionsAtOpen();
    }

    @Override
    public void appendFromNowOn(Completion completion) {
        real.appendFromNowOn(completion);
    }

    @Override
    public void stopWaiting() {
        real.stopWaiting();
    }

    @Override
    public boolean transfersOnThreads() {
        return real.transfersOnThreads();
    }

    @Override
    public void refresh(Completion completion) {
        make(call(DriverCall.Kind.REFRESH, 0, 0, null), completion, (effect, done) -> real.refresh(done));
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        make(
                transfer(DriverCall.Kind.READ, offset, target),
                completion,
                (effect, done) -> real.read(offset, shortened(target, effect), done));
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        make(
                transfer(DriverCall.Kind.WRITE, offset, source),
                completion,
                (effect, done) -> real.write(offset, shortened(source, effect), done));
    }

    @Override
    public void size(Completion completion) {
        make(call(DriverCall.Kind.SIZE, 0, 0, null), completion, (effect, done) -> real.size(done));
    }

    @Override
    public void resize(long size, Completion completion) {
        make(call(DriverCall.Kind.RESIZE, 0, size, null), completion, (effect, done) -> real.resize(size, done));
    }

    @Override
    public void allocate(long size, Completion completion) {
        make(call(DriverCall.Kind.ALLOCATE, 0, size, null), completion, (effect, done) -> real.allocate(size, done));
    }

    @Override
    public void seekData(long offset, Completion completion) {
        make(call(DriverCall.Kind.SEEK, offset, 0, null), completion, (effect, done) -> real.seekData(offset, done));
    }

    @Override
    public void seekHole(long offset, Completion completion) {
        make(call(DriverCall.Kind.SEEK, offset, 0, null), completion, (effect, done) -> real.seekHole(offset, done));
    }

    @Override
    public void advise(Advice advice, Completion completion) {
        make(call(DriverCall.Kind.ADVISE, 0, 0, advice), completion, (effect, done) -> real.advise(advice, done));
    }

    @Override
    public void tryLock(long offset, long length, boolean exclusive, Completion completion) {
        make(
                call(DriverCall.Kind.LOCK, offset, length, exclusive),
                completion,
                (effect, done) -> real.tryLock(offset, length, exclusive, done));
    }

    @Override
    public void unlock(long offset, long length, Completion completion) {
        make(
                call(DriverCall.Kind.UNLOCK, offset, length, null),
                completion,
                (effect, done) -> real.unlock(offset, length, done));
    }

    @Override
    public void sync(Completion completion) {
        make(call(DriverCall.Kind.SYNC, 0, 0, null), completion, (effect, done) -> real.sync(done));
    }

    @Override
    public void close(Completion completion) {
        driver.require(inFlight.get() == 0, "a close while calls are in flight");
        make(call(DriverCall.Kind.CLOSE, 0, 0, null), completion, (effect, done) -> real.close(done));
        closed = true;
    }

    private DriverCall transfer(DriverCall.Kind kind, long offset, ByteBuffer buffer) {
        driver.require(buffer.hasRemaining(), "an empty transfer");
        driver.require(buffer.isDirect() && buffer.position() == 0, "a buffer on the heap or not at position 0");
        return call(kind, offset, buffer.remaining(), request);
    }

    private DriverCall call(DriverCall.Kind kind, long offset, long length, Object detail) {
        driver.require(request.eventLoop().inEventLoop(), "a call off the file's loop");
        driver.require(!closed, "a call after the close");
        return new DriverCall(kind, request.path(), offset, length, detail);
    }

    private static ByteBuffer shortened(ByteBuffer buffer, Effect effect) {
        return buffer.remaining() > effect.maxBytes() ? buffer.slice(0, effect.maxBytes()) : buffer;
    }

    private void make(DriverCall call, Completion completion, BiConsumer<Effect, Completion> primitive) {
        inFlight.incrementAndGet();
        Effect effect;
        try {
            effect = driver.arrive(call);
        } catch (Error thrownByAFault) {
            call.ended(0, Failures.of(thrownByAFault));
            inFlight.decrementAndGet();
            throw thrownByAFault;
        }
        Completion done = new Report(call, effect, completion);
        Runnable pass = () -> {
            boolean replaced = effect.errno() != null || effect.answer() != null || effect.maxBytes() == 0;
            try {
                if (replaced && call.kind() != DriverCall.Kind.CLOSE) {
                    done.succeed(effect.answer() != null ? effect.answer() : 0);
                } else {
                    primitive.accept(effect, done);
                }
            } catch (RuntimeException thrown) {
                done.fail(Failures.of(thrown));
            }
        };
        if (effect.before().isDone()) {
            pass.run();
        } else {
            effect.before().thenRunAsync(pass, request.eventLoop());
        }
    }

    private final class Report implements Completion {
        private final DriverCall call;
        private final Effect effect;
        private final Completion completion;

        Report(DriverCall call, Effect effect, Completion completion) {
            this.call = call;
            this.effect = effect;
            this.completion = completion;
        }

        @Override
        public void succeed(long result) {
            if (effect.errno() != null) {
                fail(new HintIOException(effect.errno()));
            } else {
                tell(result, null, () -> completion.succeed(result));
            }
        }

        @Override
        public void fail(HintIOException failure) {
            tell(0, failure, () -> completion.fail(failure));
        }

        private void tell(long result, HintIOException failure, Runnable signal) {
            effect.after().thenRun(() -> {
                call.ended(result, failure);
                inFlight.decrementAndGet();
                signal.run();
            });
        }
    }
}
