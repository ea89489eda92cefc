package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.Segment;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The buffers of a batch as one memory, in the order of their places in the file. */
final class SegmentMemory implements Memory {
    /**
     * A buffer of at least this size gets a call of its own. For smaller ones it is cheaper to copy adjacent buffers
     * into one.
     */
    private static final int OWN_CALL_BYTES = 32 << 10;

    private final Memory[] parts;
    private final long[] starts;

    /** The part that some thread used last. Transfers move forward, so they nearly always want this part or the next. */
    private int lastPart;

    private SegmentMemory(List<Memory> ascending) {
        parts = ascending.toArray(Memory[]::new);
        starts = new long[parts.length + 1];
        for (int i = 0; i < parts.length; i++) {
            starts[i + 1] = starts[i] + parts[i].length();
        }
    }

    /**
     * Sorts a batch's segments by offset and joins them into one access. A read that overlaps another gets an access of
     * its own. Writes that overlap are refused.
     */
    static List<Access> accesses(List<Segment> segments, boolean write) {
        Segment[] ascending = segments.toArray(Segment[]::new);
        Arrays.sort(ascending, (one, other) -> Long.compare(one.offset(), other.offset()));
        List<Memory> disjoint = new ArrayList<>(ascending.length);
        long[] offsets = new long[ascending.length];
        long[] lengths = new long[ascending.length];
        List<Access> accesses = new ArrayList<>();
        long end = 0;
        for (Segment segment : ascending) {
            Memory memory = write ? BufferMemory.source(segment.buffer()) : BufferMemory.target(segment.buffer());
            Range range = new Range(segment.offset(), memory.length());
            if (range.length() == 0) {
                continue;
            }
            if (range.offset() >= end) {
                offsets[disjoint.size()] = range.offset();
                lengths[disjoint.size()] = range.length();
                disjoint.add(memory);
                end = range.end();
            } else if (write) {
                throw new HintIOException(ErrorClass.ARG, "two segments both write the byte at " + range.offset());
            } else {
                accesses.add(new Access(Layout.block(range.offset(), range.length()), memory));
            }
        }
        // The unused places have length 0, which a layout skips.
        accesses.add(0, new Access(Layout.pieces(offsets, lengths), new SegmentMemory(disjoint)));
        return accesses;
    }

    @Override
    public long length() {
        return starts[parts.length];
    }

    @Override
    public @Nullable ByteBuffer window(long at, int maxLength) {
        int part = partAt(at);
        return starts[part + 1] - at >= Math.min(maxLength, OWN_CALL_BYTES)
                ? parts[part].window(at - starts[part], maxLength)
                : null;
    }

    @Override
    public boolean isDirect() {
        return Arrays.stream(parts).anyMatch(Memory::isDirect);
    }

    @Override
    public void copyTo(long at, ByteBuffer target, int index, int length) {
        copy(at, target, index, length, true);
    }

    @Override
    public void copyFrom(long at, ByteBuffer source, int index, int length) {
        copy(at, source, index, length, false);
    }

    @Override
    public void advance(long count) {
        for (int part = 0; starts[part] < count; part++) {
            parts[part].advance(Math.min(count, starts[part + 1]) - starts[part]);
        }
    }

    private void copy(long at, ByteBuffer other, int index, int length, boolean toOther) {
        int done = 0;
        for (int part = partAt(at); done < length; part++) {
            int count = (int) Math.min(length - done, starts[part + 1] - at - done);
            if (toOther) {
                parts[part].copyTo(at + done - starts[part], other, index + done, count);
            } else {
                parts[part].copyFrom(at + done - starts[part], other, index + done, count);
            }
            done += count;
        }
    }

    private int partAt(long at) {
        int part = lastPart;
        if (holds(part + 1, at)) {
            part++;
        } else if (!holds(part, at)) {
            int found = Arrays.binarySearch(starts, at);
            part = found >= 0 ? found : -found - 2;
        }
        lastPart = part;
        return part;
    }

    private boolean holds(int part, long at) {
        return part < parts.length && starts[part] <= at && at < starts[part + 1];
    }
}
