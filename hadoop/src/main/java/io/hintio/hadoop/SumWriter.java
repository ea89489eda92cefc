package io.hintio.hadoop;

import io.hintio.BlockingFile;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file's checksum file. The header comes last, at the close. Until then every reader, Hadoop's too, takes the
 * file for one without checksums. So bytes that were flushed can be read at once, and also after the writer is killed.
 * Only one thread at a time may use it.
 */
final class SumWriter {
    private static final int FIRST_BYTES = 256;
    private static final int GATHERED_BYTES = 8 << 10;

    private final SideBySide.Started<@Nullable BlockingFile> creation;
    private final int chunkBytes;
    private final SumFormat.Summer summer;

    /** What the checksum file is to hold from the offset {@link #written} on. */
    private ByteBuffer gathered = ByteBuffer.allocate(FIRST_BYTES).position(SumFormat.HEADER_BYTES);

    private long written;
    private boolean synced;

    /** {@code creation} gives null if the file can have no checksum file. */
    SumWriter(SideBySide.Started<@Nullable BlockingFile> creation, int chunkBytes) {
        this.creation = creation;
        this.chunkBytes = chunkBytes;
        this.summer = new SumFormat.Summer(chunkBytes, this::gather);
    }

    /** Consumes the next bytes of the data. */
    void add(ByteBuffer data) throws IOException {
        summer.add(data);
        if (gathered.position() >= GATHERED_BYTES) {
            BlockingFile file = creation.join();
            if (file != null) {
                Failures.run(() -> writeGathered(file));
            }
            gathered.clear();
        }
    }

    private void gather(int sum) {
        if (!gathered.hasRemaining()) {
            gathered = ByteBuffer.allocate(2 * gathered.capacity()).put(gathered.flip());
        }
        gathered.putInt(sum);
    }

    private void writeGathered(BlockingFile file) {
        file.write(written, gathered.slice(0, gathered.position()));
        written += gathered.position();
    }

    /** Waits until an older file's checksums are gone, by which a reader would refuse the new bytes. */
    void awaitCreation() throws IOException {
        creation.join();
    }

    /** As {@link #awaitCreation}, and makes that durable. */
    void syncCreation() throws IOException {
        BlockingFile file = creation.join();
        if (file != null && !synced) {
            Failures.run(file::sync);
            synced = true;
        }
    }

    void close(boolean sync) throws IOException {
        BlockingFile file = creation.join();
        if (file == null) {
            return;
        }
        summer.endChunk();
        Failures.run(() -> {
            try (file) {
                if (written > 0) {
                    writeGathered(file);
                    file.flush();
                    gathered.position(SumFormat.HEADER_BYTES);
                    written = 0;
                }
                gathered.putInt(0, SumFormat.MAGIC).putInt(Integer.BYTES, chunkBytes);
                writeGathered(file);
                if (sync) {
                    file.sync();
                }
            }
        });
    }
}
