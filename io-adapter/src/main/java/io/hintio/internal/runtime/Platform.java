package io.hintio.internal.runtime;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.ExtendedAttributes;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Native services that belong to no driver. Without one, hintio makes do with what the JDK offers. */
public interface Platform {
    /** Loads its native code. Called once, off the event loops. */
    void load() throws UnavailableException;

    /** The storage under an existing directory. Called on the blocking pool. */
    Volume volumeOf(Path directory) throws IOException;

    /** A buffer over native memory that the caller keeps alive. */
    ByteBuffer wrap(long address, int length);

    /** Starts to watch the kernel's mount table, or gives null if it cannot. */
    @Nullable
    MountWatch watchMounts();

    /** Opens the file at this path in order to drop its cache, or gives null if it cannot. Blocks. */
    @Nullable
    FileCache openCache(Path file);

    /** Whether {@link #pin} works here. */
    boolean canPin();

    /** Pins what has this name now. It costs no more round trips than looking the path up. Blocks. */
    Pin pin(Path path, Pin.Kind kind);

    /** The kernel's calls about extended attributes, of which the JDK has only a part. */
    ExtendedAttributes attributes();

    /** Sets any time that the storage can hold, which the JDK does not. Follows no link. Blocks. */
    void setTimes(Path path, Instant modified, Instant accessed);

    /** What the kernel has cached of one file. Both methods block. */
    interface FileCache {
        /** Drops the size, and the bytes that this host has not changed. */
        void drop();

        void close();
    }

    /** Tells when something was mounted or unmounted. */
    interface MountWatch {
        /** Whether the table has changed since the last call. Does not block. */
        boolean hasChanged();

        void close();
    }
}
