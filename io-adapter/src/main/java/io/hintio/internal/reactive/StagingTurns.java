package io.hintio.internal.reactive;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Limits a file to one call with a staging buffer while the memory budget is used up. The file's other transfers wait
 * here until that call ends. So they never wait for another file, whose storage may hang. Loop only.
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

    /**
     * Wakes one waiting transfer. Every call of a transfer does this when it ends, even if it had no staging buffer.
     * Otherwise a transfer that was woken and then needed no buffer would leave the others waiting.
     */
    void wakeOne() {
        if (waiting != null && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
