package io.hintio.internal.file;

import static java.util.Objects.requireNonNullElseGet;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.spi.DriverFile;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Supplies byte-range locks for a file whose driver has none, by opening a second descriptor that has them. Only writes
 * take these locks, so that another handle's sieved write cannot overwrite them with old bytes. The descriptor is
 * normally opened with the file. If {@code romio_ds_write} is set later, the first write that needs a lock opens it.
 */
public final class BorrowedLocks {
    private final Supplier<DriverFile> opener;
    private volatile @Nullable DriverFile descriptor;

    public BorrowedLocks(Supplier<DriverFile> opener) {
        this.opener = opener;
    }

    /** Gives the descriptor, which the first call opens. Blocks. */
    public synchronized DriverFile open() {
        try {
            DriverFile open = requireNonNullElseGet(descriptor, opener);
            descriptor = open;
            return open;
        } catch (HintIOException cause) {
            throw new HintIOException(
                    ErrorClass.IO,
                    "romio_ds_write needs a byte-range lock, which this driver lacks, and the file could not be opened"
                            + " again to take one: " + cause.reason(),
                    cause.errno().orElse(null),
                    cause);
        }
    }

    /** Null until it is open. */
    @Nullable
    DriverFile descriptor() {
        return descriptor;
    }
}
