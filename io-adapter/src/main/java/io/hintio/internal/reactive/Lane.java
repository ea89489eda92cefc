package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Sieve.Window;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.file.Transfer;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Transfers windows of a {@link SieveOperation}, one after another, on one of the mount's threads. A window with gaps is
 * read a buffer at a time, and its pieces are picked out on the core whose cache has just got the bytes.
 */
final class Lane extends DriverCall {
    /** How long a lane keeps its thread and its place in the file's queue, for which other work may be waiting. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    /** A read from the page cache takes less than this, and a nanosecond for each byte. */
    private static final long CACHED_READ_NANOS = 40_000;

    /** One slow read may only mean that the thread lost its core. */
    private static final int SLOW_READS_IN_A_ROW = 3;

    private final SieveOperation operation;
    private final Access access;
    private final Window first;
    private final @Nullable ByteBuffer buffer;
    private final Outcome outcome;
    private int calls;
    private long movedBytes;
    private int slowReads;

    /** It takes a further window with gaps only if the buffer suits that too. */
    Lane(SieveOperation operation, Access access, Window first, @Nullable ByteBuffer buffer, Outcome outcome) {
        super(operation.file, operation.name);
        this.operation = operation;
        this.access = access;
        this.first = first;
        this.buffer = buffer;
        this.outcome = outcome;
    }

    @Override
    boolean needsThread() {
        return true;
    }

    @Override
    void issue() {
        file.counters().callBegan(operation.write);
        make(this::work);
    }

    private long work() {
        long turnBegan = System.nanoTime();
        long now = turnBegan;
        Window window = first;
        try {
            while (window != null) {
                long began = now;
                move(window);
                now = System.nanoTime();
                if (!operation.write && !window.hasGaps()) {
                    noteSpeed(now - began > CACHED_READ_NANOS + window.length());
                }
                window = now - turnBegan < TURN_NANOS
                        ? operation.takeForLane(access, buffer == null ? 0 : buffer.capacity())
                        : null;
            }
        } catch (RuntimeException | Error failure) {
            operation.endLanes();
            throw failure;
        }
        return 0;
    }

    private void noteSpeed(boolean slow) {
        slowReads = slow ? slowReads + 1 : 0;
        if (slowReads == SLOW_READS_IN_A_ROW) {
            operation.foundUncached();
        }
    }

    private void move(Window window) {
        if (window.hasGaps()) {
            readAndPick(access.layout.slice(window.from(), window.wanted()), window.from(), requireNonNull(buffer));
        } else {
            transfer(window.offset(), access.memory, window.from(), window.length());
        }
    }

    private void readAndPick(Layout pieces, long at, ByteBuffer sieve) {
        Memory memory = BufferMemory.own(sieve);
        long picked = 0;
        boolean ended = false;
        while (picked < pieces.size() && !ended) {
            long offset = pieces.fileOffset(picked);
            long fitting = pieces.bytesBefore(offset + Math.min(sieve.capacity(), pieces.end() - offset));
            long length = pieces.fileOffset(fitting - 1) + 1 - offset;
            long count = transfer(offset, memory, 0, length);
            ended = count < length;
            Layout found = pieces.slice(picked, (ended ? pieces.bytesBefore(offset + count) : fitting) - picked);
            if (operation.beginFilling()) {
                try {
                    PieceCopier.gather(access.memory, at + picked, found, sieve, offset);
                } finally {
                    operation.endFilling();
                }
            }
            picked = fitting;
        }
    }

    private long transfer(long offset, Memory memory, long at, long length) {
        Transfer transfer = new Transfer(
                file.plain(), operation, operation.write, offset, memory, at, length, Transfer.MAX_STAGED_BYTES);
        try {
            transfer.finish();
        } finally {
            calls += transfer.calls();
            movedBytes += transfer.done();
        }
        file.plain().queue().noteProgress();
        if (transfer.done() < length) {
            access.endsAt(offset + transfer.done());
        }
        return transfer.done();
    }

    @Override
    void completed(long nothing, @Nullable HintIOException failure) {
        file.counters().callsEnded(operation.write, calls, movedBytes);
        outcome.ended(0, failure);
    }
}
