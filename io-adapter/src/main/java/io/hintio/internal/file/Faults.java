package io.hintio.internal.file;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with a file so far, for the syncs and the close that must report it. Loop only. */
final class Faults {
    /** Stands for the offset of a streamed write that ended before the cursor gave it one. */
    static final long UNPLACED = Long.MAX_VALUE;

    private volatile @Nullable Damage damage;
    private @Nullable HintIOException lastWriteFailure;
    private volatile @Nullable HintIOException broken;
    private volatile boolean forgets;

    /** From any thread: a failed write or sync is told to its own caller alone, as a descriptor of the kernel's does. */
    void forgetFailures() {
        forgets = true;
    }

    /** Notes how a write ended. {@code closing} means that only the close can still report a failure. */
    void writeEnded(Operation write, @Nullable HintIOException failure, boolean closing) {
        if (forgets) {
            return;
        }
        // Remember the failure for the next sync. Skip a stream's failure of class IO: either a child write has already
        // recorded it, or it came from the stream's source, which a sync does not report.
        if (failure != null && (write.streamOffset() == Operation.NO_STREAM || failure.errorClass() != ErrorClass.IO)) {
            lastWriteFailure = failure;
        }
        // Only the parent records damage and repairs, since a retry may be cut into different child writes.
        if (write.isChild()) {
            return;
        }
        if (failure != null || write.isCancelled()) {
            damage = damage != null ? damage : new Damage();
            boolean unheard = failure != null && (closing || write.isCancelled());
            damage.add(write.pieces(), write.streamOffset(), new Damage.Cause(write.sequence, failure, unheard));
        } else if (damage != null) {
            damage.repair(write.pieces(), write.streamOffset(), write.sequence);
        }
    }

    /** Notes that a write's bytes went to other ranks, and that one of those failed. */
    void writeFailedElsewhere(Operation write) {
        damage = damage != null ? damage : new Damage();
        HintIOException failure = new HintIOException(
                ErrorClass.IO, "a collective write failed and was not repeated, so the file is not whole");
        damage.add(write.pieces(), Operation.NO_STREAM, new Damage.Cause(write.sequence, failure, false));
    }

    /** Notes that the file was cut to this size, after every earlier write had ended. */
    void truncated(long size) {
        if (damage != null) {
            damage.repair(List.of(Layout.block(size, Long.MAX_VALUE - size)), Operation.NO_STREAM, Long.MAX_VALUE);
        }
    }

    /**
     * Breaks the file, because the kernel has dropped the unwritten pages. A second sync would report success although
     * the data is lost.
     */
    void syncFailed(HintIOException cause) {
        if (!forgets) {
            breakFile(cause);
        }
    }

    /** Makes every later operation fail. */
    void breakFile(HintIOException cause) {
        broken = broken == null ? cause : broken;
    }

    /** Whether no write has ever failed or been cancelled. From any thread. */
    boolean isClean() {
        return damage == null && broken == null;
    }

    @Nullable
    HintIOException brokenBy() {
        return broken;
    }

    @Nullable
    HintIOException lastWriteFailure() {
        return lastWriteFailure;
    }

    /**
     * The failure that the close must report, or null. With {@code whole}, any range that a failed or cancelled write
     * left undefined is a failure. Without it, such a range counts only if its write failed and no subscriber was told.
     */
    @Nullable
    HintIOException atClose(boolean whole) {
        if (broken != null || damage == null) {
            return broken;
        }
        Damage.Cause cause = damage.worst();
        if (cause == null || !(whole || cause.unheard())) {
            return null;
        }
        return cause.failure() != null
                ? cause.failure()
                : new HintIOException(
                        ErrorClass.IO, "a write was cancelled and not repeated, so the file is not whole");
    }
}
