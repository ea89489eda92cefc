package io.hintio.internal.reactive;

import io.hintio.core.Segment;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.memory.Memory;
import java.util.List;

/** Makes the operations that move many pieces with one outcome: the number of bytes moved. */
public final class Sieving {
    private Sieving() {}

    /** Fills the memory with the view's first bytes, or with as many as the file has. */
    public static Operation read(LoopFile file, View view, Memory memory) {
        return of(file, false, Access.piecesFor(view, memory), memory);
    }

    /** Writes the memory to the view's first bytes. */
    public static Operation write(LoopFile file, View view, Memory memory) {
        return of(file, true, Access.piecesFor(view, memory), memory);
    }

    /** Fills each segment as far as the file reaches. They may be in any order, and may overlap. */
    public static Operation read(LoopFile file, List<Segment> segments) {
        return new SieveOperation(file, false, SegmentMemory.accesses(segments, false), true);
    }

    /** Writes each segment. They may be in any order, but may not overlap. */
    public static Operation write(LoopFile file, List<Segment> segments) {
        return new SieveOperation(file, true, SegmentMemory.accesses(segments, true), true);
    }

    /** A part of a parent's work. The parent counts the request, and advances and releases the memory. */
    public static Operation part(LoopFile file, boolean write, Layout pieces, Memory memory) {
        return new SieveOperation(file, write, List.of(new Access(pieces, memory)), false);
    }

    /** How many bytes this file's storage moves in the time that one more call costs. */
    public static long callCostBytes(LoopFile file) {
        return file.spec().fileSystem().callCostBytes(file.spec().volume());
    }

    private static Operation of(LoopFile file, boolean write, Layout pieces, Memory memory) {
        return new SieveOperation(file, write, List.of(new Access(pieces, memory)), true);
    }
}
