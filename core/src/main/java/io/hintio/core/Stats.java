package io.hintio.core;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a file, or every file of a {@code HintIO}, has done so far. A snapshot; the figures of I/O that is under way
 * may lag.
 *
 * @param reads the reading
 * @param writes the writing
 * @param syncs sync calls made to the driver
 * @param locks byte-range locks taken from the operating system
 * @param opens files opened
 * @param openFiles files open now
 * @param pendingOperations operations queued or in flight now
 * @param lentBufferBytes the part of the memory budget that is in use now, in the whole {@code HintIO}
 * @param mounts in the totals of a {@code HintIO}, each mount that it has used; for one file, none
 */
public record Stats(
        Transfers reads,
        Transfers writes,
        long syncs,
        long locks,
        long opens,
        long openFiles,
        long pendingOperations,
        long lentBufferBytes,
        List<Mount> mounts) {
    /** Copies the list. */
    public Stats {
        mounts = List.copyOf(mounts);
    }

    /**
     * The counters of one mount. On shared storage, each call about a name is at least one round trip to a server.
     *
     * @param point the directory that it is mounted on, or the prefix of storage without a mount, such as
     *     {@code cephfs:}
     * @param type its type in the mount table, such as {@code nfs4}
     * @param readBytes the bytes that the drivers read from it
     * @param writtenBytes the bytes that they wrote to it
     * @param nameCalls the number of calls about names by their kind, such as {@code open}, {@code stat} or
     *     {@code rename}
     * @param stalled whether calls are in flight and none has ended for {@code HINTIO_STALL_TIMEOUT}
     */
    public record Mount(
            String point,
            String type,
            long readBytes,
            long writtenBytes,
            Map<String, Long> nameCalls,
            boolean stalled) {
        /** Copies the map, in its order. */
        public Mount {
            nameCalls = Collections.unmodifiableMap(new LinkedHashMap<>(nameCalls));
        }
    }

    /**
     * The traffic in one direction. Sieving makes {@code movedBytes} exceed {@code requestedBytes}, and merging makes
     * {@code calls} fall below {@code requests}.
     *
     * @param requests operations asked for; each buffer of a stream is one
     * @param requestedBytes the bytes that they asked for
     * @param requestSizes element {@code i} counts the requests of more than 2<sup>i-1</sup> and at most
     *     2<sup>i</sup> bytes; the last element also counts all larger ones
     * @param calls calls made to the driver
     * @param movedBytes the bytes that those calls moved
     * @param time how long at least one of those calls was in flight; in a total, the sum over the files
     */
    public record Transfers(
            long requests, long requestedBytes, List<Long> requestSizes, long calls, long movedBytes, Duration time) {
        /** Copies the list. */
        public Transfers {
            requestSizes = List.copyOf(requestSizes);
        }
    }
}
