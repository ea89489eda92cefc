package io.hintio.group.internal.protocol;

import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.ScatteringByteChannel;
import java.util.function.IntSupplier;

/** A non-blocking connection in memory, which moves as many bytes in each call as it is told. */
final class Pipe implements ByteChannel, GatheringByteChannel, ScatteringByteChannel {
    private final ByteBuffer bytes;
    private final IntSupplier step;
    private int read;

    Pipe(int capacity, IntSupplier step) {
        this.bytes = ByteBuffer.allocate(capacity);
        this.step = step;
    }

    static Pipe holding(byte[] content, IntSupplier step) {
        Pipe pipe = new Pipe(content.length, step);
        pipe.bytes.put(content);
        return pipe;
    }

    int unread() {
        return bytes.position() - read;
    }

    /** All that was ever written. */
    byte[] written() {
        byte[] copy = new byte[bytes.position()];
        bytes.get(0, copy);
        return copy;
    }

    @Override
    public long write(ByteBuffer[] sources, int offset, int length) {
        int before = bytes.position();
        int allowed = step.getAsInt();
        for (int i = offset; i < offset + length; i++) {
            ByteBuffer source = sources[i];
            int count = Math.min(source.remaining(), allowed - (bytes.position() - before));
            bytes.put(source.slice(source.position(), count));
            source.position(source.position() + count);
        }
        return bytes.position() - before;
    }

    @Override
    public long read(ByteBuffer[] targets, int offset, int length) {
        int before = read;
        int allowed = Math.min(step.getAsInt(), unread());
        for (int i = offset; i < offset + length; i++) {
            int count = Math.min(targets[i].remaining(), allowed - (read - before));
            targets[i].put(bytes.slice(read, count));
            read += count;
        }
        return read - before;
    }

    @Override
    public long write(ByteBuffer[] sources) {
        return write(sources, 0, sources.length);
    }

    @Override
    public int write(ByteBuffer source) {
        return (int) write(new ByteBuffer[] {source});
    }

    @Override
    public long read(ByteBuffer[] targets) {
        return read(targets, 0, targets.length);
    }

    @Override
    public int read(ByteBuffer target) {
        return (int) read(new ByteBuffer[] {target});
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
