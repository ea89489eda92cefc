package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Puts the stretches of pieces that alternate in the file, such as two boxes side by side, into the file's order. That
 * takes heap for each stretch, so long series of records give several pieces.
 */
final class Merge {
    private static final int MAX_STRETCHES = 1 << 19;

    private final PriorityQueue<Cursor> queue = new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.offset));
    private long end;

    private Merge() {}

    /**
     * Merges pieces that are not empty, and throws {@code ARG} if they overlap. Each merged piece after the first is
     * built only when it is asked for.
     */
    static List<Supplier<Piece>> of(List<Piece> pieces) {
        Merge merge = new Merge();
        pieces.forEach(piece -> merge.queue.add(new Cursor(piece, 0)));
        Piece first = merge.nextPiece();
        List<Supplier<Piece>> merged = new ArrayList<>();
        merged.add(() -> first);
        while (!merge.queue.isEmpty()) {
            Merge rest = merge.copy();
            merged.add(() -> rest.copy().nextPiece());
            merge.advance(stretch -> {});
        }
        return merged;
    }

    private Merge copy() {
        Merge copy = new Merge();
        queue.forEach(cursor -> copy.queue.add(new Cursor(cursor.piece, cursor.at)));
        return copy;
    }

    private Piece nextPiece() {
        JoinedMemory memory = new JoinedMemory();
        LongStream.Builder offsets = LongStream.builder();
        advance(stretch -> {
            memory.add(stretch.piece.memory(), stretch.at, stretch.length);
            offsets.add(stretch.offset);
        });
        long[] starts = offsets.build().toArray();
        return new Piece(Views.of(memory.stretches(), i -> starts[i], memory::lengthOf), memory);
    }

    /** Passes the stretches of one merged piece. */
    private void advance(Consumer<Cursor> each) {
        for (int count = 0; count < MAX_STRETCHES && !queue.isEmpty(); count++) {
            Cursor next = queue.remove();
            if (next.offset < end) {
                throw invalid("two parts that one rank moves in one call overlap, at file offset " + next.offset);
            }
            each.accept(next);
            end = next.offset + next.length;
            long after = next.at + next.length;
            if (after < next.piece.view().size()) {
                next.moveTo(after);
                queue.add(next);
            }
        }
    }

    /** A stretch that starts {@code at} a byte of its piece. It moves in place, since there may be millions. */
    private static final class Cursor {
        final Piece piece;
        long at;
        long offset;
        long length;

        Cursor(Piece piece, long at) {
            this.piece = piece;
            moveTo(at);
        }

        void moveTo(long next) {
            at = next;
            offset = piece.layout().fileOffset(next);
            length = piece.layout().pieceLength(next);
        }
    }
}
