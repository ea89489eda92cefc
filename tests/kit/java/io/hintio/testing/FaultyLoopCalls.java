package io.hintio.testing;

import io.hintio.core.HintIOException;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.OpenRequest;
import io.hintio.testing.DriverCall.Kind;
import io.netty.channel.EventLoop;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The attempts of one event loop at the calls of a {@link FaultyDriver}. */
record FaultyLoopCalls(FaultyBackend backend, EventLoop loop, Executor pool, LoopCalls real) implements LoopCalls {
    @Override
    public boolean opens(OpenRequest request) {
        return real.opens(request);
    }

    @Override
    public void open(OpenRequest request, Completion<DriverFile> completion) {
        requireOwnLoop();
        attempt(
                backend.opening(request),
                done -> real.open(request, done),
                () -> backend.real().open(request),
                new Relay<>(completion, file -> new FaultyFile(backend, request, file), () -> {}));
    }

    @Override
    public boolean serves(DriverFile file) {
        return real.serves(((FaultyFile) file).real);
    }

    @Override
    public void read(DriverFile file, long offset, ByteBuffer target, Completion<Long> completion) {
        FaultyFile faulty = served(file);
        Passage passage = faulty.transfer(Kind.READ, offset, target);
        ByteBuffer part = passage.shortened(target);
        attempt(
                passage,
                done -> real.read(faulty.real, offset, part, done),
                () -> faulty.real.read(offset, part),
                completion);
    }

    @Override
    public void write(DriverFile file, long offset, ByteBuffer source, Completion<Long> completion) {
        FaultyFile faulty = served(file);
        Passage passage = faulty.transfer(Kind.WRITE, offset, source);
        ByteBuffer part = passage.shortened(source);
        attempt(
                passage,
                done -> real.write(faulty.real, offset, part, done),
                () -> faulty.real.write(offset, part),
                completion);
    }

    @Override
    public void close(DriverFile file, Completion<Void> completion) {
        FaultyFile faulty = served(file);
        attempt(
                faulty.closing(),
                done -> real.close(faulty.real, done),
                faulty::closeReal,
                new Relay<>(completion, UnaryOperator.identity(), faulty::closeWasDeclined));
    }

    private <T> void attempt(
            Passage passage, Consumer<Completion<T>> first, Passage.Blocking<T> instead, Completion<T> completion) {
        passage.attempt(loop, pool, first, instead, completion);
    }

    private FaultyFile served(DriverFile file) {
        requireOwnLoop();
        return (FaultyFile) file;
    }

    private void requireOwnLoop() {
        backend.driver.require(loop.inEventLoop(), "an attempt off its loop");
    }

    private record Relay<T>(Completion<T> completion, UnaryOperator<T> onResult, Runnable onDecline)
            implements Completion<T> {
        @Override
        public void succeed(T result) {
            completion.succeed(onResult.apply(result));
        }

        @Override
        public void fail(HintIOException failure) {
            completion.fail(failure);
        }

        @Override
        public void decline() {
            onDecline.run();
            completion.decline();
        }
    }
}
