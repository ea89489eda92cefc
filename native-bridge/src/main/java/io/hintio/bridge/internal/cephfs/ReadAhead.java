package io.hintio.bridge.internal.cephfs;

import com.sun.jna.Memory;
import java.nio.ByteBuffer;

/**
 * Fills the library's cache ahead of small sequential reads, by ordinary reads. Ceph 16's own read-ahead is turned off:
 * it can start after the client has given up the right to cache, and its bytes then hide another client's writes ({@code
 * Client::_read_async}).
 */
final class ReadAhead {
    private static final int FIRST_BYTES = 128 << 10;
    private static final int LATER_BYTES = 1 << 20;

    private final Descriptor descriptor;

    // Threads may race for these two, which costs at most a needless read.
    private volatile long lastEnd;
    private volatile long cachedEnd;

    ReadAhead(Descriptor descriptor) {
        this.descriptor = descriptor;
    }

    /** Nobody looks at its bytes, so all threads share it. */
    private static final class Sink {
        static final ByteBuffer BUFFER = new Memory(LATER_BYTES).getByteBuffer(0, LATER_BYTES);
    }

    /** Blocks. It ignores a failure, which the read itself meets if it concerns its bytes. */
    void before(Client client, long offset, int length) {
        long left = descriptor.atOpen().size() - offset;
        if (offset != lastEnd) {
            cachedEnd = 0;
        } else if (length < Math.min(FIRST_BYTES, left) && offset + length > cachedEnd) {
            long ahead = Math.min(left, cachedEnd == 0 ? FIRST_BYTES : LATER_BYTES);
            cachedEnd = offset + ahead;
            LibCephFs.ceph_read(client.mount, descriptor.number(), Sink.BUFFER, ahead, offset);
        }
        lastEnd = offset + length;
    }
}
