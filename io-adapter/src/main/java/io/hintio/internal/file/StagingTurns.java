package io.hintio.internal.file;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Holds a file to one staged call while the budget is spent. Its other transfers wait for that call, and so for no
 * other file. Loop only.
 */
final class StagingTurns {
    private @Nullable Queue<Runnable> waiting;
    private int staged;

    boolean isTaken() {
        return staged > 0;
    }

    void taken() {
        staged++;
    }

    void returned() {
        staged--;
    }

    void await(Runnable retry) {
        if (isTaken()) {
            waiting = waiting != null ? waiting : new ArrayDeque<>();
            waiting.add(retry);
        } else {
            retry.run();
        }
    }

    /** Called after every call of a transfer, so that one which was woken and needed no buffer wakes the next. */
    void wakeOne() {
        if (waiting != null && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
