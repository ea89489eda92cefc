package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.file.Advising;
import io.hintio.internal.file.Order;
import io.hintio.internal.memory.Allowance;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Operators;

/**
 * Reads a range front to back with several buffers in flight, and lends each buffer to a function in order. It reads
 * ahead of the subscriber's demand only as far as the stream's share of the memory budget allows. If the subscriber
 * stalls, the stream releases what it has read ahead.
 */
public final class ReadAhead<T> extends Operation implements Subscription {
    private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** What kind of result the function returns. That decides how many bytes the function gets at a time. */
    public enum Results {
        /** The results may be anything. The function gets each read whole. */
        UNKNOWN,
        /** The results are copies on the heap. An operator may hold as many of them as it has requested. */
        COPIES,
        /** Copies for a Vert.x stream, which queues several without asking. */
        QUEUED_COPIES
    }

    private final CoreSubscriber<? super T> subscriber;
    private final Function<? super ByteBuffer, ? extends T> function;
    private final long limit;
    private final Allowance allowance;
    private final ReadPace pace;
    private final IdleTimer stallTimer;
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean submitted = new AtomicBoolean();

    // Loop only.
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private Results results;
    private long position;
    private int probeBytes = BufferPool.PAGE_BYTES;
    private int lastPieceBytes;
    private long queuedBytes;
    private boolean running;
    private boolean stalled;
    private boolean stopping;
    private boolean advancing;
    private boolean changed;
    private boolean subscriberThrew;
    private @Nullable Throwable failure;

    private ReadAhead(
            LoopFile file,
            long offset,
            long limit,
            Results results,
            Function<? super ByteBuffer, ? extends T> function,
            CoreSubscriber<? super T> subscriber) {
        super(file, Order.Kind.READING_PARENT, "read", offset, limit);
        this.position = offset;
        this.limit = limit;
        this.results = results;
        this.function = function;
        this.subscriber = subscriber;
        this.allowance = new Allowance(file.resources().buffers());
        this.pace = new ReadPace(file.resources().buffers(), allowance);
        this.stallTimer = new IdleTimer(file.loop(), STALL_NANOS, this::dropReadAhead);
    }

