package io.hintio.internal.array;

import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Stretches of other memories, one after another. None is added once a transfer has it. */
final class JoinedMemory implements Memory {
    private Memory[] sources = new Memory[4];
    private long[] sourceStarts = new long[4];
    private long[] starts = new long[5];
    private int count;

    /** Adds a stretch that is not empty. */
    void add(Memory source, long at, long length) {
        if (count == sources.length) {
            sources = Arrays.copyOf(sources, 2 * count);
            sourceStarts = Arrays.copyOf(sourceStarts, 2 * count);
            starts = Arrays.copyOf(starts, 2 * count + 1);
        }
        sources[count] = source;
        sourceStarts[count] = at;
        starts[count + 1] = starts[count] + length;
        count++;
    }

    int stretches() {
        return count;
    }

    long lengthOf(int stretch) {
        return starts[stretch + 1] - starts[stretch];
    }

    @Override
    public long length() {
        return starts[count];
    }

    @Override
    public @Nullable ByteBuffer window(long at, int maxLength) {
        return null;
    }

    @Override
    public void copyTo(long at, ByteBuffer target, int index, int length) {
        copy(at, target, index, length, true);
    }

    @Override
    public void copyFrom(long at, ByteBuffer source, int index, int length) {
        copy(at, source, index, length, false);
    }

    private void copy(long at, ByteBuffer buffer, int index, int length, boolean toBuffer) {
        int found = Arrays.binarySearch(starts, 0, count, at);
        int stretch = found >= 0 ? found : -found - 2;
        for (int done = 0; done < length; stretch++) {
            long from = sourceStarts[stretch] + at + done - starts[stretch];
            int bytes = (int) Math.min(length - done, starts[stretch + 1] - at - done);
            if (toBuffer) {
                sources[stretch].copyTo(from, buffer, index + done, bytes);
            } else {
                sources[stretch].copyFrom(from, buffer, index + done, bytes);
            }
            done += bytes;
        }
    }
}
