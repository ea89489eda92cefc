package io.hintio.hadoop;

import io.hintio.BlockingFile;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file's bytes as the storage has them.
 *
 * @param lengthIsFinal whether the end of the file is reported without asking if the file has grown
 */
record FileBytes(BlockingFile file, boolean lengthIsFinal) {
    /**
     * Fills the target unless the file ends, since callers of local files have come to expect no short reads. After a
     * failure the target has not moved, so that the caller can try again.
     */
    int fill(long offset, ByteBuffer target, boolean positioned) throws IOException {
        int start = target.position();
        int total = 0;
        try {
            int count;
            do {
                count = readOnce(offset + total, target, positioned);
                total += count;
            } while (count > 0 && target.hasRemaining() && wantsMoreAt(offset + total));
        } catch (HintIOException failure) {
            target.position(start);
            throw Failures.of(failure);
        }
        return total;
    }

    /**
     * Whether a read that has not filled its buffer should go on. It stops at the known end of a remote file, where
     * asking for more costs a round trip. It also stops on a pipe, whose next bytes may never come.
     */
    private boolean wantsMoreAt(long offset) {
        return !file.isPipe() && (offset != file.sizeAtOpen() || file.isLocal());
    }

    private int readOnce(long offset, ByteBuffer target, boolean positioned) {
        if (lengthIsFinal && offset >= file.sizeAtOpen()) {
            return 0;
        }
        return positioned ? file.readAt(offset, target) : file.read(offset, target);
    }

    long size() throws IOException {
        return lengthIsFinal ? file.sizeAtOpen() : Failures.checked(file::size);
    }
}
