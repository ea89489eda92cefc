package io.hintio.hadoop;

import static java.util.Objects.requireNonNull;

import io.hintio.ParallelFile;
import io.hintio.core.Segment;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.ByteBufferPositionedReadable;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.VectoredReadUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * One vectored read. Each range gets exactly one buffer of the caller's, which either completes its future or is
 * released. Once reading has begun, every failure goes to the futures.
 */
final class VectoredRead {
    private static final Logger LOG = LoggerFactory.getLogger(VectoredRead.class);

    private static final boolean HOST_CHECKS_RANGES =
            Host.hasMethod("org.apache.hadoop.fs.VectoredReadUtils", "validateAndSortRanges");

    private final List<Part> parts = new ArrayList<>();
    private final IdentityHashMap<Part, RangeCheck> checks = new IdentityHashMap<>();
    private final Consumer<ByteBuffer> release;

    private record Part(long offset, ByteBuffer buffer, CompletableFuture<ByteBuffer> result) {}

    /** Checks the ranges and allocates, and throws if either fails. */
    VectoredRead(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate, Consumer<ByteBuffer> release)
            throws EOFException {
        this.release = requireNonNull(release, "release");
        List<? extends FileRange> sorted = HOST_CHECKS_RANGES
                ? VectoredReadUtils.validateAndSortRanges(ranges, Optional.empty())
                : checked(ranges);
        try {
            for (FileRange range : sorted) {
                Part part = new Part(range.getOffset(), allocate.apply(range.getLength()), new CompletableFuture<>());
                parts.add(part);
                part.buffer.clear().limit(range.getLength());
                range.setData(part.result);
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            parts.forEach(part -> fail(part, failure));
            throw failure;
        }
    }

    /**
     * Refuses negative offsets and lengths. It does not use Hadoop's own check, whose signature changed in 3.4.1. It
     * allows ranges to overlap, as Hadoop's local file system did before that release.
     */
    private static List<? extends FileRange> checked(List<? extends FileRange> ranges) throws EOFException {
        for (FileRange range : ranges) {
            if (range.getLength() < 0) {
                throw new IllegalArgumentException("the length of " + range + " is negative");
            }
            if (range.getOffset() < 0) {
                throw new EOFException("the position of " + range + " is negative");
            }
        }
        return ranges;
    }

    long length() {
        return parts.stream().mapToLong(part -> part.buffer.limit()).sum();
    }

    /** Reads on this thread, for a file that is in memory after one read. */
    void serveFrom(ByteBufferPositionedReadable stream) {
        for (Part part : parts) {
            try {
                stream.readFully(part.offset, part.buffer);
                part.result.complete(part.buffer.flip());
            } catch (IOException failure) {
                fail(part, failure);
            }
        }
    }

    /** Reads as one batch, which the sieving planner merges. The sums that are not at hand are a batch beside it. */
    void submitTo(ParallelFile file, @Nullable SumReader sums) {
        List<Segment> ofData = new ArrayList<>();
        parts.forEach(part -> ofData.add(new Segment(part.offset, part.buffer)));
        Mono<?> readingSums;
        try {
            readingSums = sums == null ? Mono.empty() : prepareChecks(sums, ofData);
        } catch (IOException failure) {
            parts.forEach(part -> fail(part, failure));
            return;
        }
        // Neither batch is cancelled when the other fails, because a buffer may be released only after its read.
        Mono.whenDelayError(file.read(ofData), readingSums)
                .subscribe(
                        null,
                        failure -> settle(part -> fail(part, Failures.of(failure))),
                        () -> settle(part -> deliver(part, file)));
    }

    /** Adds what the checks need to the data's batch, and gives the batch of their sums. */
    private Mono<?> prepareChecks(SumReader sums, List<Segment> ofData) throws IOException {
        int chunkBytes = sums.chunkBytes();
        List<Segment> ofSums = new ArrayList<>();
        for (Part part : parts) {
            if (chunkBytes > 0 && part.buffer.hasRemaining()) {
                RangeCheck check = new RangeCheck(sums, chunkBytes, part.offset, part.buffer);
                check.addTo(ofData, ofSums);
                checks.put(part, check);
            }
        }
        return ofSums.isEmpty() ? Mono.empty() : sums.file().file().read(ofSums);
    }

    /**
     * Completes the futures away from the event loop. A future that has work chained to it gets a thread of its own,
     * because that work may wait for another of the futures.
     */
    private void settle(Consumer<Part> end) {
        SideBySide.HELPERS.execute(() -> {
            for (Part part : parts) {
                if (part.result.getNumberOfDependents() == 0) {
                    end.accept(part);
                } else {
                    SideBySide.HELPERS.execute(() -> end.accept(part));
                }
            }
        });
    }

    private void deliver(Part part, ParallelFile file) {
        try {
            if (part.buffer.hasRemaining()) {
                throw new EOFException(
                        file.path() + " ends before the " + part.buffer.limit() + " bytes at " + part.offset);
            }
            RangeCheck check = checks.get(part);
            if (check != null) {
                check.verify();
            }
        } catch (IOException | RuntimeException failure) {
            fail(part, failure);
            return;
        }
        if (!part.result.complete(part.buffer.flip())) {
            // The caller has cancelled the future and will never see the buffer.
            giveBack(part);
        }
    }

    private void fail(Part part, Throwable failure) {
        giveBack(part);
        part.result.completeExceptionally(failure);
    }

    private void giveBack(Part part) {
        try {
            release.accept(part.buffer);
        } catch (RuntimeException thrown) {
            LOG.warn("The release function of a vectored read threw", thrown);
        }
    }
}
