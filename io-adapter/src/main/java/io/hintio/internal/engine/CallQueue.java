package io.hintio.internal.engine;

import io.hintio.internal.thread.Failures;
import io.hintio.internal.thread.Loop;
import java.util.ArrayDeque;
import java.util.Queue;

/** Holds a file's calls to its queue depth, so that one stalled file cannot take every thread or ring entry. */
final class CallQueue {
    private final Loop loop;
    private final int depth;

    // Loop only.
    private final Queue<Call> waiting = new ArrayDeque<>(1);
    private int inFlight;
    private boolean issuing;

    CallQueue(Loop loop, int depth) {
        this.loop = loop;
        this.depth = depth;
    }

    void submit(Call call) {
        waiting.add(call);
        advance();
    }

    void advance() {
        while (!issuing && inFlight < depth && !waiting.isEmpty()) {
            Call call = waiting.remove();
            inFlight++;
            issuing = true;
            try {
                call.issue();
            } catch (RuntimeException | LinkageError | OutOfMemoryError thrown) {
                call.fail(Failures.of(thrown));
            } finally {
                issuing = false;
            }
        }
    }

    /** From any thread. */
    void deliver(Call completed) {
        if (loop.inLoop() && issuing) {
            loop.defer(completed);
        } else {
            loop.run(completed);
        }
    }

    void left() {
        inFlight--;
    }
}
