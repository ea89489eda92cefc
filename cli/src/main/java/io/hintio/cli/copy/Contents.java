package io.hintio.cli.copy;

import io.hintio.BlockingFile;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Range;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies the bytes of an open file. Each <i>lane</i> is a thread that reads a chunk and writes it, again and again. A
 * copy starts with one lane, and gets more while chunks are left, so that the calls for a large file overlap.
 *
 * <p>The caller only waits. So an interrupt ends its wait even if the source hangs, with a {@link
 * CancellationException}.
 */
public final class Contents {
    /** In a file up to this size, asking for holes would cost more than writing them. */
    private static final int SMALL_BYTES = 32 << 10;

    private static final int MAX_LANES = 8;

    /** The lanes together hold as much as a stream reads ahead. */
    private static final int READ_BUFFERS = 4;

    private static final int PAGE_BYTES = 4 << 10;
    private static final List<Range> EVERYTHING = List.of(new Range(0, Long.MAX_VALUE));

    private final Chunks chunks;
    private final int chunkBytes;
    private final int writeBytes;
    private final Target out;
    private final Way way;
    private final LongConsumer progress;
    private final AtomicLong writtenEnd = new AtomicLong();

    // Guarded by this.
    private int lanesStarted;
    private int lanesEnded;
    private @Nullable Throwable failure;

    /** Takes all the remaining bytes of a buffer, which belong at this offset. */
    @FunctionalInterface
    public interface Target {
        /** Blocks. */
        void write(long offset, ByteBuffer bytes);
    }

    private enum Way {
        IN_ORDER,
        ANY_ORDER,
        SKIPPING_ZEROS
    }

    private Contents(
            BlockingFile in, Iterator<Range> ranges, Target out, long writeBytes, Way way, LongConsumer progress) {
        this.writeBytes = (int) Math.min(writeBytes, Buffers.MAX_BYTES);
        this.chunkBytes = chunkBytes(in, this.writeBytes);
        this.chunks = new Chunks(in, ranges, chunkBytes, way != Way.IN_ORDER, progress);
        this.out = out;
        this.way = way;
        this.progress = progress;
    }

    /** The hints for a source. A descriptor that was kept open may be that of a file which has since been replaced. */
    public static Info forSource(Info hints) {
        return forTarget(hints).with("hintio_keep_open", "0");
    }

    /** The hints for a target. The lanes would only wait for each other at a file's own buffers. */
    public static Info forTarget(Info hints) {
        return hints.with("hintio_buffering", "disable");
    }

    /** Does the work and closes the target. If the work fails, the target replaces nothing. */
    public static <T> T committing(BlockingFile out, Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (RuntimeException | Error failure) {
            try {
                out.abort();
            } catch (RuntimeException later) {
                failure.addSuppressed(later);
            }
            throw failure;
        }
        out.close();
        return result;
    }

    /** Writes every byte in order, as a pipe or a device needs, and gives their number. {@code progress} hears of each count. */
    public static long copyEveryByte(BlockingFile in, Target out, LongConsumer progress) {
        long writeBytes = bytes(in.hints(), "ind_wr_buffer_size");
        return new Contents(in, EVERYTHING.iterator(), out, writeBytes, Way.IN_ORDER, progress).copy();
    }

    /** Copies to an empty regular file, and gives its size. {@code progress} hears of the holes too. */
    public static long copyKeepingHoles(BlockingFile in, BlockingFile out, LongConsumer progress) {
        boolean sparse = in.sizeAtOpen() > SMALL_BYTES;
        Contents contents = new Contents(
                in,
                sparse ? in.dataRanges().iterator() : EVERYTHING.iterator(),
                out::write,
                bytes(out.hints(), "ind_wr_buffer_size"),
                sparse ? Way.SKIPPING_ZEROS : Way.ANY_ORDER,
                progress);
        long size = contents.copy();
        if (size == Long.MAX_VALUE) {
            size = in.size();
            progress.accept(Math.max(0, size - contents.chunks.position()));
        }
        // No write covers a hole at the end, and a source that grows may have given one lane more than another saw.
        if (size != contents.writtenEnd.get()) {
            out.setSize(size);
        }
        return size;
    }

    private static long bytes(Hints hints, String key) {
        return Long.parseLong(hints.get(key).orElseThrow().value());
    }

    /** A small file is one chunk with room to spare, so that the same lane also meets its end. */
    private static int chunkBytes(BlockingFile in, int writeBytes) {
        long readBytes = bytes(in.hints(), "ind_rd_buffer_size");
        long size = in.sizeAtOpen() > 0 ? in.sizeAtOpen() : READ_BUFFERS * readBytes;
        long share = Math.max(writeBytes, Long.highestOneBit(Math.min(size, READ_BUFFERS * readBytes) / MAX_LANES));
        long whole = (size / PAGE_BYTES + 1) * PAGE_BYTES;
        return (int) Math.min(Math.min(readBytes, Buffers.MAX_BYTES), Math.min(share, whole));
    }

    /** Gives the offset at which the source ended, or {@link Long#MAX_VALUE} if the ranges ended first. */
    private synchronized long copy() {
        addLane();
        await(() -> lanesEnded == lanesStarted);
        if (failure instanceof Error fatal) {
            throw fatal;
        }
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        return chunks.end();
    }

    private synchronized void addLane() {
        if (lanesStarted < MAX_LANES) {
            Threads.POOL.execute(this::runLane);
            lanesStarted++;
        }
    }

    private void runLane() {
        try {
            ByteBuffer buffer = Buffers.take(chunkBytes);
            while (!hasFailed()) {
                long offset = chunks.readNext(buffer, this::addLane);
                if (offset == Chunks.NONE) {
                    break;
                }
                progress.accept(buffer.limit());
                if (buffer.hasRemaining() && (way != Way.IN_ORDER || awaitTurn(offset))) {
                    write(offset, buffer);
                }
                wake();
            }
            Buffers.giveBack(buffer);
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        } finally {
            endLane();
        }
    }

    private void write(long offset, ByteBuffer chunk) {
        for (Range run : way == Way.SKIPPING_ZEROS ? Zeros.dataIn(chunk) : List.of(new Range(0, chunk.limit()))) {
            for (long at = run.offset(); at < run.end(); at += writeBytes) {
                out.write(offset + at, chunk.slice((int) at, (int) Math.min(writeBytes, run.end() - at)));
            }
            writtenEnd.accumulateAndGet(offset + run.end(), Math::max);
        }
    }

    /** Waits until all before this offset is written. False if that will never be. */
    private synchronized boolean awaitTurn(long offset) {
        await(() -> writtenEnd.get() == offset || offset >= chunks.end());
        return failure == null && offset < chunks.end();
    }

    private synchronized void await(BooleanSupplier condition) {
        try {
            while (failure == null && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException signalled) {
            fail(new CancellationException());
        }
    }

    private synchronized void wake() {
        if (way == Way.IN_ORDER) {
            notifyAll();
        }
    }

    private synchronized boolean hasFailed() {
        return failure != null;
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            failure = thrown;
        }
        notifyAll();
    }

    private synchronized void endLane() {
        lanesEnded++;
        notifyAll();
    }
}
