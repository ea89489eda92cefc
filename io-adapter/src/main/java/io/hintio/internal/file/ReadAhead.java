package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.runtime.BufferMemory;
import io.hintio.internal.runtime.BufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;

/**
 * Reads a range front to back with several buffers in flight, and lends each to a function in order. Reads follow
 * demand: past it, only what the pool can spare is read.
 */
public final class ReadAhead<T> extends Operation implements Subscription {
    private final CoreSubscriber<? super T> subscriber;
    private final Function<? super ByteBuffer, ? extends T> function;
    private final long limit;
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean submitted = new AtomicBoolean();

    // Loop only.
    private final Queue<Chunk> chunks = new ArrayDeque<>();
    private long position;
    private int probeBytes = BufferPool.PAGE_BYTES;
    private boolean running;
    private boolean stopping;
    private boolean advancing;
    private boolean changed;
    private @Nullable Throwable failure;

    private ReadAhead(
            OpenFile file,
            long offset,
            long limit,
            Function<? super ByteBuffer, ? extends T> function,
            CoreSubscriber<? super T> subscriber) {
        super(file, Kind.READING_PARENT, "read", offset, limit);
        this.position = offset;
        this.limit = limit;
        this.function = function;
        this.subscriber = subscriber;
    }

    /** The function's results for the buffers of a range, which ends early at the end of the file. */
    public static <T> Flux<T> scan(
            OpenFile file, long offset, long length, Function<? super ByteBuffer, ? extends T> function) {
        long limit = offset >= 0 && length > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + length;
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                subscriber.onSubscribe(new ReadAhead<T>(file, offset, limit, function, subscriber));
            }
        };
    }

    @Override
    public void request(long count) {
        if (!Operators.validate(count)) {
            return;
        }
        long before = demand.getAndAccumulate(count, Operators::addCap);
        if (!submitted.getAndSet(true)) {
            file.submit(this, this::signalEnd);
        } else if (before == 0) {
            wake();
        }
    }

    @Override
    public void cancel() {
        super.cancel();
        wake();
    }

    private void wake() {
        file.loop().runUnlessEnded(this::advance);
    }

    @Override
    protected void start() {
        running = true;
        advance();
    }

    @Override
    protected void fileClosing() {
        stop(new HintIOException(ErrorClass.CLOSED, "the file was closed before the stream ended")
                .during("read", file.spec().name()));
        advance();
    }

    private void advance() {
        changed = true;
        if (advancing) {
            return;
        }
        advancing = true;
        while (running && changed) {
            changed = false;
            emit();
            read();
            if (chunks.isEmpty() && (stopping || position >= limit)) {
                running = false;
                end(0, null);
            }
        }
        advancing = false;
    }

    private void emit() {
        while (true) {
            if (isCancelled()) {
                stop(null);
            }
            Chunk next = chunks.peek();
            if (next == null || !next.ended || (!stopping && next.count > 0 && demand.get() == 0)) {
                return;
            }
            chunks.remove();
            if (!stopping) {
                lend(next);
            }
            next.lease.release();
        }
    }

    private void lend(Chunk chunk) {
        if (chunk.failure != null) {
            stop(chunk.failure);
            return;
        }
        if (chunk.count > 0) {
            file.counters().requested(false, chunk.count);
            demand.updateAndGet(left -> left == Long.MAX_VALUE ? left : left - 1);
            try {
                ByteBuffer bytes = chunk.lease.buffer().slice(0, chunk.count);
                subscriber.onNext(requireNonNull(function.apply(bytes), "the scan function returned null"));
            } catch (Throwable thrown) {
                stop(thrown);
            }
        }
        if (chunk.count < chunk.lease.buffer().capacity()) {
            stop(null);
        }
    }

    private void read() {
        int depth = Advising.readAhead(file);
        while (!stopping && position < limit && chunks.size() < depth) {
            // Past the known size it sends one growing probe at a time, so a small file takes no large buffer.
            long known = file.knownSize() - position;
            if (known < 0 && !chunks.isEmpty()) {
                return;
            }
            int size = (int) Math.min(Math.min(limit - position, chunkBytes()), known > 0 ? known : probeBytes);
            BufferPool.Lease lease = lease(size);
            if (lease == null) {
                return;
            }
            if (known <= 0 && probeBytes < chunkBytes()) {
                probeBytes *= 2;
            }
            Chunk chunk =
                    new Chunk(lease, RangeOperation.part(file, false, position, BufferMemory.target(lease.buffer())));
            position += lease.buffer().capacity();
            chunks.add(chunk);
            submitChild(chunk.operation, chunk);
        }
    }

    private long chunkBytes() {
        return file.hints().get(HintTable.IND_RD_BUFFER_SIZE);
    }

    private BufferPool.@Nullable Lease lease(int size) {
        BufferPool pool = file.resources().buffers();
        try {
            return chunks.isEmpty() && demand.get() > 0 ? pool.takeUpTo(size) : pool.tryTake(size);
        } catch (HintIOException noMemory) {
            if (chunks.isEmpty()) {
                stop(noMemory.during("read", file.spec().name(), position));
            }
            return null;
        }
    }

    private void stop(@Nullable Throwable cause) {
        if (!stopping) {
            stopping = true;
            failure = cause;
            chunks.forEach(chunk -> chunk.operation.cancel());
        }
    }

    private void signalEnd(long ignored, @Nullable HintIOException refusal) {
        Throwable error = refusal != null ? refusal : failure;
        if (isCancelled()) {
            return;
        }
        if (error != null) {
            subscriber.onError(error);
        } else {
            subscriber.onComplete();
        }
    }

    private final class Chunk implements Outcome {
        final BufferPool.Lease lease;
        final Operation operation;
        boolean ended;
        int count;

        @Nullable
        HintIOException failure;

        Chunk(BufferPool.Lease lease, Operation operation) {
            this.lease = lease;
            this.operation = operation;
        }

        @Override
        public void ended(long result, @Nullable HintIOException cause) {
            ended = true;
            count = (int) result;
            failure = cause;
            advance();
        }
    }
}
