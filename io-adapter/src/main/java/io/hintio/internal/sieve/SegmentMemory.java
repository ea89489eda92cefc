package io.hintio.internal.sieve;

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
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The buffers of a batch as one memory, in the order of their places in the file. */
final class SegmentMemory implements Memory {
    /** Below this, copying neighbours into one buffer is cheaper than a call for each. */
    private static final int OWN_CALL_BYTES = 32 << 10;

    private final Memory[] parts;
    private final long[] starts;

    private record Placed(Range range, Memory memory) {}

    private SegmentMemory(List<Placed> ascending) {
        parts = new Memory[ascending.size()];
        starts = new long[parts.length + 1];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = ascending.get(i).memory();
            starts[i + 1] = starts[i] + parts[i].length();
        }
    }

    /** A batch in any order. A read may overlap another, and is then made on its own; writes may not. */
    static List<Access> accesses(List<Segment> segments, boolean write) {
        List<Placed> all = new ArrayList<>(segments.size());
        for (Segment segment : segments) {
            Memory memory = write ? BufferMemory.source(segment.buffer()) : BufferMemory.target(segment.buffer());
            Range range = new Range(segment.offset(), memory.length());
            if (range.length() > 0) {
                all.add(new Placed(range, memory));
            }
        }
        all.sort(Comparator.comparingLong(placed -> placed.range().offset()));
        List<Placed> disjoint = new ArrayList<>(all.size());
        List<Access> accesses = new ArrayList<>();
        long end = 0;
        for (Placed placed : all) {
            Range range = placed.range();
            if (range.offset() >= end) {
                disjoint.add(placed);
                end = range.end();
            } else if (write) {
                throw new HintIOException(ErrorClass.ARG, "two segments both write the byte at " + range.offset());
            } else {
                accesses.add(new Access(Layout.block(range.offset(), range.length()), placed.memory()));
            }
        }
        long[] offsets = new long[disjoint.size()];
        long[] lengths = new long[offsets.length];
        Arrays.setAll(offsets, i -> disjoint.get(i).range().offset());
        Arrays.setAll(lengths, i -> disjoint.get(i).range().length());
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
        int found = Arrays.binarySearch(starts, at);
        return found >= 0 ? found : -found - 2;
    }
}
