package io.hintio.internal.array;

import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.List;

/** Some bytes of a file, and the memory of the same length that they move to or from. */
public record Piece(View view, Memory memory) {
    public static final Piece EMPTY = new Piece(Views.EMPTY, BufferMemory.own(ByteBuffer.allocate(0)));

    /** Pieces that are not empty and lie one after another, as one. */
    static Piece joined(List<Piece> ascending) {
        if (ascending.size() == 1) {
            return ascending.get(0);
        }
        JoinedMemory memory = new JoinedMemory(1);
        ascending.forEach(piece -> memory.add(piece.memory(), 0, piece.view().size(), 0));
        return new Piece(Views.joined(ascending.stream().map(Piece::view).toList()), memory);
    }

    public Layout layout() {
        return Layout.of(view);
    }
}
