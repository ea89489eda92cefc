package io.hintio.internal.collective;

import io.hintio.internal.file.Faults;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A transfer's wait for its range at the shared pointer. The schedule never learns of a write that is cancelled during
 * that wait, so this keeps a {@code REPLACE} from committing until the write has been subscribed to again.
 */
final class Handover {
    private final Faults faults;
    private final boolean write;
    private final AtomicBoolean underWay = new AtomicBoolean();

    Handover(Faults faults, boolean write) {
        this.faults = faults;
        this.write = write;
    }

    void begin() {
        if (write && !underWay.getAndSet(true)) {
            faults.holdBack();
        }
    }

    /** The schedule has the transfer, or its subscriber has been told why not. */
    void end() {
        if (underWay.getAndSet(false)) {
            faults.handedOver();
        }
    }
}
