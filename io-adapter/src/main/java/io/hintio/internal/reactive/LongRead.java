package io.hintio.internal.reactive;

import io.hintio.internal.file.ReadParts;
import io.hintio.internal.memory.Memory;

/** Reads one range in {@linkplain ReadParts parts}, with several in flight. Loop only. */
final class LongRead implements Pump.Source {
    private final Operation operation;
    private final long offset;
    private final Memory memory;
    private final long memoryStart;
    private final long length;
    private final long partBytes;

    private long started;

    /** Where the first part that came short has ended. */
    private long end;

    private LongRead(Operation operation, long offset, Memory memory, long at, long length, long partBytes) {
        this.operation = operation;
        this.offset = offset;
        this.memory = memory;
        this.memoryStart = at;
        this.length = length;
        this.partBytes = partBytes;
        this.end = length;
    }

    /** As {@link LoopTransfer#start} for a read, but after a cancel the outcome may be told before this returns. */
    static void start(Operation operation, long offset, Memory memory, long at, long length, Outcome outcome) {
        long partBytes = ReadParts.bytes(operation.file.plain(), length);
        if (partBytes == length) {
            LoopTransfer.start(operation, false, offset, memory, at, length, outcome);
            return;
        }
        LongRead read = new LongRead(operation, offset, memory, at, length, partBytes);
        Pump.run(
                operation.file,
                operation,
                read,
                (ignored, failure) -> outcome.ended(Math.min(read.started, read.end), failure));
    }

    @Override
    public boolean startNext(Outcome done) {
        if (started >= end) {
            return false;
        }
        long from = started;
        // The part that meets the end of the file takes all the rest, so that a large buffer costs no idle calls.
        boolean isLast = operation.file.plain().knownSize() - (offset + from) <= partBytes;
        long wanted = isLast ? length - from : Math.min(partBytes, length - from);
        LoopTransfer.start(operation, false, offset + from, memory, memoryStart + from, wanted, (count, failure) -> {
            if (count < wanted) {
                end = Math.min(end, from + count);
            }
            done.ended(count, failure);
        });
        started += wanted;
        return true;
    }
}
