package io.hintio.spi;

/** An optional ability of a {@link Driver}. */
public enum Capability {
    /** Opens files so that transfers bypass the page cache. */
    DIRECT_IO,
    /** Implements {@link DriverFile#tryLock} and {@link DriverFile#unlock}. */
    RANGE_LOCKS,
    /** Implements {@link DriverFile#advise}. */
    ADVICE,
    /** Implements {@link DriverFile#allocate}. */
    PREALLOCATE,
    /** Waits for transfers without holding a thread of the JVM. */
    ASYNCHRONOUS
}
