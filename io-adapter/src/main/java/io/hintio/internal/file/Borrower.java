package io.hintio.internal.file;

import io.hintio.internal.runtime.BufferPool.Lease;
import java.nio.ByteBuffer;

/** A subscriber of hintio's own that can take over a scan's buffer, which then needs no protecting copy. */
interface Borrower {
    /** In place of {@code onNext}: takes a view of the lease's buffer, and the duty to release the lease. */
    void onNextLent(ByteBuffer view, Lease lease);
}
