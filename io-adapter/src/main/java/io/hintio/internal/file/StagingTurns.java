package io.hintio.internal.file;

import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Holds a file to one staged call while the budget is spent. Its other transfers wait for that call, and so for no
 * other file. Loop only.
 */
final class StagingTurns {
    private final Queue<Runnable> waiting = new ArrayDeque<>(1);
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
            waiting.add(retry);
        } else {
            retry.run();
        }
    }

    /** Called after every call of a transfer, so that one which was woken and needed no buffer wakes the next. */
    void wakeOne() {
        if (!waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
