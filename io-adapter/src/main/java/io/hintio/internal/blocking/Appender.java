package io.hintio.internal.blocking;

import io.hintio.internal.file.FileCalls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Property;
import java.nio.ByteBuffer;

/** Finds the end of a file and writes there as one step, so that writers on any hosts never overwrite each other. */
final class Appender {
    private final OpenFile file;
    private final boolean driverAppends;
    private final boolean takesTurns;

    /** Blocks while it asks the driver to switch the file to appending. */
    Appender(OpenFile file) {
        this.file = file;
        boolean regular = file.isRegular();
        this.driverAppends = regular && file.calls().appendFromNowOn();
        boolean atomic = file.spec().mount().trust().has(Property.ATOMIC_APPEND)
                || file.spec().isSoleHandle();
        this.takesTurns = regular && !(driverAppends && atomic);
    }

    /**
     * Appends the bytes in one piece, and returns the count, which is short only if the storage took no more.
     * {@code written} is how many were appended before, which is the offset for a pipe or a device.
     */
    int append(long written, ByteBuffer bytes) {
        if (!takesTurns) {
            return file.calls().writeSome(written, bytes);
        }
        FileCalls calls = file.calls();
        return calls.withAppendTurn(
                !driverAppends,
                () -> driverAppends ? calls.writeSome(written, bytes) : calls.write(calls.size(), bytes));
    }
}
