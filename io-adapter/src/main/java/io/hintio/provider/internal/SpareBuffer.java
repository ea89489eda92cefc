package io.hintio.provider.internal;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

/**
 * A heap buffer for the length of one call. A thread uses its last one again unless that has been collected, since a
 * new one costs its whole size even if few bytes pass through it.
 */
final class SpareBuffer implements AutoCloseable {
    private static final ThreadLocal<WeakReference<byte[]>> IDLE = new ThreadLocal<>();

    /** Its content is arbitrary. */
    final ByteBuffer bytes;

    private final byte[] array;

    SpareBuffer(int size) {
        WeakReference<byte[]> idle = IDLE.get();
        byte[] last = idle == null ? null : idle.get();
        IDLE.remove();
        array = last != null && last.length >= size ? last : new byte[size];
        bytes = ByteBuffer.wrap(array).slice(0, size);
    }

    @Override
    public void close() {
        IDLE.set(new WeakReference<>(array));
    }
}
