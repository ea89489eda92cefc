package io.hintio.internal.memory;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.nio.ByteBuffer;

/** The remaining bytes of a ByteBuffer. */
public final class BufferMemory implements Memory {
    private final ByteBuffer owner;
    private final int start;
    private final ByteBuffer bytes;

    private BufferMemory(ByteBuffer owner) {
        this.owner = owner;
        this.start = owner.position();
        this.bytes = owner.slice();
    }

    /**
     * Wraps a caller's buffer as the source of a write. A buffer that a scan has lent is copied, because the scan takes
     * it back before the write ends.
     */
    public static Memory source(ByteBuffer buffer) {
        return new BufferMemory(Loans.isLent(buffer) ? Loans.copyOf(buffer) : buffer);
    }

    /** Memory that hintio itself keeps valid, for either direction. */
    public static Memory own(ByteBuffer buffer) {
        return new BufferMemory(buffer);
    }

    /** Memory that a read fills. */
    public static Memory target(ByteBuffer buffer) {
        if (buffer.isReadOnly()) {
            throw new HintIOException(ErrorClass.ARG, "the buffer to read into is read-only");
        }
        return new BufferMemory(buffer);
    }

    @Override
    public long length() {
        return bytes.capacity();
    }

    @Override
    public ByteBuffer window(long at, int maxLength) {
        int length = (int) Math.min(maxLength, bytes.capacity() - at);
        return length == bytes.capacity() ? bytes : bytes.slice((int) at, length);
    }

    @Override
    public void copyTo(long at, ByteBuffer target, int index, int length) {
        target.put(index, bytes, (int) at, length);
    }

    @Override
    public void copyFrom(long at, ByteBuffer source, int index, int length) {
        bytes.put((int) at, source, index, length);
    }

    @Override
    public void advance(long count) {
        owner.position(start + (int) count);
    }
}
