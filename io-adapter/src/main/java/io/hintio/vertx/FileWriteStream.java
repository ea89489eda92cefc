package io.hintio.vertx;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.file.Faults;
import io.hintio.internal.memory.Allowance;
import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.StreamCursor;
import io.hintio.internal.runtime.Failures;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.WriteStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A Vert.x stream that writes to a file, front to back.
 *
 * <p>A write copies its buffer, and is merged with any others that wait behind the one in flight. A buffer too large
 * for the memory budget is not copied, and the write fails if it is changed before its future completes. Futures
 * complete and handlers run on the context that made the stream. After a failure every call fails with it.
 *
 * <p>The stream does not close the file, so wait for {@link #end} and then close it. In mode {@code REPLACE} an
 * earlier close fails if bytes still wait. Check the outcome of a pipe first:
 * a pipe ends its target even when the source has failed, and in mode {@code REPLACE} a close would then commit half an
 * upload.
 */
public final class FileWriteStream implements WriteStream<Buffer> {
    private static final int DEFAULT_QUEUE_BYTES = 1 << 20;

    /** How far past a full queue a producer may run before it is refused. */
    private static final long OVERRUN_BYTES = 64L << 20;

    private final Context context;
    private final ParallelFile file;
    private final Allowance allowance;
    private final Faults faults;

    /** Null if the stream has an offset of its own. */
    private final StreamCursor.@Nullable Turn turn;

    // Guarded by this.
    private long position;
    private long queuedBytes;
    private int maxQueuedBytes = DEFAULT_QUEUE_BYTES;
    private boolean full;
    private boolean writing;
    private boolean ended;
    private @Nullable Batch waiting;
    private Future<Void> lastBatch = Future.succeededFuture();
    private @Nullable Throwable failure;
    private @Nullable Handler<Void> drainHandler;
    private @Nullable Handler<Throwable> exceptionHandler;

    private record Batch(List<QueuedBuffer> buffers, Promise<Void> written) {}

    private FileWriteStream(Context context, ParallelFile file, boolean positioned, long offset) {
        this.turn = positioned ? null : FileHandle.Parts.cursor(file).longTurn();
        this.allowance = new Allowance(FileHandle.Parts.file(file).resources().buffers());
        this.faults = FileHandle.Parts.file(file).plain().faults();
        this.context = context;
        this.file = file;
        this.position = offset;
    }

    /**
     * Writes where {@link ParallelFile#write(Publisher)} would: after the last such stream, or at the end in mode {@code
     * APPEND}. From its first write to its {@link #end}, other streams without an offset wait.
     */
    public static FileWriteStream of(Vertx vertx, ParallelFile file) {
        return new FileWriteStream(vertx.getOrCreateContext(), file, false, 0);
    }

    /** Writes from an offset. */
    public static FileWriteStream of(Vertx vertx, ParallelFile file, long offset) {
        if (offset < 0) {
            throw refusal(file, ErrorClass.ARG, "the offset " + offset + " is negative");
        }
        return new FileWriteStream(vertx.getOrCreateContext(), file, true, offset);
    }

    /**
     * Completes when the bytes are in the file. If the producer ignores {@link #writeQueueFull} and queues 64 MiB more
     * than the limit, the stream fails with {@code OVERLOADED}.
     */
    @Override
    public synchronized Future<Void> write(Buffer data) {
        if (ended) {
            return Future.failedFuture(refusal(file, ErrorClass.CLOSED, "the stream has ended"));
        }
        if (queuedBytes > maxQueuedBytes + OVERRUN_BYTES) {
            fail(refusal(file, ErrorClass.OVERLOADED, queuedBytes + " bytes wait; heed writeQueueFull()"));
        }
        if (failure != null) {
            return Future.failedFuture(failure);
        }
        if (data.length() == 0) {
            return lastBatch;
        }
        Batch batch = waiting != null ? waiting : new Batch(new ArrayList<>(), Promise.promise());
        batch.buffers.add(QueuedBuffer.of(data, allowance));
        if (waiting == null) {
            faults.holdBack();
        }
        waiting = batch;
        lastBatch = batch.written.future();
        queuedBytes += data.length();
        full |= queuedBytes >= queueLimit();
        if (!writing) {
            startWaiting();
        }
        return batch.written.future();
    }

    /** Completes when every byte is in the file, and fails if any is not. */
    @Override
    public synchronized Future<Void> end() {
        ended = true;
        passTurnIfDone();
        return allWritten();
    }

    /** Makes the bytes of every write so far durable. {@link ParallelFile#sync} would miss those that wait here. */
    public synchronized Future<Void> sync() {
        return allWritten()
                .compose(written -> Future.fromCompletionStage(file.sync().toFuture(), context));
    }

    /**
     * Sets how many queued bytes make the queue full; the default is 1 MiB. The drain handler is called when the queue
     * is down to half of that. The stream uses a lower limit while the memory budget is short.
     */
    @Override
    public synchronized FileWriteStream setWriteQueueMaxSize(int maxSize) {
        if (maxSize < 1) {
            throw new IllegalArgumentException("the queue's size " + maxSize + " is not positive");
        }
        maxQueuedBytes = maxSize;
        full |= queuedBytes >= maxSize;
        return this;
    }

    @Override
    public synchronized boolean writeQueueFull() {
        return full;
    }

    @Override
    public synchronized FileWriteStream drainHandler(@Nullable Handler<Void> handler) {
        drainHandler = handler;
        return this;
    }

    @Override
    public synchronized FileWriteStream exceptionHandler(@Nullable Handler<Throwable> handler) {
        exceptionHandler = handler;
        return this;
    }

    private long queueLimit() {
        return Math.min(maxQueuedBytes, allowance.limitBytes());
    }

    private void passTurnIfDone() {
        if (turn != null && !writing && (ended || failure != null)) {
            turn.end();
        }
    }

    private Future<Void> allWritten() {
        Throwable known = failure;
        return known == null ? lastBatch : lastBatch.transform(ignored -> Future.failedFuture(known));
    }

    private void startWaiting() {
        Batch batch = waiting;
        waiting = null;
        writing = batch != null;
        if (batch != null) {
            Mono<Long> write = failure != null
                    ? Mono.error(failure)
                    : write(Flux.fromIterable(batch.buffers).concatMap(QueuedBuffer::bytes, 0));
            write.subscribe(count -> written(batch, null), error -> written(batch, error));
        }
    }

    /** Refunds the memory budget here and not on the context, because the context may have ended. */
    private void written(Batch batch, @Nullable Throwable error) {
        // The file knows of its own writes that failed, but not of one that came after its close had begun.
        if (error == null || Failures.of(error).errorClass() != ErrorClass.CLOSED) {
            faults.handedOver();
        }
        allowance.copyDropped(
                batch.buffers.stream().mapToLong(QueuedBuffer::copiedBytes).sum());
        context.runOnContext(ignored -> batchEnded(batch, error));
    }

    private Mono<Long> write(Publisher<ByteBuffer> buffers) {
        return turn == null ? file.write(position, buffers) : turn.write(buffers);
    }

    private void batchEnded(Batch batch, @Nullable Throwable error) {
        Handler<Void> drained = null;
        synchronized (this) {
            long bytes = batch.buffers.stream().mapToLong(QueuedBuffer::length).sum();
            position += bytes;
            queuedBytes -= bytes;
            if (error != null) {
                fail(error);
            }
            startWaiting();
            passTurnIfDone();
            // The drain handler is called after a failure too, so that a producer that waits for it writes again and
            // learns of the failure.
            if (full && queuedBytes <= queueLimit() / 2) {
                full = false;
                drained = drainHandler;
            }
        }
        try {
            batch.written.complete(null, error);
        } finally {
            if (drained != null) {
                drained.handle(null);
            }
        }
    }

    private void fail(Throwable error) {
        if (failure == null) {
            failure = error;
            Handler<Throwable> told = exceptionHandler;
            if (told != null) {
                context.runOnContext(ignored -> told.handle(error));
            }
        }
    }

    private static HintIOException refusal(ParallelFile file, ErrorClass errorClass, String reason) {
        return new HintIOException(errorClass, reason).during("write", file.path());
    }
}
