package io.hintio.bridge.internal.striping;

import static io.hintio.core.internal.hints.HintTable.START_IODEVICE;
import static io.hintio.core.internal.hints.HintTable.STRIPING_FACTOR;
import static io.hintio.core.internal.hints.HintTable.STRIPING_UNIT;

import io.hintio.core.Info;
import java.util.function.LongPredicate;

/**
 * A plain layout in the terms of the striping hints.
 *
 * @param stripeBytes the stripe size; 0 leaves it to the directory
 * @param count the stripe count; 0 leaves it to the directory
 * @param firstTarget the first storage target
 */
public record Stripes(long stripeBytes, int count, int firstTarget) {
    public static final int ALL_TARGETS = -1;
    public static final int ANY_TARGET = -1;

    /** The smallest stripe of Lustre, CephFS and BeeGFS alike. */
    public static final long SMALLEST_BYTES = 64 << 10;

    /** The most that every release of Lustre takes. A file system with fewer targets uses those that it has. */
    private static final int MOST_SUGGESTED = 160;

    public Stripes(long stripeBytes, int count) {
        this(stripeBytes, count, ANY_TARGET);
    }

    /**
     * What the hints ask for. A stripe size that the file system would refuse is left out with a warning, so that the
     * file still gets its stripe count.
     *
     * @param sizeRule what {@code takesSize} demands, in words
     */
    public static Stripes askedFor(Info hints, LongPredicate takesSize, String sizeRule) {
        long unit = hints.get(STRIPING_UNIT.name()).map(Long::parseLong).orElse(0L);
        if (unit != 0 && !takesSize.test(unit)) {
            LayoutWarnings.once(STRIPING_UNIT + " " + unit + " is not applied: " + sizeRule);
            unit = 0;
        }
        return new Stripes(
                unit,
                hints.get(STRIPING_FACTOR.name()).map(Integer::parseInt).orElse(0),
                hints.get(START_IODEVICE.name()).map(Integer::parseInt).orElse(ANY_TARGET));
    }

    /** The hint that gives each writing host a target of its own. */
    public static Info onePerHost(int hosts) {
        return Info.empty().with(STRIPING_FACTOR.name(), Math.min(hosts, MOST_SUGGESTED));
    }

    /** Whether it leaves both the size and the count to the directory. */
    public boolean keepsDirectorysShape() {
        return stripeBytes == 0 && count == 0;
    }

    /** The layout for a report. */
    public Info toInfo() {
        Info shape = Info.empty().with(STRIPING_UNIT.name(), stripeBytes).with(STRIPING_FACTOR.name(), count);
        return firstTarget == ANY_TARGET ? shape : shape.with(START_IODEVICE.name(), firstTarget);
    }
}
