package io.hintio.internal.runtime;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Namespace;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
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

    /** The calls about names on mounted storage. Each call of this method gives the same object. */
    Namespace names();

    /** Frees what {@link #names} holds. Called once, after every call has ended. */
    void close();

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
