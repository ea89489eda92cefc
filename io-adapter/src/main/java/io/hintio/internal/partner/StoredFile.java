package io.hintio.internal.partner;

import io.hintio.core.Range;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Zeros;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Work;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;
import java.util.zip.CRC32C;

/** A file that {@link Storage} has opened. */
record StoredFile(Path path, OpenFile file, Sessions sessions) implements AutoCloseable {
    /** Reads {@code length} bytes, or fewer if the file ends first. */
    ByteBuffer read(long offset, int length) {
        return readInto(offset, ByteBuffer.allocate(length));
    }

    void write(long offset, ByteBuffer bytes) {
        Storage.about(path, () -> file.calls().writeOwn(offset, bytes.slice()));
    }

    /** As {@link #write}, at the end of the file. Long runs of zeros become holes. */
    void writeData(long offset, ByteBuffer bytes) {
        ByteBuffer all = bytes.slice();
        long end = 0;
        for (Range data : Zeros.dataIn(all)) {
            write(offset + data.offset(), all.slice((int) data.offset(), (int) data.length()));
            end = data.end();
        }
        if (end < all.limit()) {
            Storage.about(path, (Work.Task) () -> file.calls().setSize(offset + all.limit()));
        }
    }

    long sizeAtOpen() {
        return file.descriptors().buffered().sizeAtOpen();
    }

    /** Whether all that follows {@code start} has this digest. */
    boolean holds(long start, Digest expected) {
        return digest(start, expected.length() + 1, (chunk, offset) -> {}).equals(expected);
    }

    /** The digest of at most so many bytes. {@code each} borrows every chunk, with its distance from the start. */
    Digest digest(long start, long atMost, ObjLongConsumer<ByteBuffer> each) {
        int wanted = (int) Math.min(Digest.CHUNK_BYTES, atMost + 1);
        BufferPool.Lease lease = file.resources().buffers().takeUpTo(wanted);
        try {
            ByteBuffer chunk = lease.buffer();
            CRC32C crc = new CRC32C();
            long length = 0;
            do {
                chunk.clear().limit((int) Math.min(chunk.capacity(), atMost - length));
                if (readInto(start + length, chunk).hasRemaining()) {
                    each.accept(chunk.slice(), length);
                    length += chunk.remaining();
                    crc.update(chunk);
                }
            } while (chunk.limit() == chunk.capacity());
            return new Digest(length, (int) crc.getValue());
        } finally {
            lease.release();
        }
    }

    void syncAndClose() {
        close(true);
    }

    /** Closes without a sync, unless the file is closed already. */
    @Override
    public void close() {
        if (!file.isClosing()) {
            close(false);
        }
    }

    private void close(boolean durable) {
        try {
            Storage.about(path, (Work.Task) () -> file.beginClosing().close(durable));
        } finally {
            sessions.countClosed(file);
        }
    }

    private ByteBuffer readInto(long offset, ByteBuffer buffer) {
        Storage.about(path, () -> file.calls().read(offset, buffer));
        return buffer.flip();
    }
}
