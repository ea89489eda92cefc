package io.hintio.internal.file;

import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import java.util.ArrayDeque;
import java.util.Queue;

/** Holds a file's calls to its queue depth, so that one stalled file cannot take every thread or ring entry. */
final class CallQueue {
    private final Loop loop;
    private final int depth;

    // Loop only.
    private final Queue<Call> waiting = new ArrayDeque<>(1);
    private int inFlight;

    CallQueue(Loop loop, int depth) {
        this.loop = loop;
        this.depth = depth;
    }

    void submit(Call call) {
        if (waiting.isEmpty() && hasRoom()) {
            issue(call);
        } else {
            waiting.add(call);
        }
    }

    void advance() {
        while (!waiting.isEmpty() && hasRoom()) {
            issue(waiting.remove());
        }
    }

    private boolean hasRoom() {
        return inFlight < depth;
    }

    private void issue(Call call) {
        inFlight++;
        try {
            call.issue();
        } catch (Throwable thrown) {
            call.fail(Failures.of(thrown));
        }
    }

    /** From any thread. */
    void deliver(Call completed) {
        if (loop.inLoop()) {
            // Never from inside the driver, and a ring's completions then share one entry into the Vert.x context.
            loop.defer(completed);
        } else {
            loop.executeFairly(completed);
        }
    }

    void left() {
        inFlight--;
    }
}
