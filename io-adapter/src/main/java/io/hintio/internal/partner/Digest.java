package io.hintio.internal.partner;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** The length and CRC-32C of a file's content. */
record Digest(long length, int checksum) {
    /** How much is read, or sent to a partner, at a time. */
    static final int CHUNK_BYTES = 1 << 20;

    /** The digest of everything from {@code start} on. Blocks. */
    static Digest of(FileChannel file, long start) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate((int) Math.max(1, Math.min(CHUNK_BYTES, file.size())));
        CRC32C crc = new CRC32C();
        long length = 0;
        while (file.read(chunk.clear(), start + length) >= 0) {
            length += chunk.position();
            crc.update(chunk.flip());
        }
        return new Digest(length, (int) crc.getValue());
    }
}
