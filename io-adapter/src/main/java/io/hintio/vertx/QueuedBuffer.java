package io.hintio.vertx;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.memory.Allowance;
import io.hintio.internal.memory.BufferPool;
import io.vertx.core.buffer.Buffer;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import reactor.core.publisher.Flux;

/**
 * The bytes of one write to a {@link FileWriteStream}, until they are in the file.
 *
 * @param copiedBytes how much of the budget they take
 */
record QueuedBuffer(Flux<ByteBuffer> bytes, int length, int copiedBytes) {
    private static final int PIECE_BYTES = BufferPool.SMALL_BYTES;

    /**
     * Copies the buffer. If the budget has no room for a copy, it keeps the buffer itself with a checksum of each
     * piece, so that a producer that changes the buffer gets an error instead of a corrupt file.
     */
    static QueuedBuffer of(Buffer data, Allowance allowance) {
        int length = data.length();
        if (allowance.tryCountCopy(length)) {
            try {
                return new QueuedBuffer(Flux.just(ByteBuffer.wrap(data.getBytes())), length, length);
            } catch (OutOfMemoryError full) {
                allowance.copyDropped(length);
            }
        }
        long[] checksums = new long[(length - 1) / PIECE_BYTES + 1];
        for (int i = 0; i < checksums.length; i++) {
            checksums[i] = checksum(piece(data, i, length));
        }
        Flux<ByteBuffer> pieces = Flux.range(0, checksums.length).map(i -> {
            byte[] piece = piece(data, i, length);
            if (checksum(piece) != checksums[i]) {
                throw new HintIOException(
                        ErrorClass.OVERLOADED,
                        "a buffer was reused before it was written, and HINTIO_POOL_SIZE had no room to copy its "
                                + length + " bytes; give smaller buffers, or wait for the write");
            }
            return ByteBuffer.wrap(piece);
        });
        return new QueuedBuffer(pieces, length, 0);
    }

    private static byte[] piece(Buffer data, int index, int length) {
        int start = index * PIECE_BYTES;
        return data.getBytes(start, start + Math.min(PIECE_BYTES, length - start));
    }

    private static long checksum(byte[] bytes) {
        CRC32C sum = new CRC32C();
        sum.update(bytes);
        return sum.getValue();
    }
}
