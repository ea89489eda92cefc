package io.hintio.testing;

import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** One call that a {@link FaultyDriver} saw. Starts and ends are numbered by one clock, so they can be compared. */
public final class DriverCall {
    /** The primitives of a driver. */
    public enum Kind {
        OPEN,
        READ,
        WRITE,
        SIZE,
        SEEK,
        RESIZE,
        ALLOCATE,
        ADVISE,
        LOCK,
        UNLOCK,
        SYNC,
        REFRESH,
        CLOSE,
        SYNC_DIRECTORY,
        RENAME,
        DELETE
    }

    /** Shared by all drivers, since each rank of a group may have its own. */
    private static final AtomicLong CLOCK = new AtomicLong();

    private final Kind kind;
    private final Path path;
    private final long offset;
    private final long length;
    private final Object detail;
    private final long start = CLOCK.incrementAndGet();
    private volatile long end = Long.MAX_VALUE;
    private volatile long result;
    private volatile HintIOException failure;

    DriverCall(Kind kind, Path path, long offset, long length, Object detail) {
        this.kind = kind;
        this.path = path;
        this.offset = offset;
        this.length = length;
        this.detail = detail;
    }

    void ended(long result, HintIOException failure) {
        this.result = result;
        this.failure = failure;
        end = CLOCK.incrementAndGet();
    }

    public Kind kind() {
        return kind;
    }

    public Path path() {
        return path;
    }

    /** Whether the last component of its path is this name. */
    public boolean isOn(String fileName) {
        return path.endsWith(fileName);
    }

    public long offset() {
        return offset;
    }

    /** The bytes asked for or locked; for RESIZE and ALLOCATE the size. */
    public long length() {
        return length;
    }

    public Range range() {
        return new Range(offset, length);
    }

    /**
     * The OpenRequest of an OPEN, and of the descriptor of a READ or WRITE; the Advice of an ADVISE; whether a LOCK is
     * exclusive; the new Path of a RENAME.
     */
    public Object detail() {
        return detail;
    }

    public long start() {
        return start;
    }

    /** {@link Long#MAX_VALUE} while it is in flight. */
    public long end() {
        return end;
    }

    public boolean hasEnded() {
        return end != Long.MAX_VALUE;
    }

    public boolean endedBefore(DriverCall other) {
        return end < other.start;
    }

    public long result() {
        return result;
    }

    /** Null unless it failed. */
    public HintIOException failure() {
        return failure;
    }

    @Override
    public String toString() {
        String outcome = !hasEnded() ? "in flight" : failure != null ? failure.reason() : Long.toString(result);
        return kind + " " + path.getFileName() + (length == 0 ? "" : " " + offset + "+" + length) + " = " + outcome;
    }
}
