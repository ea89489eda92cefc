package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.internal.file.Order;
import io.hintio.internal.runtime.Failures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides when each operation of a file runs. Operations start in the order of their submission. Loop only. */
final class Schedule {
    private final LoopFile file;
    private final int maxRunning;
    private final Queue<Operation> waiting = new ArrayDeque<>(1);

    /** Those that others may have to wait for: running writes and syncs. */
    private final List<Operation> ordering = new ArrayList<>();

    /** The operations that have left the queue but still wait for one in {@link #ordering}. */
    private List<Operation> held = List.of();

    // Like held, these are made on demand, since a file may be opened only to be closed.
    private Set<Operation> parents = Set.of();
    private List<Watch> watches = List.of();

    private volatile @Nullable StrayWrites strayWrites;
    private int running;
    private int unfinished;
    private boolean fenced;
    private boolean advancing;
    private boolean recheckHeld;

    Schedule(LoopFile file, int maxRunning) {
        this.file = file;
        this.maxRunning = maxRunning;
    }

    /** From any thread. Made on demand, since only a group's files need it. */
    synchronized StrayWrites strayWrites() {
        StrayWrites known = Objects.requireNonNullElseGet(strayWrites, StrayWrites::new);
        strayWrites = known;
        return known;
    }

    void add(Operation operation) {
        if (operation.kind == Order.Kind.AFTER_WRITES || operation.kind == Order.Kind.FENCE) {
            List.copyOf(parents).forEach(Operation::flush);
        }
        operation.sequence = file.plain().nextSequence();
        operation.queued();
        unfinished++;
        if (operation.kind.isParent()) {
            parents = parents instanceof HashSet ? parents : new HashSet<>();
            parents.add(operation);
            start(operation);
        } else if (operation.kind == Order.Kind.READ && isClear()) {
            startAtOnce(operation);
        } else {
            waiting.add(operation);
            advance();
        }
    }

    /** Whether a read would start at once, so that it need not pass through the queue. */
    private boolean isClear() {
        return !advancing
                && waiting.isEmpty()
                && ordering.isEmpty()
                && !fenced
                && running < maxRunning
                && file.plain().hasDescriptors()
                && !file.plain().isPipe();
    }

    private void startAtOnce(Operation read) {
        running++;
        advancing = true;
        try {
            start(read);
        } finally {
            advancing = false;
        }
        advance();
    }

    /** Runs the task once everything submitted so far has ended. */
    void whenSettled(Runnable task) {
        if (unfinished == 0) {
            task.run();
        } else {
            watches = watches instanceof ArrayList ? watches : new ArrayList<>();
            watches.add(new Watch(file.plain().nextSequence(), unfinished, task));
        }
    }

    void fileClosing() {
        if (!parents.isEmpty()) {
            List.copyOf(parents).forEach(Operation::fileClosing);
        }
    }

    /** Starts whatever may start. A loop and not recursion, since an operation can end as it starts. */
    void advance() {
        if (advancing || (waiting.isEmpty() && !recheckHeld)) {
            return;
        }
        advancing = true;
        try {
            boolean started = true;
            while (started) {
                started = startHeld() || startNext();
            }
        } finally {
            advancing = false;
        }
    }

    private boolean startHeld() {
        for (int i = 0; recheckHeld && i < held.size(); i++) {
            if (!mustWait(held.get(i))) {
                start(held.remove(i));
                return true;
            }
        }
        recheckHeld = false;
        return false;
    }

    private boolean startNext() {
        Operation next = waiting.peek();
        if (next == null || fenced || !file.readyForCalls()) {
            return false;
        }
        boolean fence = next.kind == Order.Kind.FENCE;
        if (running >= (fence || file.plain().isPipe() ? 1 : maxRunning)) {
            return false;
        }
        waiting.remove();
        running++;
        fenced = fence;
        boolean mustWait = mustWait(next);
        if (next.kind == Order.Kind.WRITE || next.kind == Order.Kind.AFTER_WRITES) {
            ordering.add(next);
        }
        if (mustWait) {
            held = held instanceof ArrayList ? held : new ArrayList<>();
            held.add(next);
        } else {
            start(next);
        }
        return true;
    }

    private boolean mustWait(Operation operation) {
        for (int i = 0; i < ordering.size() && ordering.get(i).sequence < operation.sequence; i++) {
            Operation earlier = ordering.get(i);
            if (operation.kind == Order.Kind.AFTER_WRITES || (earlier.isCancelled() && earlier.overlaps(operation))) {
                return true;
            }
        }
        return false;
    }

    private void start(Operation operation) {
        HintIOException refusal = file.plain().brokenBy();
        if (refusal == null && operation.kind == Order.Kind.WRITE) {
            StrayWrites strays = strayWrites;
            refusal = strays == null ? null : strays.refusal(operation);
        }
        if (operation.isCancelled() || refusal != null) {
            ended(operation, 0, operation.isCancelled() ? null : refusal);
            return;
        }
        try {
            operation.start();
        } catch (Throwable failure) {
            ended(operation, 0, Failures.of(failure));
        }
    }

    void ended(Operation operation, long result, @Nullable HintIOException failure) {
        if (operation.kind.isParent()) {
            parents.remove(operation);
        } else {
            running--;
            fenced = false;
            recheckHeld |= operation.kind != Order.Kind.READ && ordering.remove(operation);
        }
        unfinished--;
        List<Runnable> settled = watches.isEmpty() ? List.of() : settledBy(operation);
        file.finish(operation, result, failure);
        settled.forEach(Runnable::run);
        advance();
    }

    private List<Runnable> settledBy(Operation operation) {
        List<Runnable> settled = new ArrayList<>();
        for (Iterator<Watch> all = watches.iterator(); all.hasNext(); ) {
            Watch watch = all.next();
            if (operation.sequence < watch.before && --watch.remaining == 0) {
                all.remove();
                settled.add(watch.task);
            }
        }
        return settled;
    }

    private static final class Watch {
        final long before;
        final Runnable task;
        int remaining;

        Watch(long before, int remaining, Runnable task) {
            this.before = before;
            this.remaining = remaining;
            this.task = task;
        }
    }
}
