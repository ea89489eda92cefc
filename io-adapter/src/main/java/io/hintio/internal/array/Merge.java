package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.LongStream;

/**
 * Puts the stretches of pieces that alternate in the file, such as two boxes side by side, into the file's order. That
 * takes heap for each stretch, so long series of records need several merges, which are carried out one at a time.
 */
final class Merge {
    private static final int MAX_STRETCHES = 1 << 19;

    private final List<Cursor> start;

    private Merge(List<Cursor> start) {
        this.start = start;
    }

    /** The merges that cover pieces which are not empty, in the file's order. It throws {@code ARG} if they overlap. */
    static List<Merge> of(List<Piece> pieces) {
        PriorityQueue<Cursor> queue =
                queueOf(pieces.stream().map(piece -> new Cursor(piece, 0)).toList());
        List<Merge> merges = new ArrayList<>();
        long end = 0;
        for (long stretches = 0; !queue.isEmpty(); stretches++) {
            if (stretches % MAX_STRETCHES == 0) {
                merges.add(new Merge(queue.stream().map(Cursor::copy).toList()));
            }
            Cursor next = queue.element();
            if (next.offset < end) {
                throw invalid("two parts that one rank moves in one call overlap, at file offset " + next.offset);
            }
            end = next.offset + next.length;
            advance(queue);
        }
        return merges;
    }

    Piece piece() {
        PriorityQueue<Cursor> queue = queueOf(start);
        JoinedMemory memory = new JoinedMemory();
        LongStream.Builder offsets = LongStream.builder();
        while (!queue.isEmpty() && memory.stretches() < MAX_STRETCHES) {
            Cursor next = queue.element();
            memory.add(next.piece.memory(), next.at, next.length);
            offsets.add(next.offset);
            advance(queue);
        }
        long[] starts = offsets.build().toArray();
        return new Piece(Views.of(memory.stretches(), i -> starts[i], memory::lengthOf), memory);
    }

    private static PriorityQueue<Cursor> queueOf(List<Cursor> cursors) {
        PriorityQueue<Cursor> queue = new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.offset));
        cursors.forEach(cursor -> queue.add(cursor.copy()));
        return queue;
    }

    /** Replaces the first stretch with the one that follows it in its piece. */
    private static void advance(PriorityQueue<Cursor> queue) {
        Cursor first = queue.remove();
        long after = first.at + first.length;
        if (after < first.piece.view().size()) {
            first.moveTo(after);
            queue.add(first);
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

        Cursor copy() {
            return new Cursor(piece, at);
        }

        void moveTo(long next) {
            at = next;
            offset = piece.layout().fileOffset(next);
            length = piece.layout().pieceLength(next);
        }
    }
}
