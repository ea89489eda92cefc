package io.hintio.cli;

import io.hintio.ParallelFile;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.nio.ByteOrder;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.openhft.chronicle.bytes.Bytes;
import reactor.core.publisher.Mono;

/** One rank's blocks of the interleaved benchmark. They are in Chronicle Bytes, which may pass 2 GiB and the heap. */
final class InterleavedShare {
    /** Chronicle asks here for a JVM flag that these Bytes do not need. The field keeps the level from being forgotten. */
    private static final Logger CHRONICLE = Logger.getLogger("net.openhft");

    static {
        CHRONICLE.setLevel(Level.SEVERE);
    }

    private final Group group;

    private final long length;
    private final boolean writing;
    private final View view;
    private final Bytes<?> data;

    private final long[] blockBytes;

    InterleavedShare(Group group, InterleavedBlocks blocks, boolean writing) {
        this.group = group;
        this.blockBytes = blocks.lengths();
        this.length = blocks.view().size();
        this.writing = writing;
        this.view = blocks.view();
        this.data = Bytes.allocateDirect(length);
        // The main thread and the file's loop take turns with it.
        data.singleThreadedCheckDisabled(true);
        if (writing) {
            for (long block = 0, number = 0; block < length; block += bytesOf(number++)) {
                long offset = view.fileOffset(block);
                for (long word = 0; word < bytesOf(number); word += Long.BYTES) {
                    data.writeLong(block + word, littleEndian(offset + word));
                }
            }
        }
    }

    private long bytesOf(long number) {
        return blockBytes[blockBytes.length == 1 ? 0 : (int) number];
    }

    Group group() {
        return group;
    }

    /** Before each run. */
    void reset() {
        data.clear();
        if (writing) {
            data.writePosition(length);
        } else {
            data.zeroOut(0, length);
        }
    }

    Mono<Long> transfer(ParallelFile file, boolean collective) {
        if (writing) {
            return collective ? file.writeAll(view, data) : file.write(view, data);
        }
        return collective ? file.readAll(view, data, length) : file.read(view, data, length);
    }

    /** Fails unless a read gave every word. */
    void check(String path) {
        if (writing) {
            return;
        }
        if (data.readRemaining() < length) {
            String reason =
                    "rank " + group.rank() + " found only " + data.readRemaining() + " of its " + length + " bytes";
            throw new HintIOException(ErrorClass.END_OF_FILE, reason).during("read", path);
        }
        for (long block = 0, number = 0; block < length; block += bytesOf(number++)) {
            checkBlock(block, bytesOf(number), path);
        }
    }

    /** On its own, so that the JVM compiles it during the first check and not during the timed runs. */
    private void checkBlock(long block, long bytes, String path) {
        long offset = view.fileOffset(block);
        for (long word = 0; word < bytes; word += Long.BYTES) {
            if (data.readLong(block + word) != littleEndian(offset + word)) {
                throw new HintIOException(ErrorClass.IO, "rank " + group.rank() + " read wrong data")
                        .during("read", path, offset + word);
            }
        }
    }

    void free() {
        data.releaseLast();
    }

    private static long littleEndian(long word) {
        return ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? word : Long.reverseBytes(word);
    }
}
