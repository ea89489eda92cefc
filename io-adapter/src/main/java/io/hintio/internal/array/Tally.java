package io.hintio.internal.array;

import io.hintio.core.internal.layout.Layout;
import io.hintio.group.internal.Codec;

/**
 * Two sums over parts of an array, by which any number of ranks learn in one small reduction that their parts fit
 * together. Each run of positions adds a hash of its end and subtracts that of its start. Where runs meet, the two
 * cancel. So only the array's own ends remain if each element is held exactly once, and otherwise by a chance of one in
 * 2<sup>64</sup>.
 */
public record Tally(long elements, long edges) {
    public static final Tally NONE = new Tally(0, 0);

    public static final Codec<Tally> CODEC = Codec.of(
            (out, tally) -> out.writeLong(tally.elements).writeLong(tally.edges),
            in -> new Tally(in.readLong(), in.readLong()));

    /** {@code positions} counts elements, not bytes. */
    public static Tally of(Layout positions) {
        long[] edges = {0};
        positions.forEachRun((first, length, stride, count) -> {
            long sum = 0;
            for (long i = 0; i < count; i++) {
                sum += hash(first + i * stride + length) - hash(first + i * stride);
            }
            edges[0] += sum;
            return true;
        });
        return new Tally(positions.size(), edges[0]);
    }

    public Tally plus(Tally other) {
        return new Tally(elements + other.elements, edges + other.edges);
    }

    /** Whether the parts hold each position of this range once, and no other. */
    public boolean tiles(long from, long to) {
        return elements == to - from && edges == hash(to) - hash(from);
    }

    /** SplitMix64's mixing function. */
    private static long hash(long position) {
        long bits = (position + 1) * 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
