package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.collective.Team;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Joins a rank's pieces, which may come in any order, so that they move in one transfer. */
public final class Batch {
    /**
     * A view travels to the aggregators in one message. So where views are long lists, a transfer is closed once its
     * view takes this many words, and the rest goes into the next.
     */
    private static final long MAX_VIEW_WORDS = 1 << 21;

    /** Merging takes heap for each stretch. Pieces that have more, such as long series of records, move one by one. */
    private static final int MAX_MERGED_STRETCHES = 1 << 19;

    private final List<Piece> transfers = new ArrayList<>();

    /** It throws {@code ARG} if pieces overlap. */
    public Batch(List<Piece> pieces) {
        List<Piece> ascending = pieces.stream()
                .filter(piece -> piece.view().size() > 0)
                .sorted(Comparator.comparingLong(piece -> piece.layout().start()))
                .toList();
        List<Piece> waiting = new ArrayList<>();
        long words = 0;
        for (int from = 0, to = 0; from < ascending.size(); from = to) {
            long end = ascending.get(to++).layout().end();
            while (to < ascending.size() && ascending.get(to).layout().start() < end) {
                end = Math.max(end, ascending.get(to++).layout().end());
            }
            List<Piece> alternating = ascending.subList(from, to);
            Piece next = to - from == 1 ? ascending.get(from) : interleaved(alternating);
            if (next == null) {
                transfers.addAll(alternating);
            } else {
                waiting.add(next);
                words += next.layout().words();
            }
            if (!waiting.isEmpty() && (words > MAX_VIEW_WORDS || to == ascending.size())) {
                transfers.add(joined(waiting));
                waiting.clear();
                words = 0;
            }
        }
    }

    /** How many transfers this rank needs. */
    public int transfers() {
        return transfers.size();
    }

    /** Moves the pieces in collective calls. {@code rounds} is the most {@link #transfers} of any rank. */
    public Mono<Void> together(Team team, boolean write, long rounds) {
        return Flux.range(0, Math.toIntExact(rounds))
                .map(round -> round < transfers.size() ? transfers.get(round) : Piece.EMPTY)
                .concatMap(piece -> team.together(write, "", piece::view, piece::memory, n -> requireAll(piece, n)))
                .then();
    }

    /** Reads the pieces without the other ranks. */
    public Mono<Void> readAlone(Team team) {
        return Flux.fromIterable(transfers)
                .concatMap(piece -> team.independently(false, piece::view, piece::memory)
                        .doOnNext(count -> requireAll(piece, count)))
                .then();
    }

    private static void requireAll(Piece piece, long count) {
        if (count < piece.view().size()) {
            throw new HintIOException(
                    ErrorClass.END_OF_FILE,
                    "the file is too short: it ends before offset "
                            + piece.view().fileOffset(count) + ", where its header has data");
        }
    }

    private static Piece joined(List<Piece> ascending) {
        if (ascending.size() == 1) {
            return ascending.get(0);
        }
        JoinedMemory memory = new JoinedMemory();
        ascending.forEach(piece -> memory.add(piece.memory(), 0, piece.view().size()));
        return new Piece(Views.joined(ascending.stream().map(Piece::view).toList()), memory);
    }

    /** Merges pieces whose ranges alternate in the file, such as two boxes side by side. Null if they are too many. */
    private static @Nullable Piece interleaved(List<Piece> pieces) {
        PriorityQueue<Cursor> queue = new PriorityQueue<>(Comparator.comparingLong(Cursor::offset));
        pieces.forEach(piece -> queue.add(new Cursor(piece, 0, piece.layout().start())));
        JoinedMemory memory = new JoinedMemory();
        LongStream.Builder offsets = LongStream.builder();
        long end = 0;
        long stretches = 0;
        while (!queue.isEmpty()) {
            Cursor next = queue.remove();
            if (next.offset < end) {
                throw invalid("two parts that one rank moves in one call overlap, at file offset " + next.offset);
            }
            Layout layout = next.piece.layout();
            long length = layout.pieceLength(next.at);
            if (++stretches <= MAX_MERGED_STRETCHES) {
                memory.add(next.piece.memory(), next.at, length);
                offsets.add(next.offset);
            }
            end = next.offset + length;
            if (next.at + length < layout.size()) {
                queue.add(new Cursor(next.piece, next.at + length, layout.fileOffset(next.at + length)));
            }
        }
        if (stretches > MAX_MERGED_STRETCHES) {
            return null;
        }
        long[] starts = offsets.build().toArray();
        return new Piece(Views.of(memory.stretches(), i -> starts[i], memory::lengthOf), memory);
    }

    private record Cursor(Piece piece, long at, long offset) {}
}
