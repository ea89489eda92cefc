package io.hintio.internal.sieve;

import io.hintio.core.HintIOException;
import io.hintio.core.Segment;
import io.hintio.internal.engine.OpenFile;
import io.hintio.internal.engine.Operation;
import io.hintio.internal.engine.RangeOperation;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads or writes a list of segments with one signal. */
public final class Batch extends Operation {
    private final boolean write;
    private final long[] offsets;
    private final Memory[] memories;
    private final long[] counts;
    private int unfinished;
    private @Nullable HintIOException failure;

    private Batch(OpenFile file, boolean write, long[] offsets, Memory[] memories, long start, long end) {
        super(file, write ? Kind.WRITING_PARENT : Kind.READING_PARENT, write ? "write" : "read", start, end);
        this.write = write;
        this.offsets = offsets;
        this.memories = memories;
        this.counts = new long[offsets.length];
    }

    public static Operation of(OpenFile file, boolean write, List<Segment> segments) {
        long[] offsets = segments.stream().mapToLong(Segment::offset).toArray();
        Memory[] memories = segments.stream()
                .map(segment -> write ? BufferMemory.source(segment.buffer()) : BufferMemory.target(segment.buffer()))
                .toArray(Memory[]::new);
        long start = Arrays.stream(offsets).min().orElse(0);
        long end = IntStream.range(0, offsets.length)
                .mapToLong(i -> offsets[i] + memories[i].length())
                .max()
                .orElse(0);
        return new Batch(file, write, offsets, memories, start, end);
    }

    @Override
    protected void start() {
        unfinished = offsets.length + 1;
        for (int i = 0; i < offsets.length; i++) {
            int index = i;
            file.counters().requested(write, memories[i].length());
            submitChild(RangeOperation.part(file, write, offsets[i], memories[i]), (count, failed) -> {
                counts[index] = count;
                failure = failure == null ? failed : failure;
                countDown();
            });
        }
        countDown();
    }

    private void countDown() {
        if (--unfinished == 0) {
            end(Arrays.stream(counts).sum(), failure);
        }
    }
}
