package io.hintio.cli.copy;

import io.hintio.ParallelFile;
import io.hintio.core.Info;
import io.hintio.core.Range;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Copies the bytes of one open file to another. It skips the holes that the source reports. Many drivers and servers
 * report none, so it also leaves long runs of zeros unwritten.
 */
public final class Contents {
    /** In a file up to this size, asking for holes would cost more than writing them. */
    private static final int SMALL_BYTES = 32 << 10;

    private static final int BLOCK_BYTES = 4 << 10;

    /** Dense files have short runs of zeros too, which are not worth splitting a write for. */
    private static final int LONG_RUN_BYTES = 64 << 10;

    /** After a long run of zeros, this many bytes are checked block by block before the fast copy is tried again. */
    private static final long SIFTED_BYTES = 64 << 20;

    /** The length of the first scan. It doubles while the data is dense, so that a large file needs few scans. */
    private static final long FIRST_WINDOW_BYTES = 16 << 20;

    private static final int SIFTED_BUFFERS_IN_FLIGHT = 2;
    private static final ByteBuffer ZEROS = ByteBuffer.allocate(LONG_RUN_BYTES);

    private final ParallelFile in;
    private final ParallelFile out;
    private final LongConsumer progress;

    /** The offset up to which the source has been read or skipped. */
    private final AtomicLong position = new AtomicLong();

    private volatile long windowBytes = FIRST_WINDOW_BYTES;
    private volatile boolean endedEarly;

    private record Run(long offset, ByteBuffer bytes) {}

    private Contents(ParallelFile in, ParallelFile out, LongConsumer progress) {
        this.in = in;
        this.out = out;
        this.progress = progress;
    }

    /** The hints for a source. A descriptor that was kept open may be that of a file which has since been replaced. */
    public static Info readAfresh(Info hints) {
        return hints.with("hintio_keep_open", "0");
    }

    /** Writes every byte in order, as a pipe or a device needs. {@code progress} hears of each count. */
    public static Mono<Void> copyEveryByte(ParallelFile in, ParallelFile out, LongConsumer progress) {
        // The source's pooled buffers go straight to the target, which is done with each when onNext returns.
        return out.write(in.scan(buffer -> {
                    progress.accept(buffer.remaining());
                    return buffer;
                }))
                .then();
    }

    /** Copies to an empty regular file. {@code progress} hears of the holes too. */
    public static Mono<Void> copyKeepingHoles(ParallelFile in, ParallelFile out, LongConsumer progress) {
        return in.sizeAtOpen() <= SMALL_BYTES
                ? copyEveryByte(in, out, progress)
                : Mono.defer(() -> new Contents(in, out, progress).copyRanges());
    }

    private Mono<Void> copyRanges() {
        return in.dataRanges()
                .concatMap(this::copyRange)
                .then(Mono.defer(() -> endedEarly ? Mono.just(position.get()) : in.size()))
                .flatMap(size -> {
                    advanceTo(size);
                    // A hole at the end of the file is not covered by any write, so the size is set explicitly.
                    return out.setSize(size);
                });
    }

    private Mono<Void> copyRange(Range range) {
        long end = range.end();
        if (endedEarly) {
            return Mono.empty();
        }
        advanceTo(range.offset());
        return Mono.defer(() -> copyUntilZeros(end))
                .repeat(() -> !endedEarly && position.get() < end)
                .then();
    }

    /**
     * Copies one window, up to its first long run of zeros, from where {@link #sift} takes over. The source's buffers
     * go to the write without a copy, which works only if no operator stands between the scan and the write. So no
     * operator can stop the scan at the zeros: it reads to the end of its window, and those bytes are read again.
     */
    private Mono<Void> copyUntilZeros(long rangeEnd) {
        long start = position.get();
        long length = Math.min(rangeEnd - start, windowBytes);
        AtomicBoolean metZeros = new AtomicBoolean();
        Flux<ByteBuffer> dense = in.scan(start, length, buffer -> {
            if (metZeros.get() || hasLongRunOfZeros(buffer)) {
                metZeros.set(true);
                return ByteBuffer.allocate(0);
            }
            advanceTo(position.get() + buffer.remaining());
            return buffer;
        });
        return out.write(start, dense).then(Mono.defer(() -> {
            if (metZeros.get()) {
                windowBytes = FIRST_WINDOW_BYTES;
                return sift(Math.min(rangeEnd, position.get() + SIFTED_BYTES));
            }
            windowBytes = Math.max(FIRST_WINDOW_BYTES, 2 * length);
            return noteIfShortOf(start + length);
        }));
    }

    /** Writes only the blocks that are not all zeros. */
    private Mono<Void> sift(long end) {
        long start = position.get();
        return in.scan(start, end - start, this::runsOfData)
                .flatMap(
                        runs -> Mono.when(runs.stream()
                                .map(run -> out.write(run.offset, run.bytes))
                                .toList()),
                        SIFTED_BUFFERS_IN_FLIGHT)
                .then(noteIfShortOf(end));
    }

    /**
     * Notes whether the source ended before this offset. It may have shrunk, and some file systems report a size that
     * their files do not have.
     */
    private Mono<Void> noteIfShortOf(long end) {
        return Mono.fromRunnable(() -> endedEarly = position.get() < end);
    }

    /** The runs are copies, since the buffer is only lent. */
    private List<Run> runsOfData(ByteBuffer lent) {
        List<Run> runs = new ArrayList<>();
        int length = lent.remaining();
        int at = 0;
        while (at < length) {
            int start = at;
            while (at < length && !isZeros(lent, at, BLOCK_BYTES)) {
                at = Math.min(length, at + BLOCK_BYTES);
            }
            if (at > start) {
                ByteBuffer copy = ByteBuffer.allocate(at - start).put(lent.slice(lent.position() + start, at - start));
                runs.add(new Run(position.get() + start, copy.flip()));
            }
            at += BLOCK_BYTES;
        }
        advanceTo(position.get() + length);
        return runs;
    }

    private static boolean hasLongRunOfZeros(ByteBuffer buffer) {
        for (int at = 0; at + BLOCK_BYTES <= buffer.remaining(); at += LONG_RUN_BYTES) {
            if (isZeros(buffer, at, LONG_RUN_BYTES)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isZeros(ByteBuffer buffer, int at, int mostBytes) {
        int length = Math.min(mostBytes, buffer.remaining() - at);
        return buffer.slice(buffer.position() + at, length).mismatch(ZEROS.slice(0, length)) < 0;
    }

    private void advanceTo(long offset) {
        progress.accept(Math.max(0, offset - position.getAndSet(offset)));
    }
}
