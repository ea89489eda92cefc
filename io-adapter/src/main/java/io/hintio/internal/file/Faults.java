package io.hintio.internal.file;

import static java.util.Objects.requireNonNullElseGet;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with a file so far, for the syncs and the close that must report it. Any thread may use it. */
public final class Faults {
    /** Stands for the offset of a streamed write that ended before the cursor gave it one. */
    public static final long UNPLACED = Long.MAX_VALUE;

    /** Stands for the offset of the stream, for a write that is none. */
    public static final long NO_STREAM = -1;

    private final AtomicInteger heldBack = new AtomicInteger();
    private volatile @Nullable Damage damage;
    private volatile @Nullable HintIOException lastWriteFailure;
    private volatile @Nullable HintIOException broken;
    private volatile boolean forgets;

    /** From now on a failed write or sync is told to its own caller alone, as a descriptor of the kernel's does. */
    public void forgetFailures() {
        forgets = true;
    }

    /** Notes that a layer above has accepted a write, which the file may not have seen until {@link #handedOver}. */
    public void holdBack() {
        heldBack.incrementAndGet();
    }

    public void handedOver() {
        heldBack.decrementAndGet();
    }

    /** Remembers a write's failure for the next sync. */
    public void writeFailed(HintIOException failure) {
        if (!forgets) {
            lastWriteFailure = failure;
        }
    }

    /**
     * Notes the bytes that a write has left undefined.
     *
     * @param failure null if it was merely cancelled
     * @param unheard whether only the close can still report the failure
     */
    public synchronized void damaged(
            List<Layout> pieces, long streamOffset, long sequence, @Nullable HintIOException failure, boolean unheard) {
        if (!forgets) {
            Damage known = requireNonNullElseGet(damage, Damage::new);
            known.add(pieces, streamOffset, new Damage.Cause(sequence, failure, failure != null && unheard));
            damage = known;
        }
    }

    /** Whether {@link #repaired} has anything to do. */
    public boolean hasDamage() {
        return damage != null;
    }

    /** Notes the bytes of a write that succeeded. */
    public synchronized void repaired(List<Layout> pieces, long streamOffset, long sequence) {
        if (damage != null) {
            damage.repair(pieces, streamOffset, sequence);
        }
    }

    /** Notes that the file was cut to this size, after every earlier write had ended. */
    void truncated(long size) {
        repaired(List.of(Layout.block(size, Long.MAX_VALUE - size)), NO_STREAM, Long.MAX_VALUE);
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
    public synchronized void breakFile(HintIOException cause) {
        broken = broken == null ? cause : broken;
    }

    @Nullable
    HintIOException brokenBy() {
        return broken;
    }

    public @Nullable HintIOException lastWriteFailure() {
        return lastWriteFailure;
    }

    /**
     * The failure that the close must report, or null. With {@code whole}, any range that a failed or cancelled write
     * left undefined is a failure. Without it, such a range counts only if its write failed and no subscriber was told.
     */
    synchronized @Nullable HintIOException atClose(boolean whole) {
        if (broken == null && whole && heldBack.get() > 0) {
            return new HintIOException(
                    ErrorClass.CLOSED,
                    "a stream still held bytes, or a write was cancelled before it began, so the file is not whole");
        }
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
