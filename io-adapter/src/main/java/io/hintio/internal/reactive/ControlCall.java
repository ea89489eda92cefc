package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Attempts;
import org.jspecify.annotations.Nullable;

/** Runs one of a file's plain methods for an operation. The outcome is never told before the method here returns. */
final class ControlCall extends DriverCall {
    private final boolean quick;
    private final Work<Long> method;
    private final Outcome outcome;

    private ControlCall(LoopFile file, String name, boolean quick, Work<Long> method, Outcome outcome) {
        super(file, name);
        this.quick = quick;
        this.method = method;
        this.outcome = outcome;
    }

    /** Runs it on one of the mount's threads. */
    static void onThread(LoopFile file, String name, Work.Task method, Outcome outcome) {
        file.calls.submit(new ControlCall(file, name, false, zeroAfter(method), outcome));
    }

    /** For a method that only asks for a size, advises or locks. The loop runs it if the file answers those at once. */
    static void quick(LoopFile file, String name, Work<Long> method, Outcome outcome) {
        file.calls.submit(new ControlCall(file, name, true, method, outcome));
    }

    /** As {@link #quick}, for each attempt at a lock. The pauses between them hold no thread. */
    static void attempt(LoopFile file, String name, Attempts attempts, Outcome outcome) {
        quick(file, name, attempts::next, (pause, failure) -> {
            if (failure != null || pause == Attempts.DONE) {
                outcome.ended(0, failure);
            } else {
                file.loop().schedule(() -> attempt(file, name, attempts, outcome), pause);
            }
        });
    }

    static Work<Long> zeroAfter(Work.Task method) {
        return () -> {
            method.perform();
            return 0L;
        };
    }

    @Override
    boolean needsThread() {
        return !quick || !file.plain().answersAtOnce();
    }

    @Override
    void issue() {
        make(method);
    }

    @Override
    void completed(long result, @Nullable HintIOException failure) {
        outcome.ended(result, failure);
    }
}
