package io.hintio.internal.file;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has gone wrong with a file so far, for the syncs and the close that must report it. Loop only. */
final class Faults {
    private static final int MAX_TRACKED_RANGES = 1024;

    /** Ranges whose content a failed or cancelled write left undefined. */
    private final List<Undefined> undefined = new ArrayList<>();

    private @Nullable HintIOException lastWriteFailure;
    private @Nullable HintIOException late;
    private @Nullable HintIOException broken;

    /** Notes a write that did not finish. {@code unheard} means that only the close can still report it. */
    void writeStopped(long start, long end, @Nullable HintIOException failure, boolean unheard) {
        if (failure != null) {
            lastWriteFailure = failure;
            late = late == null && unheard ? failure : late;
        }
        if (undefined.size() < MAX_TRACKED_RANGES) {
            undefined.add(new Undefined(start, end, failure));
        } else {
            undefined.set(0, new Undefined(0, Long.MAX_VALUE, undefined.get(0).cause));
        }
    }

    void rewritten(long start, long end) {
        if (!undefined.isEmpty()) {
            undefined.removeIf(range -> start <= range.start && range.end <= end);
        }
    }

    /** Nothing can work any more. After a failed sync the kernel has dropped the pages and would report success. */
    void breakFile(HintIOException cause) {
        broken = broken == null ? cause : broken;
    }

    @Nullable
    HintIOException brokenBy() {
        return broken;
    }

    @Nullable
    HintIOException lastWriteFailure() {
        return lastWriteFailure;
    }

    /** What the close must report, if anything. A {@code whole} file has no undefined range. */
    @Nullable
    HintIOException atClose(boolean whole) {
        if (broken != null || late != null) {
            return broken != null ? broken : late;
        }
        if (!whole || undefined.isEmpty()) {
            return null;
        }
        Undefined first = undefined.get(0);
        return first.cause != null
                ? first.cause
                : new HintIOException(
                        ErrorClass.IO, "a write at " + first.start + " was cancelled, so the file is not whole");
    }

    private record Undefined(long start, long end, @Nullable HintIOException cause) {}
}
