package io.hintio.internal.blocking;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.file.CallerControls;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/** Finds the end of a file and writes there as one step, so that writers on any hosts never overwrite each other. */
final class Appender {
    /**
     * If the driver cannot append by itself, writers take turns by locking this byte. No file is long enough to have
     * data there.
     */
    private static final long TURN_BYTE = Long.MAX_VALUE - 1;

    private static final long RETRY_NANOS = 200_000;

    private final OpenFile file;
    private final boolean regular;
    private final boolean driverAppends;

    /** Blocks while it asks the driver to switch the file to appending. */
    Appender(OpenFile file) {
        this.file = file;
        this.regular = file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
        this.driverAppends = regular && Boolean.TRUE.equals(WaitingCaller.await(CallerControls.appendFromNowOn(file)));
    }

    /**
     * Appends the bytes in one piece, and returns the count, which is short only if the storage took no more.
     * {@code written} is how many were appended before, which is the offset for a pipe or a device.
     */
    int append(long written, ByteBuffer bytes) {
        if (!regular || driverAppends) {
            return file.loneCalls().writeSome(written, bytes);
        }
        awaitTurn();
        try {
            return file.loneCalls().write(file.loneCalls().size(), bytes);
        } finally {
            WaitingCaller.await(CallerControls.unlock(file, TURN_BYTE, 1));
        }
    }

    private void awaitTurn() {
        long began = System.nanoTime();
        while (!Boolean.TRUE.equals(WaitingCaller.await(CallerControls.tryLock(file, TURN_BYTE, 1, true)))) {
            if (System.nanoTime() - began > file.resources().lockTimeout().toNanos()) {
                throw new HintIOException(ErrorClass.IO, "the end of the file stayed locked for HINTIO_LOCK_TIMEOUT")
                        .during("append", file.spec().name());
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }
}
