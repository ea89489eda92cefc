package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.internal.file.RangeLocks;
import io.hintio.internal.file.RangeLocks.Scope;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The steps that sieving and two-phase I/O take on one range of a file, for a running operation. Loop only. */
public final class RangeWork {
    private static final byte[] ZEROS = new byte[16 << 10];

    private RangeWork() {}

    /** What is done under a lock. If it throws, it has started nothing. */
    @FunctionalInterface
    public interface Locked {
        /** {@code alone} says that no other writer can be in the range, so its gaps may be written back. */
        void start(boolean alone, Outcome done);
    }

    /** Does the work under the lock, if any, that the file's rules ask for. */
    public static void locked(
            LoopFile file, Operation operation, boolean write, Range range, Locked work, Outcome outcome) {
        Scope scope = file.plain().locks().scopeOfPlainAccess(write);
        if (scope == Scope.NOBODY) {
            guarded(work, false, outcome);
            return;
        }
        RangeLocks.Lock lock =
                file.plain().locks().lock(range.offset(), range.end(), write, scope, operation::isCancelled);
        Outcome unlock = (result, failure) -> release(file, lock, result, failure, outcome);
        Outcome taken = (ignored, failure) -> {
            if (failure != null) {
                unlock.ended(0, failure);
            } else {
                guarded(work, lock.excludesOtherHandles() || file.spec().isSoleHandle(), unlock);
            }
        };
        Runnable take = lock.needsSystem()
                ? () -> ControlCall.attempt(file, "lock", lock, taken)
                : () -> taken.ended(0, failureOf(lock::finish));
        if (lock.enqueue(() -> file.loop().executeFairly(take))) {
            take.run();
        }
    }

    /** Frees the range, then passes on the outcome of the work done under it. May do so before it returns. */
    private static void release(
            LoopFile file, RangeLocks.Lock lock, long result, @Nullable HintIOException failure, Outcome outcome) {
        if (lock.excludesOtherHandles()) {
            ControlCall.quick(
                    file,
                    "unlock",
                    ControlCall.zeroAfter(lock::release),
                    (ignored, stuck) -> outcome.ended(result, failure != null ? failure : stuck));
        } else {
            lock.release();
            outcome.ended(result, failure);
        }
    }

    /**
     * Reads the range into the buffer, lets {@code patch} change it, and writes it back. The caller must keep all other
     * writers out of the range meanwhile.
     */
    public static void readPatchWrite(
            Operation operation, Range range, ByteBuffer buffer, Consumer<ByteBuffer> patch, Outcome outcome) {
        Memory memory = BufferMemory.target(buffer);
        LoopTransfer.start(operation, false, range.offset(), memory, 0, range.length(), (count, readFailure) -> {
            HintIOException failure = readFailure;
            if (failure == null && !operation.isCancelled()) {
                // Gaps beyond the old end must read as zeros, not as what the pooled buffer held before.
                for (int at = (int) count; at < range.length(); at += ZEROS.length) {
                    buffer.put(at, ZEROS, 0, (int) Math.min(ZEROS.length, range.length() - at));
                }
                failure = failureOf(() -> patch.accept(buffer));
            }
            if (failure != null || operation.isCancelled()) {
                outcome.ended(0, failure);
            } else {
                LoopTransfer.start(operation, true, range.offset(), memory, 0, range.length(), outcome);
            }
        });
    }

    /** Runs a step, and returns its failure or null. A copy fails if the user has freed the memory. */
    static @Nullable HintIOException failureOf(Runnable copy) {
        try {
            copy.run();
            return null;
        } catch (Throwable unusable) {
            return Failures.of(unusable);
        }
    }

    private static void guarded(Locked work, boolean alone, Outcome outcome) {
        try {
            work.start(alone, outcome);
        } catch (Throwable failure) {
            outcome.ended(0, Failures.of(failure));
        }
    }
}
