package io.hintio.cli;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The counts of a tree copy. Any thread may add to them. */
@SuppressWarnings("EnumOrdinal") // an index that is never stored
final class Tally {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB");

    private final AtomicLongArray counts = new AtomicLongArray(Item.values().length);

    enum Item {
        FILES,
        BYTES,
        LINKS,
        DIRECTORIES,
        UP_TO_DATE,
        VANISHED,
        INCOMPLETE,
        FAILED
    }

    void add(Item item, long count) {
        counts.addAndGet(item.ordinal(), count);
    }

    void clear(Item item) {
        counts.set(item.ordinal(), 0);
    }

    long get(Item item) {
        return counts.get(item.ordinal());
    }

    String encode() {
        return Stream.of(Item.values()).map(item -> Long.toString(get(item))).collect(Collectors.joining(" "));
    }

    void setToSumOf(List<String> encoded) {
        for (Item item : Item.values()) {
            counts.set(
                    item.ordinal(),
                    encoded.stream()
                            .mapToLong(text -> Long.parseLong(text.split(" ", -1)[item.ordinal()]))
                            .sum());
        }
    }

    String summary(Duration took) {
        return String.format(
                Locale.ROOT,
                "copied %s (%s), %s and %s in %.1f s; %d up to date, %s%s%d failed",
                counted(Item.FILES, "file", "files"),
                size(),
                counted(Item.LINKS, "link", "links"),
                counted(Item.DIRECTORIES, "directory", "directories"),
                took.toMillis() / 1e3,
                get(Item.UP_TO_DATE),
                ifAny(Item.VANISHED, "vanished"),
                ifAny(Item.INCOMPLETE, "without some attributes"),
                get(Item.FAILED));
    }

    private String size() {
        long bytes = get(Item.BYTES);
        int power = Math.min(UNITS.size(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10);
        return power == 0
                ? counted(Item.BYTES, "byte", "bytes")
                : String.format(Locale.ROOT, "%.1f %s", bytes / (double) (1L << (10 * power)), UNITS.get(power - 1));
    }

    private String counted(Item item, String one, String many) {
        return get(item) + " " + (get(item) == 1 ? one : many);
    }

    private String ifAny(Item item, String words) {
        return get(item) == 0 ? "" : get(item) + " " + words + ", ";
    }
}
