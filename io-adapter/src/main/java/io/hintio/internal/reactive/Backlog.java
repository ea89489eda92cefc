package io.hintio.internal.reactive;

import io.hintio.internal.runtime.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * Tracks work that the user has submitted but that has not reached the file's schedule yet, such as a collective call
 * that still waits for other ranks. Later calls wait for that work in a line, and reach the schedule in their order.
 */
public final class Backlog {
    private final Executor loop;

    /** Completes when all work that was tracked so far has ended. */
    private volatile CompletableFuture<Void> tail = CompletableFuture.completedFuture(null);

    /** Counts the changes of size in the line, and the calls behind them. No transfer may pass those. */
    private final AtomicInteger barring = new AtomicInteger();

    public Backlog(Executor loop) {
        this.loop = loop;
    }

    public <T> Mono<T> track(Mono<T> work) {
        return Mono.using(this::extend, done -> work, done -> done.complete(null));
    }

    /** Starts the call once the work that is unfinished now has ended. */
    public <T> Mono<T> after(Mono<T> call) {
        return Mono.defer(() -> tail.isDone() ? call : turn(isBarred()).then(call));
    }

    /** As {@link #after}, for a change of size, which would destroy what a later write has put there. */
    public Mono<Void> resize(Mono<Void> change) {
        return Mono.defer(() -> tail.isDone() ? change : turn(true).then(change));
    }

    /** As {@link #after}, for a task that submits a transfer. */
    public void afterAll(Runnable submit) {
        if (tail.isDone()) {
            submit.run();
        } else {
            line(isBarred(), submit);
        }
    }

    /** Submits a transfer at once, unless a change of size stands in line. */
    public void afterResize(Runnable submit) {
        if (isBarred()) {
            line(true, submit);
        } else {
            submit.run();
        }
    }

    /** The part of a call, held back until the work that is unfinished now has ended. */
    public <C, T> Function<C, Mono<T>> afterSnapshot(Function<C, Mono<T>> part) {
        if (tail.isDone()) {
            return part;
        }
        Mono<Void> earlier = snapshot();
        return call -> earlier.then(Mono.defer(() -> part.apply(call)));
    }

    /** Completes once all the work that is unfinished now has ended. It does not wait for work that is added later. */
    Mono<Void> snapshot() {
        return Mono.fromFuture(tail, true);
    }

    private boolean isBarred() {
        return barring.get() > 0;
    }

    /** Keeps its place until what follows it has been subscribed to. */
    private Mono<Void> turn(boolean bars) {
        return Mono.create(sink -> line(bars, sink::success));
    }

    /** Going through the loop keeps a long line from overflowing the stack. */
    private void line(boolean bars, Runnable submit) {
        CompletableFuture<Void> earlier = tail;
        CompletableFuture<Void> place = extend();
        int weight = bars ? 1 : 0;
        barring.addAndGet(weight);
        earlier.thenRunAsync(() -> {}, loop).whenComplete((none, loopEnded) -> {
            Failures.guarded(submit);
            barring.addAndGet(-weight);
            place.complete(null);
        });
    }

    private synchronized CompletableFuture<Void> extend() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        tail = tail.isDone() ? done : CompletableFuture.allOf(tail, done);
        return done;
    }
}
