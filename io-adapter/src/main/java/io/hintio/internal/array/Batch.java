package io.hintio.internal.array;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.internal.collective.Team;
import io.hintio.internal.memory.Memory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Joins a rank's pieces, which may come in any order, so that they move in few transfers. */
public final class Batch {
    /**
     * A view travels to the aggregators in one message. So where views are long lists, a transfer is closed once its
     * view takes this many words, and the rest goes into the next.
     */
    private static final long MAX_VIEW_WORDS = 1 << 21;

    private final List<Supplier<Piece>> transfers = new ArrayList<>();
    private final boolean write;

    /** It throws {@code ARG} if pieces overlap. */
    public Batch(boolean write, List<Piece> pieces) {
        this.write = write;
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
            List<Supplier<Piece>> merged = to - from == 1 ? List.of(() -> alternating.get(0)) : Merge.of(alternating);
            if (merged.size() == 1) {
                Piece next = merged.get(0).get();
                waiting.add(next);
                words += next.layout().words();
            } else if (write) {
                transfers.addAll(merged);
            } else {
                // A gap costs a write another call. A read can sieve it, which is faster than merging so much.
                alternating.forEach(piece -> transfers.add(() -> piece));
            }
            if (!waiting.isEmpty() && (words > MAX_VIEW_WORDS || to == ascending.size())) {
                Piece joined = Piece.joined(waiting);
                transfers.add(() -> joined);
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
    public Mono<Void> together(Team team, long rounds) {
        return Flux.range(0, Math.toIntExact(rounds))
                .map(round -> new Transfer(round < transfers.size() ? transfers.get(round) : () -> Piece.EMPTY))
                .concatMap(next -> team.together(write, "", next::view, next::memory, next::requireAll))
                .then();
    }

    /** Reads the pieces without the other ranks. */
    public Mono<Void> readAlone(Team team) {
        return Flux.fromIterable(transfers)
                .map(Transfer::new)
                .concatMap(next ->
                        team.independently(false, next::view, next::memory).doOnNext(next::requireAll))
                .then();
    }

    /** Builds its piece within the team's call, so that a failure reaches all ranks, and keeps it for that call only. */
    private static final class Transfer {
        private final Supplier<Piece> build;
        private @Nullable Piece built;

        Transfer(Supplier<Piece> build) {
            this.build = build;
        }

        View view() {
            return piece().view();
        }

        Memory memory() {
            return piece().memory();
        }

        void requireAll(long count) {
            if (count < view().size()) {
                throw new HintIOException(
                        ErrorClass.END_OF_FILE,
                        "the file is too short: it ends before offset " + view().fileOffset(count)
                                + ", where its header has data");
            }
        }

        private Piece piece() {
            if (built == null) {
                built = build.get();
            }
            return built;
        }
    }
}
