package io.hintio.core;

import java.time.Duration;
import java.util.List;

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
 */
public record Stats(
        Transfers reads,
        Transfers writes,
        long syncs,
        long locks,
        long opens,
        long openFiles,
        long pendingOperations,
        long lentBufferBytes) {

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
