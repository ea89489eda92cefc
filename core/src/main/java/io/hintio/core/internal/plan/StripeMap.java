package io.hintio.core.internal.plan;

import io.hintio.core.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Where a file's stripes lie. A plain layout has one component; a composite one stripes each stretch in its own way.
 *
 * @param components in ascending order from offset 0. Each lasts until the next begins
 */
public record StripeMap(List<Component> components) {
    /** The most components that are kept. The text of this many always fits in a hint's value. */
    private static final int MOST_COMPONENTS = 24;

    /**
     * Stripes are counted from the start of the file, not of the component.
     *
     * @param stripes the stripe count; not positive if it is unknown
     */
    public record Component(long start, int stripes, long stripeBytes) {}

    /** A plain layout. */
    public static StripeMap uniform(int stripes, long stripeBytes) {
        return new StripeMap(List.of(new Component(0, stripes, stripeBytes)));
    }

    /**
     * The map of one or more components in ascending order. Neighbours that stripe alike are joined. If there are still
     * too many, the last one kept stands for the rest, which can only cost speed.
     */
    public static StripeMap of(List<Component> components) {
        List<Component> kept = new ArrayList<>();
        for (Component next : components) {
            Component last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
            if (last == null) {
                kept.add(new Component(0, next.stripes, next.stripeBytes));
            } else if (next.start <= last.start) {
                kept.set(kept.size() - 1, new Component(last.start, next.stripes, next.stripeBytes));
            } else if (kept.size() < MOST_COMPONENTS
                    && (next.stripes != last.stripes || next.stripeBytes != last.stripeBytes)) {
                kept.add(next);
            }
        }
        return new StripeMap(List.copyOf(kept));
    }

    /** Reads what {@link #format} wrote. */
    public static StripeMap parse(String text) {
        return of(Arrays.stream(text.split(",", -1))
                .map(component -> component.split(":", -1))
                .map(it -> new Component(Long.parseLong(it[0]), Integer.parseInt(it[1]), Long.parseLong(it[2])))
                .toList());
    }

    /** Each component as {@code start:stripes:stripeBytes}, with commas between. */
    public String format() {
        return components.stream()
                .map(it -> it.start + ":" + it.stripes + ":" + it.stripeBytes)
                .collect(Collectors.joining(","));
    }

    /** The stripe that holds an offset, as far as it lies in that offset's component. */
    Range stripeAt(long offset) {
        int index = components.size() - 1;
        while (components.get(index).start > offset) {
            index--;
        }
        Component component = components.get(index);
        long below = offset % component.stripeBytes;
        long start = Math.max(component.start, offset - below);
        long end = offset + Math.min(component.stripeBytes - below, endOf(index) - offset);
        return new Range(start, end - start);
    }

    long endOf(int index) {
        return index + 1 < components.size() ? components.get(index + 1).start : Long.MAX_VALUE;
    }
}
