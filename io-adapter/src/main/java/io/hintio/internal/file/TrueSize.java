package io.hintio.internal.file;

import io.hintio.internal.mount.Trait;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;

/**
 * Finds a file's size. A client with the trait {@link Trait#IGNORES_SHRINKING} may give too large a one, but its reads
 * end where the server's file does. There this reads the last byte, and searches for the end if that is missing.
 */
final class TrueSize {
    private final OpenFile file;
    private final Outcome outcome;
    private final ByteBuffer oneByte = ByteBuffer.allocateDirect(1);
    private final long told;

    private TrueSize(OpenFile file, long told, Outcome outcome) {
        this.file = file;
        this.told = told;
        this.outcome = outcome;
    }

    static void find(OpenFile file, Outcome outcome) {
        ControlCall.make(file, "size", DriverFile::size, (size, failure) -> {
            if (failure == null && size > 0 && needsCheck(file)) {
                new TrueSize(file, size, outcome).search(0, size, size);
            } else {
                outcome.ended(size, failure);
            }
        });
    }

    static boolean needsCheck(OpenFile file) {
        return file.spec().mount().trust().has(Trait.IGNORES_SHRINKING)
                && file.spec().cacheMayGoStale()
                && file.descriptors().readable();
    }

    /** The size is from {@code least} to {@code most}. This finds out whether it is at least {@code guess}. */
    private void search(long least, long most, long guess) {
        ControlCall.make(file, "size", (driver, done) -> driver.read(guess - 1, oneByte, done), (count, failure) -> {
            long from = count > 0 ? guess : least;
            long to = count > 0 ? most : guess - 1;
            if (failure != null) {
                // On SMB another host's lock makes a read fail. The client's word is then all that there is.
                outcome.ended(told, null);
            } else if (from == to) {
                outcome.ended(from, null);
            } else {
                search(from, to, to - (to - from) / 2);
            }
        });
    }
}
