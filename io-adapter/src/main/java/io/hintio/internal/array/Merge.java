package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.View;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Puts the stretches of pieces that alternate in the file, such as two boxes side by side, into the file's order. That
 * takes heap for each stretch that is not part of a {@link Recurrence}, so very many give several pieces.
 */
final class Merge {
    static final int MAX_STRETCHES = 1 << 19;

    private final PriorityQueue<Cursor> queue = new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.offset));
    private long end;
    private long passed;

    private Merge() {}

    /** Only for the pieces' bytes from one file offset up to another. */
    Merge(List<Piece> pieces, long fromOffset, long toOffset) {
        for (Piece piece : pieces) {
            long from = piece.layout().bytesBefore(fromOffset);
            long until = piece.layout().bytesBefore(toOffset);
            if (from < until) {
                queue.add(new Cursor(piece, from, until));
            }
        }
    }

    /**
     * Merges pieces that are not empty, and throws {@code ARG} if they overlap. Each merged piece after the first is
     * built only when it is asked for.
     */
    static List<Supplier<Piece>> of(List<Piece> pieces) {
        Piece recurring = Recurrence.merge(pieces);
        if (recurring != null) {
            return List.of(() -> recurring);
        }
        Merge merge = new Merge(pieces, 0, Long.MAX_VALUE);
        Piece first = merge.nextPiece(1, 0);
        List<Supplier<Piece>> merged = new ArrayList<>();
        merged.add(() -> first);
        while (!merge.isDone()) {
            Merge rest = merge.copy();
            merged.add(() -> rest.copy().nextPiece(1, 0));
            merge.advance(stretch -> {});
        }
        return merged;
    }

    private Merge copy() {
        Merge copy = new Merge();
        queue.forEach(cursor -> copy.queue.add(new Cursor(cursor.piece, cursor.at, cursor.until)));
        return copy;
    }

    boolean isDone() {
        return queue.isEmpty();
    }

    /** How many stretches it has merged. */
    long passed() {
        return passed;
    }

    /** Merges the next stretches, and repeats them in so many turns, which lie {@code period} apart in the file. */
    Piece nextPiece(long turns, long period) {
        JoinedMemory memory = new JoinedMemory(turns);
        LongStream.Builder offsets = LongStream.builder();
        advance(stretch -> {
            memory.add(stretch.piece.memory(), stretch.at, stretch.length, stretch.bytes);
            offsets.add(stretch.offset);
        });
        long[] starts = offsets.build().toArray();
        View turn = Views.of(memory.stretches(), i -> starts[i], memory::lengthOf);
        return new Piece(turn.repeated(period, turns), memory);
    }

    /** Passes the stretches of one merged piece. */
    private void advance(Consumer<Cursor> each) {
        for (int count = 0; count < MAX_STRETCHES && !queue.isEmpty(); count++) {
            Cursor next = queue.remove();
            if (next.offset < end) {
                throw invalid("two parts that one rank moves in one call overlap, at file offset " + next.offset);
            }
            each.accept(next);
            passed++;
            end = next.offset + next.length;
            long after = next.at + next.length;
            if (after < next.until) {
                next.moveTo(after);
                queue.add(next);
            }
        }
    }

    /** A stretch that starts {@code at} a byte of its piece. It moves in place, since there may be millions. */
    private static final class Cursor {
        final Piece piece;
        final long until;
        final long bytes;
        long at;
        long offset;
        long length;

        Cursor(Piece piece, long from, long until) {
            this.piece = piece;
            this.until = until;
            this.bytes = until - from;
            moveTo(from);
        }

        void moveTo(long next) {
            at = next;
            offset = piece.layout().fileOffset(next);
            length = Math.min(until - next, piece.layout().pieceLength(next));
        }
    }
}
