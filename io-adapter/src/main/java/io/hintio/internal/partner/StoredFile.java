package io.hintio.internal.partner;

import io.hintio.internal.file.OpenFile;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Work;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** A file that {@link Storage} has opened. */
record StoredFile(Path path, OpenFile file, Sessions sessions) implements AutoCloseable {
    /** Reads {@code length} bytes, or fewer if the file ends first. */
    ByteBuffer read(long offset, int length) {
        return readInto(offset, ByteBuffer.allocate(length));
    }

    void write(long offset, ByteBuffer bytes) {
        Storage.about(path, () -> file.calls().write(offset, bytes.slice()));
    }

    long size() {
        return Storage.about(path, file.calls()::size);
    }

    /** The digest of everything from {@code start} on. */
    Digest digest(long start) {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.max(1, Math.min(Digest.CHUNK_BYTES, size() - start)));
        CRC32C crc = new CRC32C();
        long length = 0;
        do {
            length += readInto(start + length, chunk.clear()).remaining();
            crc.update(chunk);
        } while (chunk.limit() == chunk.capacity());
        return new Digest(length, (int) crc.getValue());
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
