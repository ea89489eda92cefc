package io.hintio.internal.blocking;

import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.ReadParts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A read into a buffer that goes on in the background, with all its {@linkplain ReadParts parts} in flight. */
final class Fetch {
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
        this.callBytes = (int) ReadParts.bytes(file, length);
        for (int at = 0; at < length; ) {
            ByteBuffer part = buffer.slice(at, Math.min(callBytes, length - at));
            calls.add(file.calls().transferLater(false, offset + at, part));
            at += part.capacity();
        }
    }

    /** Fills the target as far as the file reaches, and waits for that. After a failure the target has not moved. */
    static int now(OpenFile file, long offset, ByteBuffer target) {
        int length = target.remaining();
        long callBytes = ReadParts.bytes(file, length);
        if (callBytes == length) {
            return file.calls().read(offset, target);
        }
        int start = target.position();
        int done = 0;
        for (boolean whole = true; whole && length - done > callBytes; ) {
            int wanted = (int) Math.min(length - done, MOST_CALLS_FOR_A_CALLER * callBytes);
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
