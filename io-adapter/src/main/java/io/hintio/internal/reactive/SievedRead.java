package io.hintio.internal.reactive;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.file.Transfer;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Reads pieces together with the gaps between them, a buffer at a time, and picks the pieces out. It runs on one of the
 * mount's threads: the copying would hold up a loop, and is fastest on the core whose cache has just got the bytes.
 */
final class SievedRead extends DriverCall {
    private final SieveOperation operation;
    private final Layout pieces;
    private final Memory target;
    private final long targetStart;
    private final ByteBuffer buffer;
    private final Outcome outcome;

    private int calls;
    private long readBytes;

    /** The outcome's count is that of the bytes picked. It is short at the end of the file, and after a cancel. */
    SievedRead(
            SieveOperation operation,
            Layout pieces,
            Memory target,
            long targetStart,
            ByteBuffer buffer,
            Outcome outcome) {
        super(operation.file, "read");
        this.operation = operation;
        this.pieces = pieces;
        this.target = target;
        this.targetStart = targetStart;
        this.buffer = buffer;
        this.outcome = outcome;
    }

    @Override
    boolean needsThread() {
        return true;
    }

    @Override
    void issue() {
        file.counters().callBegan(false);
        make(this::readAndPick);
    }

    private long readAndPick() {
        Memory sieve = BufferMemory.target(buffer);
        long picked = 0;
        boolean ended = false;
        while (picked < pieces.size() && !ended) {
            long offset = pieces.fileOffset(picked);
            long fitting = pieces.bytesBefore(offset + Math.min(buffer.capacity(), pieces.end() - offset));
            long length = pieces.fileOffset(fitting - 1) + 1 - offset;
            long count = read(offset, sieve, length);
            Layout found = pieces.slice(picked, pieces.bytesBefore(offset + count) - picked);
            if (!pick(found, picked, offset)) {
                break;
            }
            picked += found.size();
            ended = count < length;
        }
        return picked;
    }

    private long read(long offset, Memory sieve, long length) {
        Transfer transfer =
                new Transfer(file.plain(), operation, false, offset, sieve, 0, length, Transfer.MAX_STAGED_BYTES);
        try {
            transfer.finish();
        } finally {
            calls += transfer.calls();
            readBytes += transfer.done();
        }
        file.plain().queue().noteProgress();
        return transfer.done();
    }

    private boolean pick(Layout found, long from, long bufferOffset) {
        operation.picking.incrementAndGet();
        try {
            boolean wanted = !operation.isCancelled();
            if (wanted) {
                PieceCopier.gather(target, targetStart + from, found, buffer, bufferOffset);
            }
            return wanted;
        } finally {
            operation.picking.decrementAndGet();
        }
    }

    @Override
    void completed(long picked, @Nullable HintIOException failure) {
        file.counters().callsEnded(false, calls, readBytes);
        outcome.ended(picked, failure);
    }
}
