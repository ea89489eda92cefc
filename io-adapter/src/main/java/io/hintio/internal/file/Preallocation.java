package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.BufferMemory;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Memory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reserves storage. Where that is not offered, it writes zeros past the end of the file, as ROMIO does. */
final class Preallocation extends Operation {
    private static final int ZEROS_BYTES = 1 << 20;

    private final long size;
    private BufferPool.@Nullable Lease zeros;

    Preallocation(OpenFile file, long size) {
        super(file, Kind.FENCE, "preallocate", 0, 0);
        this.size = size;
    }

    @Override
    protected void start() {
        if (size == 0) {
            end(0, null);
            return;
        }
        ControlCall.make(
                file, "preallocate", (driver, completion) -> driver.allocate(size, completion), (ignored, failure) -> {
                    if (failure != null && Failures.is(failure, Errno.EOPNOTSUPP, Errno.ENOSYS)) {
                        Controls.measure(file, this::fillFrom);
                    } else {
                        end(0, failure);
                    }
                });
    }

    private void fillFrom(long offset, @Nullable HintIOException failure) {
        if (failure != null || offset >= size || isCancelled()) {
            end(0, failure);
            return;
        }
        Memory memory;
        try {
            memory = BufferMemory.own(zeros());
        } catch (Throwable noMemory) {
            end(0, Failures.of(noMemory));
            return;
        }
        long length = Math.min(size - offset, memory.length());
        Transfer.start(this, true, offset, memory, 0, length, (count, failed) -> fillFrom(offset + count, failed));
    }

    private ByteBuffer zeros() {
        if (zeros == null) {
            zeros = file.resources().buffers().takeUpTo(ZEROS_BYTES);
            zeros.buffer().put(0, new byte[zeros.buffer().capacity()]);
        }
        return zeros.buffer();
    }

    @Override
    protected void release() {
        if (zeros != null) {
            zeros.release();
        }
    }
}
