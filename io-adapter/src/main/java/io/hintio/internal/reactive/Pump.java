package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one operation, with as many in flight as the file's queue depth allows. It asks the source for a
 * task only when it can start one. After a failure or a cancel it starts no more, and it ends once nothing is in
 * flight. Loop only.
 */
public final class Pump implements Outcome {
    /** Work to be done. */
    @FunctionalInterface
    public interface Source {
        /**
         * Starts one more task, which tells {@code done} once. If it throws, it has started nothing.
         *
         * @return false if there is none, or none until a running one has ended
         */
        boolean startNext(Outcome done);
    }

    /**
     * The most writes that one operation overlaps on FUSE, which by default has twelve on their way to its server.
     * Further threads only contend for the file's lock.
     */
    private static final int MAX_OVERLAPPED_WRITES = 16;

    private final Operation operation;
    private final int maxInFlight;
    private final Source source;
    private final Outcome outcome;
    private int inFlight;
    private boolean filling;
    private @Nullable HintIOException firstFailure;

    private Pump(Operation operation, int maxInFlight, Source source, Outcome outcome) {
        this.operation = operation;
        this.maxInFlight = maxInFlight;
        this.source = source;
        this.outcome = outcome;
    }

    /** Runs all the source's tasks. The outcome has the first failure, and may be told before this returns. */
    public static void run(LoopFile file, Operation operation, Source source, Outcome outcome) {
        int depth = file.plain().isPipe() ? 1 : file.spec().driver().queueDepth();
        new Pump(
                        operation,
                        operation.writtenEnd() > 0 ? Math.min(depth, MAX_OVERLAPPED_WRITES) : depth,
                        source,
                        outcome)
                .fill();
    }

    @Override
    public void ended(long result, @Nullable HintIOException failure) {
        inFlight--;
        firstFailure = firstFailure == null ? failure : firstFailure;
        if (!filling) {
            fill();
        }
    }

    private void fill() {
        filling = true;
        boolean more = true;
        while (more && inFlight < maxInFlight && firstFailure == null && !operation.isCancelled()) {
            inFlight++;
            more = startNext();
            inFlight -= more ? 0 : 1;
        }
        filling = false;
        if (inFlight == 0) {
            outcome.ended(0, firstFailure);
        }
    }

    private boolean startNext() {
        try {
            return source.startNext(this);
        } catch (Throwable failure) {
            firstFailure = Failures.of(failure);
            return false;
        }
    }
}
