package io.hintio.internal.blocking;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.file.CallerControls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Property;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;

/** Finds the end of a file and writes there as one step, so that writers on any hosts never overwrite each other. */
final class Appender {
    private final OpenFile file;
    private final boolean driverAppends;
    private final boolean takesTurns;

    /** Blocks while it asks the driver to switch the file to appending. */
    Appender(OpenFile file) {
        this.file = file;
        boolean regular = file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
        this.driverAppends = regular && Boolean.TRUE.equals(WaitingCaller.await(CallerControls.appendFromNowOn(file)));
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
            return file.loneCalls().writeSome(written, bytes);
        }
        return appendInTurn(written, bytes);
    }

    /** The turn's lock belongs to the descriptor, so it cannot keep apart the threads that share that. */
    private synchronized int appendInTurn(long written, ByteBuffer bytes) {
        WaitingCaller.await(file.appendTurn().begin(!driverAppends));
        try {
            return driverAppends
                    ? file.loneCalls().writeSome(written, bytes)
                    : file.loneCalls().write(file.loneCalls().size(), bytes);
        } finally {
            WaitingCaller.await(file.appendTurn().end().onErrorComplete(Appender::isClose));
        }
    }

    /** Another thread's close ends the turn too, and must not make an append that is in the file look failed. */
    private static boolean isClose(Throwable failure) {
        return failure instanceof HintIOException typed && typed.errorClass() == ErrorClass.CLOSED;
    }
}
