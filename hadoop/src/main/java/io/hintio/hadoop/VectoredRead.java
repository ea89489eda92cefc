package io.hintio.hadoop;

import static java.util.Objects.requireNonNull;

import io.hintio.ParallelFile;
import io.hintio.core.Segment;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.ByteBufferPositionedReadable;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.VectoredReadUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.scheduler.Schedulers;

/**
 * One vectored read. Each range gets exactly one buffer of the caller's, which either completes its future or is
 * released. Once reading has begun, every failure goes to the futures.
 */
final class VectoredRead {
    private static final Logger LOG = LoggerFactory.getLogger(VectoredRead.class);

    private final List<Part> parts = new ArrayList<>();
    private final Consumer<ByteBuffer> release;

    private record Part(long offset, ByteBuffer buffer, CompletableFuture<ByteBuffer> result) {}

    /** Checks the ranges and allocates, and throws if either fails. */
    VectoredRead(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate, Consumer<ByteBuffer> release)
            throws EOFException {
        this.release = requireNonNull(release, "release");
        List<? extends FileRange> sorted = VectoredReadUtils.validateAndSortRanges(ranges, Optional.empty());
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

    /** Reads as one batch, which the sieving planner merges, and runs {@code ended} when its buffers are free. */
    void submitTo(ParallelFile file, Runnable ended) {
        file.read(parts.stream()
                        .map(part -> new Segment(part.offset, part.buffer))
                        .toList())
                .doOnNext(total -> ended.run())
                .doOnError(failure -> ended.run())
                // What the caller chains to a future may block, or read again.
                .publishOn(Schedulers.boundedElastic())
                .subscribe(
                        total -> parts.forEach(part -> deliver(part, file)),
                        failure -> parts.forEach(part -> fail(part, Blocking.checked(failure))));
    }

    private void deliver(Part part, ParallelFile file) {
        if (part.buffer.hasRemaining()) {
            fail(
                    part,
                    new EOFException(
                            file.path() + " ends before the " + part.buffer.limit() + " bytes at " + part.offset));
        } else if (!part.result.complete(part.buffer.flip())) {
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
