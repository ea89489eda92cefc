package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.runtime.BufferMemory;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Writes a publisher's buffers one after another. Each is copied before {@code onNext} returns, and the next is asked
 * for only while few chunks are unwritten.
 */
public final class WriteBehind extends Operation implements CoreSubscriber<ByteBuffer> {
    private static final int MAX_UNWRITTEN_CHUNKS = 8;

    private final Publisher<? extends ByteBuffer> source;
    private final Context context;
    private final Staging staging;
    private final AtomicBoolean paused = new AtomicBoolean();
    private volatile @Nullable Subscription upstream;
    private volatile @Nullable Throwable sourceFailure;
    private volatile boolean stopping;

    // Loop only.
    private boolean running;
    private boolean submitting;
    private boolean writeFailed;
    private long written;
    private @Nullable HintIOException failure;

    private WriteBehind(OpenFile file, long offset, Publisher<? extends ByteBuffer> source, ContextView context) {
        super(file, Kind.WRITING_PARENT, "write", offset, Long.MAX_VALUE);
        this.source = source;
        this.context = Context.of(context);
        this.staging = new Staging(file.resources().buffers(), offset);
    }

    /** The bytes written, once all are. An error of the source is passed on as it is, after the bytes before it. */
    public static Mono<Long> write(OpenFile file, long offset, Publisher<? extends ByteBuffer> source) {
        return Mono.deferContextual(context -> {
            WriteBehind writer = new WriteBehind(file, offset, source, context);
            return new OperationMono(file, "write", () -> writer).onErrorMap(writer::asReported);
        });
    }

    @SuppressWarnings("ReferenceEquality") // the very exception that the source signalled
    private Throwable asReported(Throwable error) {
        Throwable original = sourceFailure;
        return original != null && error.getCause() == original ? original : error;
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    protected void start() {
        running = true;
        try {
            source.subscribe(this);
        } catch (Throwable thrown) {
            sourceThrew(thrown);
        }
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        if (!Operators.validate(upstream, subscription)) {
            return;
        }
        upstream = subscription;
        if (stopping) {
            subscription.cancel();
        } else {
            requestNext();
        }
    }

    @Override
    public void onNext(ByteBuffer buffer) {
        requireNonNull(buffer, "the source gave a null buffer");
        int filled;
        try {
            filled = staging.add(
                    buffer, file.hints().get(HintTable.IND_WR_BUFFER_SIZE).intValue());
        } catch (RuntimeException | OutOfMemoryError thrown) {
            sourceThrew(Failures.during("write", file.spec().name(), thrown));
            return;
        }
        if (filled > 0) {
            file.loop().runUnlessEnded(this::submitFull);
        }
        paused.set(true);
        resume();
    }

    /** Both the producer and the loop get here; the flag lets one of them ask. */
    private void resume() {
        if (!stopping
                && !isCancelled()
                && staging.unwritten() < MAX_UNWRITTEN_CHUNKS
                && paused.compareAndSet(true, false)) {
            requestNext();
        }
    }

    private void requestNext() {
        try {
            requireNonNull(upstream).request(1);
        } catch (Throwable thrown) {
            // Reactor's operators throw an Error on, where they would signal an exception.
            sourceThrew(thrown);
        }
    }

    private void sourceThrew(Throwable thrown) {
        Subscription subscription = upstream;
        onError(thrown);
        if (subscription != null) {
            Loop.guarded(subscription::cancel);
        }
    }

    @Override
    public void onComplete() {
        if (sourceFailure == null) {
            file.loop().runUnlessEnded(() -> stop(null));
        }
    }

    @Override
    public void onError(Throwable error) {
        sourceFailure = requireNonNull(error);
        file.loop()
                .runUnlessEnded(
                        () -> stop(new HintIOException(ErrorClass.IO, "the source failed: " + error, null, error)));
    }

    @Override
    public void cancel() {
        super.cancel();
        file.loop().runUnlessEnded(() -> stop(null));
    }

    @Override
    protected void flush() {
        staging.flush();
        submitFull();
    }

    @Override
    protected void fileClosing() {
        stop(new HintIOException(ErrorClass.CLOSED, "the file was closed before the stream ended"));
    }

    /** Takes no more from the source. What was accepted is still written, unless this was cancelled. */
    private void stop(@Nullable HintIOException cause) {
        if (!stopping) {
            stopping = true;
            failure = cause;
            staging.seal();
            Subscription subscription = upstream;
            if (subscription != null && sourceFailure == null && (cause != null || isCancelled())) {
                Loop.guarded(subscription::cancel);
            }
        }
        submitFull();
    }

    private void submitFull() {
        // A write of a failed file ends as it is submitted, and would otherwise recurse once per chunk.
        if (submitting) {
            return;
        }
        submitting = true;
        for (Staging.Chunk chunk = staging.poll(); chunk != null; chunk = staging.poll()) {
            submit(chunk);
        }
        submitting = false;
        if (running && stopping && staging.unwritten() == 0) {
            running = false;
            end(written, failure);
        }
    }

    private void submit(Staging.Chunk chunk) {
        Operation write = RangeOperation.write(file, chunk.offset, BufferMemory.source(chunk.bytes.flip()));
        submitChild(write, (count, failed) -> {
            staging.release(chunk);
            written += count;
            if (failed != null) {
                // It outranks the source's error, which would imply that the bytes before it are written.
                failure = writeFailed ? failure : failed;
                writeFailed = true;
                stop(failed);
            }
            resume();
            submitFull();
        });
    }
}
