package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.mount.WatchedCall;
import io.hintio.internal.runtime.Failures;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Limits a file's calls in flight to its queue depth, so that one file cannot take all of its mount's threads or its
 * ring's entries. A call that needs a thread must also wait for its turn in the mount's queue. Loop only.
 */
final class CallQueue {
    private final LoopFile file;
    private final int depth;
    private final Queue<DriverCall> waiting = new ArrayDeque<>(1);
    private int inFlight;

    /** Stands for all the calls that hold no thread, so that the mount's lock is not taken for each of them. */
    private @Nullable MountCall threadless;

    private int threadlessCalls;

    CallQueue(LoopFile file) {
        this.file = file;
        this.depth = file.spec().driver().queueDepth();
    }

    void submit(DriverCall call) {
        if (waiting.isEmpty() && inFlight < depth) {
            enter(call);
        } else {
            waiting.add(call);
        }
    }

    void advance() {
        while (!waiting.isEmpty() && inFlight < depth) {
            enter(waiting.remove());
        }
    }

    private void enter(DriverCall call) {
        MountQueue mount = file.plain().queue();
        inFlight++;
        call.turnOn = call.needsThread() ? mount : null;
        if (call.turnOn != null) {
            if (!mount.enter(call)) {
                return;
            }
        } else if (threadlessCalls++ == 0) {
            threadless = new WatchedCall(call.name, file.spec().name());
            mount.watch(threadless);
        }
        issue(call);
    }

    void issue(DriverCall call) {
        try {
            call.issue();
        } catch (Throwable thrown) {
            call.end(0, Failures.of(thrown));
        }
    }

    /** From any thread. */
    void deliver(DriverCall completed) {
        Loop loop = file.loop();
        if (loop.inLoop()) {
            // Defer it, so that no callback runs inside the driver's method. It also lets a batch of a ring's
            // completions enter the Vert.x context only once.
            loop.defer(completed);
        } else {
            loop.executeFairly(completed);
        }
    }

    void left(DriverCall call) {
        inFlight--;
        if (call.turnOn != null) {
            call.turnOn.leave(call);
        } else if (--threadlessCalls == 0) {
            file.plain().queue().unwatch(requireNonNull(threadless));
        } else {
            file.plain().queue().noteProgress();
        }
    }
}
