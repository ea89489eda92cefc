package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.internal.memory.BufferPool.Lease;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.Fuseable;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Takes a streamed write's buffers from its source, one at a time and only while the {@link Staging} wants more.
 *
 * <p>A producer may reuse a buffer once {@code onNext} has returned, so the bytes are normally copied. If the memory
 * budget has no room for a copy, what happens depends on the source. A scan hands its buffer over. A source that can be
 * polled is not polled again until its buffer is written. For any other source see {@link #acceptPushed}.
 */
final class Intake implements CoreSubscriber<ByteBuffer>, Borrower {
    private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** The write that this intake feeds. All methods but {@link #chunkBytes} are called on the loop. */
    interface Owner {
        int chunkBytes();

        void writeReady();

        void sourceEnded(@Nullable Throwable error);

        void refuse(HintIOException cause);
    }

    private final Loop loop;
    private final Staging staging;
    private final Context context;
    private final Owner owner;
    private final IdleTimer idleTimer;
    private final AtomicBoolean paused = new AtomicBoolean();
    private volatile @Nullable Subscription upstream;
    private volatile Fuseable.@Nullable QueueSubscription<ByteBuffer> polled;
    private volatile boolean sourceEnded;
    private volatile boolean stopped;
    private volatile boolean producerWaits;

    // Loop only.
    private boolean polling;

    Intake(Loop loop, Staging staging, ContextView context, Owner owner) {
        this.loop = loop;
        this.staging = staging;
        this.context = Escapes.handledBy(context, this::sourceThrew);
        this.owner = owner;
        this.idleTimer = new IdleTimer(loop, IDLE_NANOS, () -> {
            staging.idle();
            owner.writeReady();
        });
    }

    void subscribeTo(Publisher<? extends ByteBuffer> source) {
        try {
            source.subscribe(this);
        } catch (Throwable thrown) {
            sourceThrew(thrown);
        }
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    @SuppressWarnings("unchecked") // a source's subscription queues what the source emits
    public void onSubscribe(Subscription subscription) {
        if (!Operators.validate(upstream, subscription)) {
            return;
        }
        upstream = subscription;
        if (stopped) {
            subscription.cancel();
        } else if (subscription instanceof Fuseable.QueueSubscription<?> queue
                && queue.requestFusion(Fuseable.SYNC) == Fuseable.SYNC) {
            polled = (Fuseable.QueueSubscription<ByteBuffer>) queue;
            loop.runUnlessEnded(this::resume);
        } else {
            paused.set(true);
            resume();
        }
    }

    /**
     * Asks the source for the next buffer if there is room for it. The producer's thread and the loop may both call
     * this at once; {@code paused} ensures that only one of them asks.
     */
    void resume() {
        try {
            Fuseable.QueueSubscription<ByteBuffer> queue = polled;
            if (queue != null) {
                poll(queue);
            } else if (!stopped && !sourceEnded && staging.wantsMore() && paused.compareAndSet(true, false)) {
                requireNonNull(upstream).request(1);
            }
        } catch (Throwable thrown) {
            sourceThrew(Exceptions.unwrap(thrown));
        }
    }

    private void poll(Fuseable.QueueSubscription<ByteBuffer> queue) {
        if (polling) {
            return;
        }
        polling = true;
        while (!stopped && !sourceEnded && staging.wantsMore()) {
            ByteBuffer buffer = queue.poll();
            if (buffer == null) {
                onComplete();
            } else {
                accept(() -> acceptPolled(buffer));
            }
        }
        polling = false;
    }

    @Override
    public void onNext(ByteBuffer buffer) {
        requireNonNull(buffer, "the source gave a null buffer");
        accept(() -> acceptPushed(buffer));
        askForNext();
    }

    @Override
    public void onNextLent(ByteBuffer view, Lease lease) {
        accept(() -> copyOrKeep(view, lease::release));
        askForNext();
    }

    private void askForNext() {
        idleTimer.restart();
        paused.set(true);
        resume();
    }

    private void accept(Runnable step) {
        try {
            step.run();
        } catch (Throwable thrown) {
            // Stop accepting now, without waiting for the loop. The next buffer would otherwise be written at the
            // offset of the one that failed.
            sourceEnded = true;
            staging.seal();
            cancelSource();
            loop.runUnlessEnded(() -> owner.refuse(Failures.of(thrown)));
        }
        if (staging.hasWork()) {
            loop.runUnlessEnded(owner::writeReady);
        }
    }

    private void acceptPolled(ByteBuffer buffer) {
        copyOrKeep(Loans.isLent(buffer) ? Loans.copyOf(buffer) : buffer, () -> {});
    }

    private void copyOrKeep(ByteBuffer buffer, Runnable release) {
        boolean kept = false;
        try {
            ByteBuffer rest = buffer.slice();
            staging.copy(rest, owner.chunkBytes(), true);
            if (rest.hasRemaining()) {
                staging.keep(rest, release);
                kept = true;
            }
        } finally {
            if (!kept) {
                release.run();
            }
        }
    }

    /**
     * Accepts a buffer that the source pushed, by copying it to the pool or else to the heap. If the budget allows
     * neither, the rest is written straight from the producer's buffer. A producer's thread that may block waits here
     * until that write ends. An event loop must not wait, so this takes a checksum instead, and fails the write if the
     * producer changes the buffer too soon.
     */
    private void acceptPushed(ByteBuffer buffer) {
        boolean lent = Loans.isLent(buffer);
        ByteBuffer rest = buffer.slice();
        staging.copy(rest, owner.chunkBytes(), false);
        if (!rest.hasRemaining() || staging.tryKeepCopy(rest)) {
            return;
        }
        if (lent) {
            staging.keep(Loans.copyOf(rest), () -> {});
        } else if (Loop.mayBeAnyEventLoop()) {
            long before = checksum(rest);
            staging.keep(rest, () -> requireUnchanged(rest, before));
        } else {
            writeAndWait(rest);
        }
    }

    private void writeAndWait(ByteBuffer rest) {
        CompletableFuture<Void> written = new CompletableFuture<>();
        producerWaits = true;
        staging.keep(rest, () -> written.complete(null));
        loop.runUnlessEnded(owner::writeReady);
        written.join();
        producerWaits = false;
        if (stopped) {
            cancelSource();
        }
    }

    private void requireUnchanged(ByteBuffer rest, long before) {
        if (checksum(rest) != before) {
            loop.runUnlessEnded(() -> owner.refuse(changedTooSoon(rest.remaining())));
        }
    }

    private static long checksum(ByteBuffer bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes.duplicate());
        return sum.getValue();
    }

    private static HintIOException changedTooSoon(long bytes) {
        return new HintIOException(
                ErrorClass.OVERLOADED,
                "a buffer was reused before it was written, and HINTIO_POOL_SIZE had no room to copy " + bytes
                        + " bytes of it; give smaller buffers, or reuse one only when the next is requested");
    }

    private void sourceThrew(Throwable thrown) {
        sourceEnded = true;
        cancelSource();
        onError(thrown);
    }

    @Override
    public void onComplete() {
        if (!sourceEnded) {
            sourceEnded = true;
            loop.runUnlessEnded(() -> owner.sourceEnded(null));
        }
    }

    @Override
    public void onError(Throwable error) {
        requireNonNull(error);
        sourceEnded = true;
        loop.runUnlessEnded(() -> owner.sourceEnded(error));
    }

    /** Accepts no more, and cancels the source unless it has ended. */
    void stop() {
        stopped = true;
        staging.seal();
        idleTimer.stop();
        // A producer that is blocked in writeAndWait may hold a lock that its cancel needs. So do not cancel from here;
        // the producer's thread does that when it wakes.
        if (!sourceEnded && !producerWaits) {
            cancelSource();
        }
    }

    private void cancelSource() {
        Subscription subscription = upstream;
        if (subscription != null) {
            Failures.guarded(subscription::cancel);
        }
    }
}
