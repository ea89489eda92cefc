package io.hintio.internal.file;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Memory;
import org.jspecify.annotations.Nullable;

/** Reads or writes one contiguous range, under whatever lock the file's rules ask for. */
public final class RangeOperation extends Operation implements Outcome {
    private final Memory memory;
    private final Use use;

    RangeOperation(OpenFile file, Use use, long offset, Memory memory) {
        super(file, use.write ? Kind.WRITE : Kind.READ, use.operation(), offset, offset + memory.length());
        this.memory = memory;
        this.use = use;
    }

    /** A user's read, which may stop at the end of the file. */
    public static Operation read(OpenFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.READ, offset, memory);
    }

    /** A user's read, which fails at the end of the file. */
    public static Operation readFully(OpenFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.READ_FULLY, offset, memory);
    }

    /** A user's write. */
    public static Operation write(OpenFile file, long offset, Memory memory) {
        return new RangeOperation(file, Use.WRITE, offset, memory);
    }

    /** A part of a parent operation's work. It is not counted as a user's request; the parent does the counting. */
    public static Operation part(OpenFile file, boolean write, long offset, Memory memory) {
        return new RangeOperation(file, write ? Use.WRITE_PART : Use.READ_PART, offset, memory);
    }

    @Override
    protected void start() {
        long length = memory.length();
        if (use.requested) {
            file.counters().requested(use.write, length);
        }
        RangeLocks.Scope scope = file.locks().scopeOfPlainAccess(use.write);
        if (scope == RangeLocks.Scope.NOBODY || length == 0) {
            Transfer.start(this, use.write, start, memory, 0, length, this);
            return;
        }
        file.locks().acquire(this, start, end, use.write, scope, lock -> {
            if (lock.failure() != null) {
                lock.release(0, lock.failure(), this);
            } else {
                Transfer.start(
                        this, use.write, start, memory, 0, length, (n, failure) -> lock.release(n, failure, this));
            }
        });
    }

    @Override
    public void ended(long count, @Nullable HintIOException failure) {
        if ((failure != null && !use.keepsProgress(count)) || isCancelled()) {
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
    boolean mayEndEarly() {
        return use.mayEndEarly();
    }

    @Override
    boolean letsKernelFillCallersMemory() {
        return !use.write && memory.isDirect();
    }

    @Override
    protected void release() {
        memory.release();
    }

    enum Use {
        READ(false, true),
        READ_FULLY(false, true),
        READ_SOME(false, true),
        WRITE(true, true),
        WRITE_SOME(true, true),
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

        boolean mayEndEarly() {
            return this == READ_SOME || this == WRITE_SOME;
        }

        /** Whether a failure after so many bytes gives the count instead. The caller's next read meets it again. */
        boolean keepsProgress(long count) {
            return this == READ_SOME && count > 0;
        }
    }
}
