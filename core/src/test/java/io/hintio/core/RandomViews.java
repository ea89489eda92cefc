package io.hintio.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Random views, each with the offsets of its bytes worked out by brute force. */
public final class RandomViews {
    private RandomViews() {}

    public record Modelled(View view, long[] offsets) {}

    /** A view of a few thousand bytes at most. */
    public static Modelled next(Random random) {
        return scaled(random, 1);
    }

    /** As {@link #next}, with every length times {@code scale}; the model then counts in units of that many bytes. */
    public static Modelled scaled(Random random, long scale) {
        Modelled shape = switch (random.nextInt(4)) {
            case 0 -> strided(random, scale);
            case 1 -> list(random, scale);
            case 2 -> subarray(random, scale);
            default -> contiguous(random, scale);
        };
        for (int i = random.nextInt(4); i > 0; i--) {
            shape = derive(shape, random, scale);
        }
        return shape;
    }

    private static Modelled contiguous(Random random, long scale) {
        int start = random.nextInt(200);
        int length = random.nextInt(100);
        return new Modelled(
                View.contiguous(start * scale, length * scale),
                LongStream.range(start, start + length).toArray());
    }

    private static Modelled strided(Random random, long scale) {
        int start = random.nextInt(100);
        int block = random.nextInt(12);
        int stride = block + random.nextInt(20);
        int count = random.nextInt(30);
        View view = random.nextBoolean()
                ? View.strided(start * scale, block * scale, stride * scale, count)
                : View.strided(start * scale, block * scale, stride * scale).slice(0, block * count * scale);
        return new Modelled(view, repeat(LongStream.range(start, start + block).toArray(), stride, count));
    }

    private static Modelled list(Random random, long scale) {
        List<Range> ranges = new ArrayList<>();
        LongStream.Builder offsets = LongStream.builder();
        long at = 0;
        for (int i = random.nextInt(25); i > 0; i--) {
            at += random.nextInt(3) * random.nextInt(25);
            int length = random.nextInt(15);
            ranges.add(new Range(at * scale, length * scale));
            LongStream.range(at, at + length).forEach(offsets);
            at += length;
        }
        return new Modelled(View.of(ranges), offsets.build().toArray());
    }

    private static Modelled subarray(Random random, long scale) {
        int element = 1 + random.nextInt(3);
        long[] sizes = random.longs(1 + random.nextInt(4), 1, 7).toArray();
        long[] starts = LongStream.of(sizes).map(random::nextLong).toArray();
        long[] subsizes = new long[sizes.length];
        long bytes = element;
        for (int d = 0; d < sizes.length; d++) {
            subsizes[d] = 1 + random.nextLong(sizes[d] - starts[d]);
            bytes *= sizes[d];
        }
        long[] offsets = LongStream.range(0, bytes)
                .filter(offset -> {
                    long rest = offset / element;
                    for (int d = sizes.length - 1; d >= 0; rest /= sizes[d--]) {
                        if (rest % sizes[d] < starts[d] || rest % sizes[d] >= starts[d] + subsizes[d]) {
                            return false;
                        }
                    }
                    return true;
                })
                .toArray();
        return new Modelled(View.subarray(sizes, subsizes, starts, element * scale), offsets);
    }

    private static Modelled derive(Modelled shape, Random random, long scale) {
        long[] offsets = shape.offsets();
        int choice = random.nextInt(3);
        if (choice == 0 || offsets.length == 0) {
            int bytes = random.nextInt(50);
            return new Modelled(
                    shape.view().displacedBy(bytes * scale),
                    LongStream.of(offsets).map(offset -> offset + bytes).toArray());
        }
        if (choice == 1) {
            int skip = random.nextInt(offsets.length / 2 + 1);
            int length = offsets.length - skip - random.nextInt(offsets.length / 3 + 1);
            return new Modelled(
                    shape.view().slice(skip * scale, length * scale),
                    LongStream.of(offsets).skip(skip).limit(length).toArray());
        }
        long stride = offsets[offsets.length - 1] + 1 - offsets[0] + random.nextInt(2) * random.nextInt(30);
        int count = 1 + random.nextInt(3);
        return new Modelled(shape.view().repeated(stride * scale, count), repeat(offsets, stride, count));
    }

    private static long[] repeat(long[] offsets, long stride, int count) {
        return LongStream.range(0, count)
                .flatMap(i -> LongStream.of(offsets).map(offset -> offset + i * stride))
                .toArray();
    }
}
