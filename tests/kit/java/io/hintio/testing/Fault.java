package io.hintio.testing;

import io.hintio.core.Errno;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * What a {@link FaultyDriver} does to some calls, as in {@code driver.on(WRITE).nth(3).fail(ENOSPC)}. Narrow it first:
 * it takes effect with its action. Every fault that strikes a call applies to it.
 */
public final class Fault {
    private final List<CompletableFuture<Void>> held = new ArrayList<>();
    private final Set<DriverCall.Kind> kinds;
    private Predicate<DriverCall> applies;
    private long first = 1;
    private long times = Long.MAX_VALUE;
    private long seen;
    private int hits;
    private boolean stalls;
    private Function<DriverCall, Effect> action;

    Fault(Set<DriverCall.Kind> kinds) {
        this.kinds = kinds;
        this.applies = call -> kinds.contains(call.kind());
    }

    public synchronized Fault where(Predicate<DriverCall> condition) {
        applies = applies.and(condition);
        return this;
    }

    /** Only the file with this last component. */
    public Fault file(String name) {
        return where(call -> call.isOn(name));
    }

    /** Only the nth matching call from now, counted from 1. */
    public Fault nth(long n) {
        return from(n).times(1);
    }

    /** The nth matching call and all later ones. */
    public synchronized Fault from(long n) {
        first = n;
        return this;
    }

    public synchronized Fault times(long count) {
        times = count;
        return this;
    }

    /** The call is not made. A close is, since a failed close still frees the descriptor. */
    public Fault fail(Errno errno) {
        return arm(call -> new Effect(Effect.NOW, Effect.NOW, errno, null, Integer.MAX_VALUE));
    }

    /** The call is not made and gives this result. Not for opens and closes. */
    public Fault answer(Function<DriverCall, Long> result) {
        return arm(call -> new Effect(Effect.NOW, Effect.NOW, null, result.apply(call), Integer.MAX_VALUE));
    }

    /** A transfer moves at most so many bytes. */
    public Fault shorten(int maxBytes) {
        return shorten(call -> maxBytes);
    }

    public Fault shorten(ToIntFunction<DriverCall> maxBytes) {
        return arm(call -> new Effect(Effect.NOW, Effect.NOW, null, null, maxBytes.applyAsInt(call)));
    }

    /** The call reaches the real driver late. */
    public Fault delay(Duration delay) {
        return delay(call -> delay);
    }

    public Fault delay(Function<DriverCall, Duration> delay) {
        return armToStall(call -> Effect.waiting(
                new CompletableFuture<Void>()
                        .completeOnTimeout(null, delay.apply(call).toNanos(), TimeUnit.NANOSECONDS),
                Effect.NOW));
    }

    /** The call reaches the real driver, and so touches its buffer, only after {@link #release}. */
    public Fault hold() {
        return armToStall(call -> Effect.waiting(newGate(), Effect.NOW));
    }

    /** The call is made, but its outcome is told only after {@link #release}. */
    public Fault holdOutcome() {
        return armToStall(call -> Effect.waiting(Effect.NOW, newGate()));
    }

    /** Runs the observer as the call arrives, on the caller's thread. */
    public Fault run(Consumer<DriverCall> observer) {
        return arm(call -> {
            observer.accept(call);
            return Effect.NONE;
        });
    }

    /** Ends this fault and lets the held calls go. */
    public void release() {
        List<CompletableFuture<Void>> gates;
        synchronized (this) {
            action = null;
            gates = List.copyOf(held);
            held.clear();
        }
        gates.forEach(gate -> gate.complete(null));
    }

    /** Lets the oldest held call go, and goes on holding. */
    public void releaseOne() {
        CompletableFuture<Void> gate;
        synchronized (this) {
            gate = held.remove(0);
        }
        gate.complete(null);
    }

    /** How many calls it has struck. */
    public synchronized int hits() {
        return hits;
    }

    public Fault awaitHits(int count) {
        Eventually.until(count + " calls to reach the fault", () -> hits() >= count);
        return this;
    }

    synchronized void meet(DriverCall call, Passage passage) {
        if (action == null || !applies.test(call)) {
            return;
        }
        passage.countedBy(this);
        if (++seen >= first && hits < times) {
            hits++;
            passage.strike(action.apply(call));
        }
    }

    /** What it counted was an attempt that the driver declined. */
    synchronized void uncount() {
        seen--;
    }

    synchronized boolean mayStall(Set<DriverCall.Kind> any) {
        return action != null && stalls && !Collections.disjoint(kinds, any);
    }

    private synchronized Fault armToStall(Function<DriverCall, Effect> effect) {
        stalls = true;
        return arm(effect);
    }

    private synchronized Fault arm(Function<DriverCall, Effect> effect) {
        action = effect;
        return this;
    }

    private CompletableFuture<Void> newGate() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        held.add(gate);
        return gate;
    }

    record Effect(
            CompletableFuture<Void> before, CompletableFuture<Void> after, Errno errno, Long answer, int maxBytes) {
        static final CompletableFuture<Void> NOW = CompletableFuture.completedFuture(null);
        static final Effect NONE = waiting(NOW, NOW);

        static Effect waiting(CompletableFuture<Void> before, CompletableFuture<Void> after) {
            return new Effect(before, after, null, null, Integer.MAX_VALUE);
        }

        Effect and(Effect other) {
            return new Effect(
                    CompletableFuture.allOf(before, other.before),
                    CompletableFuture.allOf(after, other.after),
                    errno != null ? errno : other.errno,
                    answer != null ? answer : other.answer,
                    Math.min(maxBytes, other.maxBytes));
        }
    }
}
