package io.hintio.internal.array;

import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Stretches of other memories, one after another, in one or more turns. None is added once a transfer has it. */
final class JoinedMemory implements Memory {
    private final long turns;
    private Memory[] sources = new Memory[4];
    private long[] sourceStarts = new long[4];
    private long[] sourceSteps = new long[4];
    private long[] starts = new long[5];
    private int count;

    JoinedMemory(long turns) {
        this.turns = turns;
    }

    /** Adds a stretch that is not empty. In each turn it lies {@code step} bytes further into its source. */
    void add(Memory source, long at, long length, long step) {
        if (count == sources.length) {
            sources = Arrays.copyOf(sources, 2 * count);
            sourceStarts = Arrays.copyOf(sourceStarts, 2 * count);
            sourceSteps = Arrays.copyOf(sourceSteps, 2 * count);
            starts = Arrays.copyOf(starts, 2 * count + 1);
        }
        sources[count] = source;
        sourceStarts[count] = at;
        sourceSteps[count] = step;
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
        return starts[count] * turns;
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
        long turn = at / starts[count];
        long inTurn = at % starts[count];
        int found = Arrays.binarySearch(starts, 0, count, inTurn);
        int stretch = found >= 0 ? found : -found - 2;
        long skipped = inTurn - starts[stretch];
        for (int done = 0; done < length; skipped = 0) {
            long from = sourceStarts[stretch] + turn * sourceSteps[stretch] + skipped;
            int bytes = (int) Math.min(length - done, lengthOf(stretch) - skipped);
            if (toBuffer) {
                sources[stretch].copyTo(from, buffer, index + done, bytes);
            } else {
                sources[stretch].copyFrom(from, buffer, index + done, bytes);
            }
            done += bytes;
            if (++stretch == count) {
                stretch = 0;
                turn++;
            }
        }
    }
}
