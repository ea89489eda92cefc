package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.RangeLocks;
import io.hintio.internal.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Reads or writes one contiguous range, under whatever lock the file's rules ask for. */
public final class RangeOperation extends Operation implements Outcome {
    private final Memory memory;
    private final Use use;

    private RangeOperation(LoopFile file, Use use, long offset, Memory memory) {
        super(file, use.write ? Order.Kind.WRITE : Order.Kind.READ, use.operation(), offset, offset + memory.length());
        this.memory = memory;
        this.use = use;
    }

    /** A user's read, which may stop at the end of the file. */
    public static Operation read(LoopFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.READ, offset, memory);
    }

    /** A user's read, which fails at the end of the file. */
    public static Operation readFully(LoopFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.READ_FULLY, offset, memory);
    }

    /** A user's write. */
    public static Operation write(LoopFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.WRITE, offset, memory);
    }

    /** A part of a parent operation's work. It is not counted as a user's request; the parent does the counting. */
    public static Operation part(LoopFile file, boolean write, long offset, Memory memory) {
        return new RangeOperation(file, write ? Use.WRITE_PART : Use.READ_PART, offset, memory);
    }

    @Override
    protected void start() {
        long length = memory.length();
        if (use.requested) {
            file.counters().requested(use.write, length);
        }
        if (length == 0 || file.plain().locks().scopeOfPlainAccess(use.write) == RangeLocks.Scope.NOBODY) {
            move(this);
        } else {
            RangeWork.locked(file, this, use.write, new Range(start, length), (alone, done) -> move(done), this);
        }
    }

    private void move(Outcome done) {
        if (use.requested && !use.write) {
            LongRead.start(this, start, memory, 0, memory.length(), done);
        } else {
            LoopTransfer.start(this, use.write, start, memory, 0, memory.length(), done);
        }
    }

    @Override
    public void ended(long count, @Nullable HintIOException failure) {
        if (failure != null || isCancelled()) {
            end(count, failure);
        } else if (use == Use.READ_FULLY && count < memory.length()) {
            String reason = "the file ends after " + count + " of " + memory.length() + " bytes";
            end(
                    count,
                    new HintIOException(ErrorClass.END_OF_FILE, reason)
                            .during(name, file.spec().name(), start));
        } else {
            endAdvancing(memory, count);
        }
    }

    @Override
    boolean fillsCallersMemoryOffLoop() {
        return !use.write && memory.isDirect();
    }

    @Override
    protected void release() {
        memory.release();
    }

    private enum Use {
        READ(false, true),
        READ_FULLY(false, true),
        WRITE(true, true),
        READ_PART(false, false),
        WRITE_PART(true, false);

        final boolean write;
        final boolean requested;

        Use(boolean write, boolean requested) {
            this.write = write;
            this.requested = requested;
        }

        String operation() {
            return write ? "write" : "read";
        }
    }
}
