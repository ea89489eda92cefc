package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the bytes of a file whose content is undefined because a write failed or was cancelled. A later write that
 * succeeds repairs the bytes that it covers. If there are too many ranges to track, this class merges them. It may then
 * report good bytes as undefined, but never the reverse. {@link Faults} guards it.
 */
final class Damage {
    private static final int MAX_RANGES = 1 << 17;
    private static final int MAX_LISTED = 1024;

    /**
     * A write that did not finish.
     *
     * @param sequence its place in the file's order; only a later write repairs it
     * @param failure null if it was merely cancelled
     * @param unheard whether no subscriber was told of the failure
     */
    record Cause(long sequence, @Nullable HintIOException failure, boolean unheard) {
        Cause and(Cause other) {
            Cause worse = other.unheard && !unheard ? other : this;
            return new Cause(Math.max(sequence, other.sequence), worse.failure, worse.unheard);
        }
    }

    private record Undefined(Layout bytes, Cause cause) {}

    /** A streamed write that ended early. Its source may have had more bytes than the stream had accepted. */
    private record CutShort(long offset, long acceptedBytes, Cause cause) {}

    /** The undefined ranges that are contiguous, by their start offsets. They do not overlap. */
    private final NavigableMap<Long, Undefined> ranges = new TreeMap<>();

    /**
     * The undefined layouts that have gaps. They are not split into ranges, since a view may have millions of pieces.
     */
    private final List<Undefined> scattered = new ArrayList<>();

    private final List<CutShort> streams = new ArrayList<>();

    void add(List<Layout> pieces, long streamOffset, Cause cause) {
        for (Layout bytes : pieces) {
            add(bytes, cause);
        }
        if (streamOffset != Faults.NO_STREAM) {
            Cause all = streams.stream()
                    .filter(earlier -> earlier.offset == streamOffset)
                    .map(CutShort::cause)
                    .reduce(cause, Cause::and);
            streams.removeIf(earlier -> earlier.offset == streamOffset);
            if (streams.size() < MAX_LISTED) {
                streams.add(new CutShort(streamOffset, sizeOf(pieces), all));
            } else {
                add(Layout.block(0, Long.MAX_VALUE), all);
            }
        }
    }

    private void add(Layout bytes, Cause cause) {
        if (bytes.size() == 0) {
            return;
        }
        if (!bytes.isContiguous() && scattered.size() < MAX_LISTED) {
            scattered.add(new Undefined(bytes, cause));
            return;
        }
        long start = bytes.start();
        long end = bytes.end();
        Cause all = cause;
        List<Undefined> joined = ranges.size() < MAX_RANGES ? overlapping(start, end) : List.copyOf(ranges.values());
        for (Undefined other : joined) {
            ranges.remove(other.bytes.start());
            start = Math.min(start, other.bytes.start());
            end = Math.max(end, other.bytes.end());
            all = all.and(other.cause);
        }
        ranges.put(start, new Undefined(Layout.block(start, end - start), all));
    }

    /** Marks the bytes of a successful write as defined again. */
    void repair(List<Layout> pieces, long streamOffset, long sequence) {
        for (Layout written : pieces) {
            List<Undefined> touched = new ArrayList<>(overlapping(written.start(), written.end()));
            touched.forEach(range -> ranges.remove(range.bytes.start()));
            touched.addAll(scattered);
            scattered.clear();
            touched.forEach(undefined -> keepUnwritten(undefined, written, sequence));
        }
        streams.removeIf(stream -> stream.cause.sequence < sequence && repeats(stream, pieces, streamOffset));
    }

    private void keepUnwritten(Undefined undefined, Layout written, long sequence) {
        Layout bytes = undefined.bytes;
        Layout inReach = bytes.within(written.start(), written.end());
        if (undefined.cause.sequence < sequence && inReach.size() > 0 && covers(written, inReach)) {
            add(bytes.within(0, written.start()), undefined.cause);
            add(bytes.within(written.end(), Long.MAX_VALUE), undefined.cause);
        } else {
            add(bytes, undefined.cause);
        }
    }

    /**
     * Whether a successful write counts as the retry of a stream that ended early. Nobody knows how long that stream's
     * source was. So another stream counts if it wrote at the same offset, or if the first never got an offset. Any
     * other write counts only if it covers all the bytes that the stream had accepted.
     */
    private static boolean repeats(CutShort stream, List<Layout> pieces, long streamOffset) {
        if (streamOffset != Faults.NO_STREAM) {
            return stream.offset == Faults.UNPLACED
                    || stream.offset == streamOffset
                    || (streamOffset < stream.offset && stream.offset < streamOffset + sizeOf(pieces));
        }
        return stream.acceptedBytes > 0
                && pieces.stream()
                        .anyMatch(written -> covers(written, Layout.block(stream.offset, stream.acceptedBytes)));
    }

    private static boolean covers(Layout written, Layout bytes) {
        if (written.isContiguous()) {
            return written.start() <= bytes.start() && bytes.end() <= written.end();
        }
        boolean[] covered = {true};
        bytes.forEachRun((offset, length, stride, count) -> {
            for (long i = 0; i < count && covered[0]; i++) {
                long start = offset + i * stride;
                covered[0] = written.bytesBefore(start + length) - written.bytesBefore(start) == length;
            }
            return covered[0];
        });
        return covered[0];
    }

    private List<Undefined> overlapping(long start, long end) {
        Map.Entry<Long, Undefined> below = ranges.floorEntry(start);
        long from = below != null && below.getValue().bytes.end() > start ? below.getKey() : start;
        return List.copyOf(ranges.subMap(from, end).values());
    }

    private static long sizeOf(List<Layout> pieces) {
        return pieces.stream().mapToLong(Layout::size).sum();
    }

    /**
     * The cause that the close should report: the earliest failure that no subscriber was told of, or else the earliest
     * cause of all. Null if everything has been repaired.
     */
    @Nullable
    Cause worst() {
        return Stream.concat(
                        Stream.concat(ranges.values().stream(), scattered.stream())
                                .map(Undefined::cause),
                        streams.stream().map(CutShort::cause))
                .min(Comparator.comparing((Cause cause) -> !cause.unheard).thenComparingLong(Cause::sequence))
                .orElse(null);
    }
}
