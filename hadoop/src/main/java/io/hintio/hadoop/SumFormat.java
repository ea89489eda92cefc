package io.hintio.hadoop;

import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.zip.CRC32;

/**
 * The format of Hadoop's {@code .crc} files: four fixed bytes, the size of a chunk, and then the CRC-32 of each chunk of
 * the data. All numbers are big-endian, and the last chunk may be short.
 */
final class SumFormat {
    /** The letters {@code crc} and a zero. */
    static final int MAGIC = 0x63726300;

    static final int HEADER_BYTES = 8;
    static final int SUM_BYTES = 4;
    static final int USUAL_CHUNK_BYTES = 512;

    private SumFormat() {}

    /** Where the checksum file has the sum of this chunk. */
    static long offsetOf(long chunk) {
        return HEADER_BYTES + SUM_BYTES * chunk;
    }

    /** Cuts the bytes that it is given into chunks, and passes on each one's sum. */
    static final class Summer {
        private final int chunkBytes;
        private final IntConsumer sums;
        private final CRC32 crc = new CRC32();
        private int filled;

        Summer(int chunkBytes, IntConsumer sums) {
            this.chunkBytes = chunkBytes;
            this.sums = sums;
        }

        /** Consumes the buffer. */
        void add(ByteBuffer bytes) {
            int end = bytes.limit();
            for (int at = bytes.position(); at < end; ) {
                int count = Math.min(end - at, chunkBytes - filled);
                at += count;
                crc.update(bytes.limit(at));
                filled += count;
                if (filled == chunkBytes) {
                    endChunk();
                }
            }
        }

        /** Passes on the sum of a chunk that is not full, if there is one. */
        void endChunk() {
            if (filled > 0) {
                sums.accept((int) crc.getValue());
                crc.reset();
                filled = 0;
            }
        }
    }
}
