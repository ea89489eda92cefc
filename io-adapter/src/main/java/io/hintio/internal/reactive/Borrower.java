package io.hintio.internal.reactive;

import io.hintio.internal.memory.BufferPool.Lease;
import java.nio.ByteBuffer;

/**
 * One of hintio's own subscribers that can take over the pooled buffer of a scan. The scan would otherwise have to copy
 * the bytes, since it reuses the buffer after {@code onNext}.
 */
interface Borrower {
    /** Called instead of {@code onNext} with a view of the lease's buffer. The subscriber must release the lease. */
    void onNextLent(ByteBuffer view, Lease lease);
}
