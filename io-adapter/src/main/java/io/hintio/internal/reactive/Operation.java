package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.file.Faults;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.Transfer;
import io.hintio.internal.memory.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a file was asked to do. It is made on any thread, submitted with {@link LoopFile#submit}, and from
 * then on lives on the file's loop. Once {@link #start} has run, it must call {@link #end} exactly once, and only when
 * none of its calls is in flight.
 */
public abstract class Operation implements Transfer.Owner {
    protected final LoopFile file;
    final Order.Kind kind;
    final String name;
    final long start;
    final long end;

    // Its place in the file's order, which the schedule assigns.
    long sequence;

    @Nullable
    Outcome outcome;

    private @Nullable Operation parent;
    private volatile boolean cancelled;
    private long writtenEnd;

    /** {@code start} and {@code end} bound the bytes that it may touch. */
    protected Operation(LoopFile file, Order.Kind kind, String name, long start, long end) {
        this.file = file;
        this.kind = kind;
        this.name = name;
        this.start = start;
        this.end = end;
    }

    /** Begins the work. If it throws, it must have nothing in flight. */
    protected abstract void start();

    /** Frees what it holds. Called once, before the outcome is told, even if it never started. */
    protected void release() {}

    /** For a parent: hands the bytes that it has accepted to child writes, since a sync or a fence follows. */
    protected void flush() {}

    /** For a parent: the file is closing, so it must end without waiting for its subscriber or its source. */
    protected void fileClosing() {}

    /** Stops it from making further calls. From any thread; calls in flight still finish. */
    public void cancel() {
        cancelled = true;
    }

    @Override
    public final boolean isCancelled() {
        return cancelled || (parent != null && parent.cancelled);
    }

    final boolean isChild() {
        return parent != null;
    }

    /** For a write: the bytes that it sets. */
    protected List<Layout> pieces() {
        return List.of(Layout.block(start, end - start));
    }

    /** For a streamed write, whose length only its source knows: where it starts. */
    long streamOffset() {
        return Faults.NO_STREAM;
    }

    @Override
    public final String operation() {
        return name;
    }

    @Override
    public final boolean mayEndEarly() {
        return false;
    }

    @Override
    public final long writtenEnd() {
        return writtenEnd;
    }

    /** Whether it pays to {@link #writeEnd} before the other bytes. */
    protected final boolean writesEndFirst() {
        return file.plain().descriptors().buffered().prefersWritesWithin();
    }

    /** Writes the last of this operation's bytes, and starts the rest if that has succeeded. */
    protected final void writeEnd(long offset, Memory memory, long at, long length, Runnable rest, Outcome otherwise) {
        LoopTransfer.start(this, true, offset, memory, at, length, (count, failure) -> {
            if (failure != null || isCancelled()) {
                otherwise.ended(0, failure);
            } else {
                writtenEnd = offset + length;
                rest.run();
            }
        });
    }

    /** Whether a call of it may still change the caller's buffer after a cancel. */
    boolean fillsCallersMemoryOffLoop() {
        return false;
    }

    /** For a write that has ended: notes that the collective call which it was part of has failed. */
    protected final void failedElsewhere() {
        HintIOException failure = new HintIOException(
                ErrorClass.IO, "a collective write failed and was not repeated, so the file is not whole");
        file.plain().faults().damaged(pieces(), Faults.NO_STREAM, sequence, failure, false);
    }

    /**
     * From a running parent: queues a part of its work, even if the file is closing. The child is cancelled with it,
     * and must end before it does. The outcome may be told before this returns.
     */
    protected final void submitChild(Operation child, Outcome childOutcome) {
        child.parent = this;
        file.submitChild(child, childOutcome);
    }

    /** Reports how it ended. A failure gets this operation's name and the path, unless it has them. */
    protected final void end(long result, @Nullable HintIOException failure) {
        file.schedule.ended(this, result, failure);
    }

    /** Ends a successful transfer, after moving the caller's position past its bytes. */
    protected final void endAdvancing(Memory memory, long count) {
        HintIOException failure = null;
        try {
            memory.advance(count);
        } catch (Throwable changed) {
            failure = new HintIOException(ErrorClass.ARG, "the buffer was changed while it was lent", null, changed);
        }
        end(count, failure);
    }

    /** Called when it takes its place in the file's order. */
    void queued() {}

    final boolean overlaps(Operation other) {
        return start < other.end && other.start < end;
    }
}
