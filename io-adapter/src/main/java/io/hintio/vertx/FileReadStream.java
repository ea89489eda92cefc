package io.hintio.vertx;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.ReadAhead;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.Pipe;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.slf4j.Logger;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;

/**
 * A file, or a range of it, as a Vert.x stream.
 *
 * <p>Reading starts when a handler is set and runs a few buffers ahead of demand, each of at most
 * {@code ind_rd_buffer_size}. The handler gets the bytes in pieces that start small and grow while it keeps up. A
 * connection queues several pieces whatever their size, so small ones keep a slow client from holding much memory.
 *
 * <p>Handlers run on the context that made the stream and own the buffers that they get. What the handler throws fails
 * the stream. Removing the handler, as a failed pipe does, stops the reading and frees the buffers. The stream does not
 * close the file.
 */
public final class FileReadStream implements ReadStream<Buffer> {
    private static final Logger LOG = Logs.of(FileReadStream.class);

    private final Context context;
    private final ParallelFile file;

    // Guarded by this.
    private long position;
    private long remaining;
    private long demand = Long.MAX_VALUE;
    private boolean finished;
    private @Nullable Reading reading;
    private @Nullable Handler<Buffer> handler;
    private @Nullable Handler<Void> endHandler;
    private @Nullable Handler<Throwable> exceptionHandler;

    // Only on the context.
    private boolean proceeding;

    private FileReadStream(Context context, ParallelFile file, long offset, long length) {
        this.context = context;
        this.file = file;
        this.position = offset;
        this.remaining = length;
    }

    /** The whole file. */
    public static FileReadStream of(Vertx vertx, ParallelFile file) {
        return of(vertx, file, 0, Long.MAX_VALUE);
    }

    /** A range, or as much of it as the file has. */
    public static FileReadStream of(Vertx vertx, ParallelFile file, long offset, long length) {
        if (offset < 0 || length < 0) {
            throw new HintIOException(ErrorClass.ARG, "the offset " + offset + " or length " + length + " is negative")
                    .during("read", file.path());
        }
        return new FileReadStream(vertx.getOrCreateContext(), file, offset, length);
    }

    @Override
    public synchronized FileReadStream handler(@Nullable Handler<Buffer> handler) {
        this.handler = handler;
        if (handler == null && reading != null) {
            reading.cancel();
            reading = null;
        }
        return wake();
    }

    @Override
    public synchronized FileReadStream endHandler(@Nullable Handler<Void> handler) {
        endHandler = handler;
        return this;
    }

    @Override
    public synchronized FileReadStream exceptionHandler(@Nullable Handler<Throwable> handler) {
        exceptionHandler = handler;
        return this;
    }

    @Override
    public synchronized FileReadStream pause() {
        demand = 0;
        return this;
    }

    @Override
    public FileReadStream resume() {
        return fetch(Long.MAX_VALUE);
    }

    @Override
    public synchronized FileReadStream fetch(long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("the amount " + amount + " is negative");
        }
        demand = Operators.addCap(demand, amount);
        return wake();
    }

    /** If the pipe fails, it resets an HTTP request or response, so that the peer cannot take a part for the whole. */
    @Override
    public Pipe<Buffer> pipe() {
        return new ResettingPipe(ReadStream.super.pipe());
    }

    /** As {@link #pipe()}. */
    @Override
    public Future<Void> pipeTo(WriteStream<Buffer> destination) {
        return pipe().to(destination);
    }

    private FileReadStream wake() {
        context.runOnContext(ignored -> proceed());
        return this;
    }

    /** On the stream's context: does whatever is due. */
    private void proceed() {
        if (proceeding) {
            return;
        }
        proceeding = true;
        try {
            for (Runnable step = nextStep(); step != null; step = nextStep()) {
                step.run();
            }
        } finally {
            proceeding = false;
        }
    }

    /** What to do next, which must be done outside the lock; null if the stream has to wait. */
    private synchronized @Nullable Runnable nextStep() {
        Handler<Buffer> receiver = handler;
        if (finished || receiver == null) {
            return null;
        }
        Reading current = reading;
        if (current == null) {
            Reading started = new Reading();
            reading = started;
            Flux<Buffer> buffers = ReadAhead.scan(
                    FileHandle.Parts.file(file),
                    position,
                    remaining,
                    ReadAhead.Results.QUEUED_COPIES,
                    FileReadStream::copyOf);
            return () -> buffers.subscribe(started);
        }
        Buffer buffer = current.arrived;
        if (buffer != null) {
            return demand == 0 ? null : deliver(current, buffer, receiver);
        }
        Throwable failure = current.failure;
        if (failure != null) {
            finished = true;
            Handler<Throwable> told = exceptionHandler;
            return told != null ? () -> told.handle(failure) : () -> LOG.error("A read stream failed", failure);
        }
        if (!current.complete && !current.requested && demand > 0) {
            current.requested = true;
            return () -> current.request(1);
        }
        finished = current.complete && demand > 0;
        Handler<Void> told = endHandler;
        return finished && told != null ? () -> told.handle(null) : null;
    }

    private Runnable deliver(Reading from, Buffer buffer, Handler<Buffer> receiver) {
        from.arrived = null;
        position += buffer.length();
        remaining -= buffer.length();
        if (demand != Long.MAX_VALUE) {
            demand--;
        }
        return () -> {
            try {
                receiver.handle(buffer);
            } catch (Throwable thrown) {
                from.cancel();
                from.hookOnError(thrown);
            }
        };
    }

    private static Buffer copyOf(ByteBuffer lent) {
        return Buffer.buffer(lent.remaining()).setBytes(0, lent);
    }

    /** One subscription to the file, which holds at most one buffer. Its fields are guarded by the stream. */
    private final class Reading extends BaseSubscriber<Buffer> {
        private @Nullable Buffer arrived;
        private @Nullable Throwable failure;
        private boolean complete;
        private boolean requested;

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            // Buffers are requested only when the handler can take them, so a paused stream holds none.
        }

        @Override
        protected void hookOnNext(Buffer buffer) {
            note(() -> {
                arrived = buffer;
                requested = false;
            });
        }

        @Override
        protected void hookOnError(Throwable error) {
            note(() -> failure = error);
        }

        @Override
        protected void hookOnComplete() {
            note(() -> complete = true);
        }

        private void note(Runnable change) {
            synchronized (FileReadStream.this) {
                change.run();
            }
            // If this is the stream's context already, it goes on directly. Queueing a task for each small piece would
            // be costly.
            if (Context.isOnEventLoopThread()
                    && context.isEventLoopContext()
                    && context.equals(Vertx.currentContext())) {
                proceed();
            } else {
                wake();
            }
        }
    }
}
