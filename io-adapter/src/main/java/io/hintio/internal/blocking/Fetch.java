package io.hintio.internal.blocking;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Trait;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A read into a buffer that goes on in the background. A client may send the requests of one call one after another, so
 * a long read from a server is made in several calls at once.
 */
final class Fetch {
    private static final int CALL_BYTES = 1 << 20;
    private static final int MOST_CALLS_FOR_A_CALLER = 8;

    final long offset;
    final int length;
    final ByteBuffer buffer;

    private final int callBytes;
    private final List<CompletableFuture<Integer>> calls = new ArrayList<>();

    /** Starts to fill the buffer, up to its limit. */
    Fetch(OpenFile file, long offset, ByteBuffer buffer) {
        this.offset = offset;
        this.length = buffer.limit();
        this.buffer = buffer;
        this.callBytes = isSplit(file) ? CALL_BYTES : length;
        for (int at = 0; at < length; at += callBytes) {
            ByteBuffer part = buffer.slice(at, Math.min(callBytes, length - at));
            calls.add(file.calls().transferLater(false, offset + at, part));
        }
    }

    /** Fills the target as far as the file reaches, and waits for that. After a failure the target has not moved. */
    static int now(OpenFile file, long offset, ByteBuffer target) {
        int length = target.remaining();
        if (length <= CALL_BYTES || !isSplit(file)) {
            return file.calls().read(offset, target);
        }
        int start = target.position();
        int done = 0;
        for (boolean whole = true; whole && length - done > CALL_BYTES; ) {
            int wanted = Math.min(length - done, MOST_CALLS_FOR_A_CALLER * CALL_BYTES);
            int count = new Fetch(file, offset + done, target.slice(start + done, wanted)).await();
            done += count;
            whole = count == wanted;
        }
        if (done < length) {
            done += file.calls().read(offset + done, target.slice(start + done, length - done));
        }
        target.position(start + done);
        return done;
    }

    /** A hint that names a size is kept to, since it may suit the stripes. */
    private static boolean isSplit(OpenFile file) {
        return !file.spec().volume().isLocal()
                && !file.isAtomic()
                && file.hints().source(HintTable.IND_RD_BUFFER_SIZE) == Hint.Source.DEFAULT
                && !file.spec().mount().trust().has(Trait.HANGS_ON_PARALLEL_READS);
    }

    /**
     * Waits until no call uses the buffer, and gives the number of bytes at its start that were read. A failure only
     * shortens that: if the caller needs those bytes, it reads them again and meets the failure then.
     */
    int await() {
        int count = 0;
        boolean unbroken = true;
        for (CompletableFuture<Integer> call : calls) {
            int read = call.exceptionally(failure -> 0).join();
            count += unbroken ? read : 0;
            unbroken &= read == callBytes;
        }
        return count;
    }
}