    /** The function's results for the buffers of a range, which ends early at the end of the file. */
    public static <T> Flux<T> scan(
            LoopFile file,
            long offset,
            long length,
            Results results,
            Function<? super ByteBuffer, ? extends T> function) {
        long limit = offset >= 0 && length > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + length;
        return new Flux<>() {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                subscriber.onSubscribe(new ReadAhead<T>(file, offset, limit, results, function, subscriber));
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
            file.backlog().afterResize(() -> file.submit(this, this::signalEnd));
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

    @Override
    protected void release() {
        stallTimer.stop();
        countQueued(0);
    }

    private void advance() {
        changed = true;
        if (advancing) {
            return;
        }
        advancing = true;
        while (running && changed) {
            changed = false;
            try {
                emit();
                read();
            } catch (Throwable thrown) {
                changed |= !stopping;
                stop(Failures.during("read", file.spec().name(), thrown));
            }
            if (chunks.isEmpty() && (stopping || position >= limit)) {
                running = false;
                end(0, null);
            }
        }
        advancing = false;
    }

    private void emit() {
        if (stalled && demand.get() > 0) {
            stalled = false;
            countQueued(0);
        }
        while (true) {
            if (isCancelled()) {
                stop(null);
            }
            Chunk next = chunks.peek();
            if (next == null || !next.ended) {
                return;
            }
            if (stopping || next.failure != null || next.lentBytes == next.count) {
                retire(chunks.remove());
            } else if (demand.get() == 0) {
                next.awaitDemand();
                return;
            } else {
                lendPiece(next);
            }
        }
    }

    private void retire(Chunk chunk) {
        if (chunk.lease != null) {
            chunk.lease.release();
        }
        pace.consumed(chunk.count, chunk.waitedNanos);
        if (chunk.failure != null || chunk.count < chunk.bytes.capacity()) {
            stop(chunk.failure);
        }
    }

    private void lendPiece(Chunk chunk) {
        chunk.demandArrived();
        int length = Math.min(chunk.count - chunk.lentBytes, pieceBytes());
        ByteBuffer piece = chunk.bytes.slice(chunk.lentBytes, length);
        chunk.lentBytes += length;
        lastPieceBytes = length;
        file.counters().requested(false, length);
        demand.updateAndGet(left -> left == Long.MAX_VALUE ? left : left - 1);
        if (results == Results.UNKNOWN && !Loans.areTraceable()) {
            piece = Loans.copyOf(piece);
        }
        try (Loans.Loan loan = new Loans.Loan(piece)) {
            pass(requireNonNull(function.apply(piece), "the scan function returned null"), chunk, loan);
        } catch (Throwable thrown) {
            stop(thrown);
        }
    }

    private int pieceBytes() {
        return switch (results) {
            case UNKNOWN -> Integer.MAX_VALUE;
            case COPIES -> pace.copyBytes(demand.get());
            case QUEUED_COPIES -> pace.queuedPieceBytes();
        };
    }

    /**
     * Passes a result to the subscriber. A result that is a view of the lent buffer needs care, because an operator may
     * keep it after the buffer is reused. A {@link Borrower} gets the view together with the buffer's lease, and any
     * other subscriber gets a copy.
     */
    @SuppressWarnings("unchecked") // the copy stands for a result that is a ByteBuffer
    private void pass(T result, Chunk chunk, Loans.Loan loan) {
        T passed = result;
        if (result instanceof ByteBuffer view && loan.covers(view)) {
            Lease lease = chunk.lease;
            if (subscriber instanceof Borrower borrower && lease != null && chunk.lentBytes == chunk.count) {
                chunk.lease = null;
                borrower.onNextLent(view, lease);
                return;
            }
            results = Results.COPIES;
            passed = (T) Loans.detach(view);
        }
        try {
            subscriber.onNext(passed);
        } catch (Throwable thrown) {
            subscriberThrew = !stopping;
            stop(thrown);
        }
    }

    private void read() {
        int depth = Advising.readAhead(file.plain());
        while (!stopping && !stalled && position < limit && chunks.size() < depth) {
            // Beyond the known size, make one read at a time, starting small and doubling. So finding the end of a
            // small file takes no large buffer.
            long known = file.plain().knownSize() - position;
            if (known < 0 && !chunks.isEmpty()) {
                return;
            }
            long wanted = demand.get();
            int paced = results == Results.QUEUED_COPIES ? pace.queuedReadBytes(depth) : pace.readBytes(wanted, depth);
            long largest = Math.min(file.hints().get(HintTable.IND_RD_BUFFER_SIZE), paced);
            int size = (int) Math.min(Math.min(limit - position, largest), known > 0 ? known : probeBytes);
            Lease lease = chunks.isEmpty() && wanted > 0
                    ? allowance.takeUpTo(size)
                    : allowance.hasRoomFor(size) ? allowance.tryTakeUpTo(size) : null;
            if (lease == null) {
                return;
            }
            if (known <= 0 && probeBytes < largest) {
                probeBytes *= 2;
            }
            Chunk chunk = new Chunk(position, lease);
            position += chunk.bytes.capacity();
            chunks.add(chunk);
            submitChild(chunk.operation, chunk);
        }
    }

    /**
     * Releases the buffers that a stalled subscriber has not taken. Their bytes must be read again later, so this is
     * done only for a regular file.
     */
    private void dropReadAhead() {
        if (!running || stopping || demand.get() > 0) {
            return;
        }
        stalled = true;
        pace.stalled();
        allowance.standAside();
        countQueued(results == Results.QUEUED_COPIES ? (long) ReadPace.QUEUED_PIECES * lastPieceBytes : 0);
        if (!file.plain().hasDescriptors()
                || file.plain().descriptors().buffered().kind() != DriverFile.Kind.REGULAR) {
            return;
        }
        while (!chunks.isEmpty() && chunks.getLast().ended) {
            Chunk chunk = chunks.removeLast();
            position = chunk.offset + chunk.lentBytes;
            requireNonNull(chunk.lease).release();
        }
        file.resources().buffers().trim();
        if (!chunks.isEmpty()) {
            stallTimer.restart();
        }
    }

    /** Notes the bytes that a stalled connection still queues, so that later connections get smaller pieces. */
    private void countQueued(long bytes) {
        if (bytes != queuedBytes) {
            file.resources().buffers().countStalledQueue(bytes - queuedBytes);
            queuedBytes = bytes;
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
        if (error != null && subscriberThrew) {
            Escapes.report(subscriber, error);
        } else if (error != null) {
            Escapes.signalError(subscriber, error);
        } else {
            try {
                subscriber.onComplete();
            } catch (Throwable thrown) {
                Escapes.report(subscriber, thrown);
            }
        }
    }

    private final class Chunk implements Outcome {
        final long offset;
        final ByteBuffer bytes;
        final Operation operation;

        /** Null once a {@link Borrower} has taken it over. */
        @Nullable
        Lease lease;

        boolean ended;
        int count;
        int lentBytes;
        long waitedNanos;

        @Nullable
        HintIOException failure;

        private boolean waiting;
        private long waitingSince;

        Chunk(long offset, Lease lease) {
            this.offset = offset;
            this.lease = lease;
            this.bytes = lease.buffer();
            this.operation = RangeOperation.part(file, false, offset, BufferMemory.own(bytes));
        }

        void awaitDemand() {
            if (!waiting) {
                waiting = true;
                waitingSince = System.nanoTime();
                stallTimer.restart();
            }
        }

        void demandArrived() {
            if (waiting) {
                waiting = false;
                waitedNanos += System.nanoTime() - waitingSince;
            }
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
