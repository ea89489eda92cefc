package io.hintio.internal.blocking;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Range;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Zeros;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the bytes of an open file. Each <i>lane</i> is a thread that reads a chunk and writes it, again and again. The
 * caller's thread is the first. More join while chunks are left and the budget has room, so that the calls for a large
 * file overlap.
 */
public final class Copy {
    /** In a file up to this size, asking for holes would cost more than writing them. */
    private static final int SMALL_BYTES = 32 << 10;

    private static final int MAX_LANES = 8;

    /** The lanes together hold as much as a stream reads ahead. */
    private static final int READ_BUFFERS = 4;

    private static final List<Range> EVERYTHING = List.of(new Range(0, Long.MAX_VALUE));

    private final OpenFile in;
    private final Chunks chunks;
    private final int chunkBytes;
    private final long writeBytes;
    private final ObjLongConsumer<ByteBuffer> out;
    private final Way way;
    private final LongConsumer progress;
    private final AtomicLong writtenEnd = new AtomicLong();
    private volatile @Nullable Throwable failure;

    // Guarded by this.
    private int lanes = 1;

    private enum Way {
        IN_ORDER,
        ANY_ORDER,
        SKIPPING_ZEROS
    }

    private Copy(OpenFile in, ObjLongConsumer<ByteBuffer> out, long writeBytes, Way way, LongConsumer progress) {
        Iterator<Range> ranges = way == Way.SKIPPING_ZEROS ? dataRanges(in) : EVERYTHING.iterator();
        this.in = in;
        this.writeBytes = writeBytes;
        this.chunkBytes = chunkBytes(in, writeBytes);
        this.chunks = new Chunks(in, ranges, way != Way.IN_ORDER, progress);
        this.out = out;
        this.way = way;
        this.progress = progress;
    }

    /** Hands over every byte in order, and gives their number. */
    public static long toConsumer(OpenFile in, Consumer<ByteBuffer> out, LongConsumer progress) {
        long writeBytes = in.hints().get(HintTable.IND_WR_BUFFER_SIZE);
        ObjLongConsumer<ByteBuffer> lender = (bytes, offset) -> {
            Loans.Loan loan = Loans.Loan.untraced(bytes);
            try (loan) {
                out.accept(bytes);
            }
        };
        return new Copy(in, lender, writeBytes, Way.IN_ORDER, progress).run();
    }

    /** Makes the source's bytes the target's content, and gives their number. */
    public static long toFile(OpenFile in, OpenFile out, LongConsumer progress) {
        refuseUnfit(in, out);
        ObjLongConsumer<ByteBuffer> writer = (bytes, offset) -> out.calls().writeOwn(offset, bytes);
        long writeBytes = out.hints().get(HintTable.IND_WR_BUFFER_SIZE);
        if (!out.isRegular()) {
            // If holes were skipped, a device would keep its old bytes there, and a pipe's reader would get no zeros.
            return new Copy(in, writer, writeBytes, Way.IN_ORDER, progress).run();
        }
        // Others may have written since the open, except to a replacement, which has no name that they know.
        if (out.knownSize() > 0 || !out.spec().has(Mode.REPLACE)) {
            out.calls().setSize(0);
        }
        Way way = in.isRegular() && in.knownSize() > SMALL_BYTES ? Way.SKIPPING_ZEROS : Way.ANY_ORDER;
        Copy copy = new Copy(in, writer, writeBytes, way, progress);
        long size = copy.run();
        if (size == Long.MAX_VALUE) {
            size = in.calls().size();
            progress.accept(Math.max(0, size - copy.chunks.position()));
        }
        // No write covers a hole at the end, and a source that grows may have given one lane more than another saw.
        if (size != copy.writtenEnd.get()) {
            out.calls().setSize(size);
        }
        return size;
    }

    private static void refuseUnfit(OpenFile in, OpenFile out) {
        Optional<FileInfo.Identity> source = in.descriptors().buffered().identity();
        boolean same = out.isRegular()
                && source.isPresent()
                && source.equals(out.descriptors().buffered().identity());
        HintIOException unfit = same || out.spec().has(Mode.APPEND)
                ? new HintIOException(ErrorClass.ARG, same ? "it is the source itself" : "it is open for appending")
                : in.misuse(true, false, 0, 0);
        if (unfit != null) {
            throw unfit.during("copy to", out.spec().name());
        }
    }

    private static Iterator<Range> dataRanges(OpenFile file) {
        long size = file.calls().size();
        return Stream.iterate(
                        file.calls().nextData(0, size),
                        Objects::nonNull,
                        last -> file.calls().nextData(last.end(), size))
                .iterator();
    }

    /** A small file is one chunk with room to spare, so that the same lane also meets its end. */
    private static int chunkBytes(OpenFile in, long writeBytes) {
        long readBytes = in.hints().get(HintTable.IND_RD_BUFFER_SIZE);
        long size = in.knownSize() > 0 ? in.knownSize() : READ_BUFFERS * readBytes;
        long share = Math.max(writeBytes, Long.highestOneBit(Math.min(size, READ_BUFFERS * readBytes) / MAX_LANES));
        long whole = (size / BufferPool.PAGE_BYTES + 1) * BufferPool.PAGE_BYTES;
        return (int) Math.min(readBytes, Math.min(share, whole));
    }

    /** Gives the offset at which the source ended, or {@link Long#MAX_VALUE} if the ranges ended first. */
    private long run() {
        runLane(in.resources().buffers().takeUpTo(chunkBytes));
        synchronized (this) {
            Waiting.until(this, () -> lanes == 0);
        }
        Throwable first = failure;
        if (first instanceof Error fatal) {
            throw fatal;
        }
        if (first instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        return chunks.end();
    }

    /** A lane lasts as long as the copy, so it must not hold one of the mount's threads. */
    private synchronized void addLane() {
        BufferPool.Lease lease = lanes < MAX_LANES ? in.resources().buffers().tryTakeUpTo(chunkBytes) : null;
        if (lease != null && BlockingPool.tryStart(() -> runLane(lease))) {
            lanes++;
        } else if (lease != null) {
            lease.release();
        }
    }

    private void runLane(BufferPool.Lease lease) {
        try {
            ByteBuffer buffer = lease.buffer();
            while (failure == null) {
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
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        } finally {
            lease.release();
            endLane();
        }
    }

    private void write(long offset, ByteBuffer chunk) {
        for (Range run : way == Way.SKIPPING_ZEROS ? Zeros.dataIn(chunk) : List.of(new Range(0, chunk.limit()))) {
            for (long at = run.offset(); at < run.end(); at += writeBytes) {
                out.accept(chunk.slice((int) at, (int) Math.min(writeBytes, run.end() - at)), offset + at);
            }
            writtenEnd.accumulateAndGet(offset + run.end(), Math::max);
        }
    }

    /** Waits until all before this offset is written. False if that will never be. */
    private synchronized boolean awaitTurn(long offset) {
        Waiting.until(this, () -> failure != null || writtenEnd.get() == offset || offset >= chunks.end());
        return failure == null && offset < chunks.end();
    }

    private synchronized void wake() {
        if (way == Way.IN_ORDER) {
            notifyAll();
        }
    }

    private synchronized void fail(Throwable thrown) {
        if (failure == null) {
            // Another lane may be waiting for a silent pipe.
            failure = in.isPipe() ? Failures.after(in.descriptors().buffered()::stopWaiting, thrown) : thrown;
        }
        notifyAll();
    }

    private synchronized void endLane() {
        lanes--;
        notifyAll();
    }
}
