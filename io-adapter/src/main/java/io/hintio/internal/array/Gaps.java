package io.hintio.internal.array;

import static io.hintio.internal.array.Shapes.invalid;

import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;
import io.hintio.group.internal.CollectiveCall;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Finds the positions from {@code from} up to {@code to} that no rank holds. The methods that take a call are steps of it.
 *
 * @param all the tally of all ranks' parts, which lie within the range
 * @param own the positions of this rank's parts
 */
public record Gaps(long from, long to, Tally all, List<Layout> own) {
    /** The positions that one step looks at. It bounds the memory, whatever the array's size. */
    public static final int WINDOW = 1 << 21;

    private static final Codec<BitSet> BITS = Codec.of(
            (out, bits) -> out.writeBytes(ByteBuffer.wrap(bits.toByteArray())), in -> BitSet.valueOf(in.readBytes()));

    public boolean areNone() {
        return all.tiles(from, to);
    }

    public boolean areCertain() {
        return all.elements() < to - from;
    }

    /** Where each window starts. */
    public Flux<Long> windows() {
        return Flux.range(0, Math.toIntExact((to - from + WINDOW - 1) / WINDOW))
                .map(window -> from + (long) window * WINDOW);
    }

    /** The lowest missing position, or nothing. */
    public Mono<Long> first(CollectiveCall call) {
        return areNone()
                ? Mono.empty()
                : windows()
                        .concatMap(start -> missing(call, start)
                                .filter(missing -> !missing.isEmpty())
                                .map(missing -> start + missing.nextSetBit(0)))
                        .next();
    }

    /** Fails with {@code ARG} if a position is missing from an array of this shape, which {@code name} describes. */
    public Mono<Void> refuse(CollectiveCall call, String name, long[] shape) {
        return first(call).flatMap(position -> {
            long[] index = new long[shape.length];
            long rest = position;
            for (int d = shape.length - 1; d >= 0; d--) {
                index[d] = rest % shape[d];
                rest /= shape[d];
            }
            String cause = areCertain()
                    ? "the ranks' parts have " + all.elements() + " elements together, but " + name + " "
                            + Arrays.toString(shape) + " has " + (to - from)
                    : "the ranks' parts overlap, and leave a gap in " + name + " " + Arrays.toString(shape);
            return Mono.error(invalid(cause + ": no rank has the element " + Arrays.toString(index)));
        });
    }

    /** The missing positions of one window, counted from its start. */
    public Mono<BitSet> missing(CollectiveCall call, long start) {
        int length = (int) Math.min(WINDOW, to - start);
        BitSet held = new BitSet();
        for (Layout positions : own) {
            positions.within(start, start + length).forEachRun((first, run, stride, count) -> {
                for (long i = 0; i < count; i++) {
                    int bit = (int) (first + i * stride - start);
                    held.set(bit, bit + (int) run);
                }
                return true;
            });
        }
        return call.allReduce(held, BITS, Gaps::union).map(anywhere -> {
            BitSet missing = new BitSet(length);
            missing.set(0, length);
            missing.andNot(anywhere);
            return missing;
        });
    }

    private static BitSet union(BitSet lower, BitSet upper) {
        BitSet both = (BitSet) lower.clone();
        both.or(upper);
        return both;
    }
}
