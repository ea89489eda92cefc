package io.hintio.internal.collective;

import io.hintio.core.Range;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.plan.Coverage;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.LoopTransfer;
import io.hintio.internal.reactive.Operation;
import io.hintio.internal.reactive.Outcome;
import io.hintio.internal.reactive.Pump;
import io.hintio.internal.reactive.RangeWork;
import io.hintio.internal.reactive.Sieving;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads or writes the parts of a round's window that the ranks want. The result is the window's length, or less if the
 * file ends inside the window.
 */
final class WindowIo extends Operation {
    /** A shorter window without holes is one request to a server, and gains nothing if its end is written first. */
    private static final long LONGEST_REQUEST_BYTES = 1 << 20;

    private final boolean write;
    private final Range window;
    private final ByteBuffer buffer;
    private final @Nullable Coverage coverage;
    private final @Nullable ByteBuffer scratch;
    private long existing;
    private Range rest = new Range(0, 0);

    /**
     * @param coverage null to move the whole window
     * @param scratch a second buffer, if holes should be filled from the file
     */
    WindowIo(
            LoopFile file,
            boolean write,
            Range window,
            ByteBuffer buffer,
            @Nullable Coverage coverage,
            @Nullable ByteBuffer scratch) {
        super(file, write ? Order.Kind.WRITE : Order.Kind.READ, Collective.name(write), window.offset(), window.end());
        this.write = write;
        this.window = window;
        this.buffer = buffer;
        this.coverage = coverage;
        this.scratch = scratch;
        this.existing = window.length();
    }

    @Override
    protected void start() {
        RangeWork.locked(file, this, write, window, this::move, (ignored, failure) -> end(existing, failure));
    }

    /** Makes the calls on this thread, in place of being submitted. That is only for a file that takes no locks. */
    long moveHere(Operation parent) {
        for (Iterator<Range> extents = extents(); extents.hasNext(); ) {
            Range extent = extents.next();
            int at = (int) (extent.offset() - window.offset());
            int count = file.plain().calls().transferFor(parent, write, extent.offset(), buffer.slice(at, (int)
                    extent.length()));
            if (count < extent.length()) {
                return (long) at + count;
            }
        }
        return window.length();
    }

    private Iterator<Range> extents() {
        return coverage == null
                ? List.of(window).iterator()
                : coverage.extents(write ? 0 : Sieving.callCostBytes(file));
    }

    private void move(boolean alone, Outcome done) {
        if (coverage != null && scratch != null && alone && WriteSieving.isAllowed(file.plain())) {
            Iterator<Range> extents = coverage.extents(0);
            RangeWork.readPatchWrite(
                    this, window, scratch, old -> extents.forEachRemaining(extent -> patch(old, extent)), done);
        } else if (write && (coverage != null || window.length() > LONGEST_REQUEST_BYTES) && writesEndFirst()) {
            long lastPage = (window.end() - 1) & -BufferPool.PAGE_BYTES;
            long cut = coverage == null ? lastPage : Math.max(lastPage, coverage.lastExtentOffset());
            Memory memory = BufferMemory.own(buffer);
            writeEnd(cut, memory, cut - window.offset(), window.end() - cut, () -> moveUpTo(cut, done), done);
        } else {
            moveUpTo(window.end(), done);
        }
    }

    private void patch(ByteBuffer old, Range extent) {
        int index = (int) (extent.offset() - window.offset());
        old.put(index, buffer, index, (int) extent.length());
    }

    private void moveUpTo(long limit, Outcome done) {
        Iterator<Range> extents = extents();
        Memory memory = BufferMemory.target(buffer);
        // Split a large read from a server into several calls. The requests of one call are answered one after another,
        // while separate calls run in parallel.
        long longestCall = write || file.spec().volume().isLocal()
                ? Long.MAX_VALUE
                : file.hints().get(HintTable.IND_RD_BUFFER_SIZE);
        Pump.Source source = extentDone -> {
            if ((rest.length() == 0 && !extents.hasNext()) || existing < window.length()) {
                return false;
            }
            Range whole = rest.length() == 0 ? extents.next() : rest;
            long wanted = Math.min(whole.end(), limit) - whole.offset();
            if (wanted <= 0) {
                return false;
            }
            Range extent = new Range(whole.offset(), Math.min(wanted, longestCall));
            rest = new Range(extent.end(), wanted - extent.length());
            long at = extent.offset() - window.offset();
            LoopTransfer.start(this, write, extent.offset(), memory, at, extent.length(), (count, failure) -> {
                if (count < extent.length()) {
                    existing = Math.min(existing, at + count);
                }
                extentDone.ended(count, failure);
            });
            return true;
        };
        Pump.run(file, this, source, done);
    }
}
