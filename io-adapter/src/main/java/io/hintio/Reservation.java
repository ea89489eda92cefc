package io.hintio;

import io.hintio.internal.memory.BufferPool;

/**
 * A part of the memory budget, for bytes that the caller holds on their way to a file. All reservations together get at
 * most half the budget, and hintio's own buffers shrink by as much. Any thread may use it, and nobody waits for memory.
 */
public final class Reservation implements AutoCloseable {
    private final BufferPool pool;
    private long heldBytes;

    private Reservation(BufferPool pool) {
        this.pool = pool;
    }

    /** An empty reservation, which the caller must close before the instance. This starts the instance, and so may block. */
    public static Reservation in(HintIO io) {
        return new Reservation(io.started().site.resources.buffers());
    }

    /** Adds this many bytes if the budget can spare them, and returns whether it could. */
    public synchronized boolean tryAdd(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("cannot reserve " + bytes + " bytes");
        }
        boolean granted = pool.tryReserve(bytes);
        heldBytes += granted ? bytes : 0;
        return granted;
    }

    /** Gives all its bytes back. It can then be used again. */
    @Override
    public synchronized void close() {
        pool.countForeign(-heldBytes);
        heldBytes = 0;
    }
}
