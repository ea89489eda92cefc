package io.hintio.internal.array;

import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;

/** Some bytes of a file, and the memory of the same length that they move to or from. */
public record Piece(View view, Memory memory) {
    public static final Piece EMPTY = new Piece(Views.EMPTY, BufferMemory.own(ByteBuffer.allocate(0)));

    public Layout layout() {
        return Layout.of(view);
    }
}
