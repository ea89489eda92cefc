package io.hintio.internal.collective;

import io.hintio.core.View;
import io.hintio.group.internal.CollectiveCall;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.reactive.Access;
import io.hintio.internal.reactive.LoopFile;
import java.util.List;
import reactor.core.publisher.Mono;

/** Collective transfers between each rank's memory and the first bytes of its view. */
public final class TwoPhase {
    private TwoPhase() {}

    /**
     * Runs a transfer as a step of a collective call. A call may contain only one such transfer. The transfer advances
     * and releases the memory. Where the ranks' writes overlap, two-phase I/O leaves the highest rank's bytes.
     *
     * @param aggregators the same on all ranks
     * @return this rank's count, which is short only for a read that meets the end of the file
     */
    public static Mono<Long> transfer(
            CollectiveCall call, LoopFile file, List<Integer> aggregators, boolean write, View view, Memory memory) {
        return Mono.defer(
                () -> new Collective(call, file, aggregators, write, Access.piecesFor(view, memory), memory).run());
    }
}
