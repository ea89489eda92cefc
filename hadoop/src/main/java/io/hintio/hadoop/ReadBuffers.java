package io.hintio.hadoop;

import io.hintio.ParallelFile;
import io.hintio.core.Hints;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stream's reads into few large ones. A small file is read whole. In a large one the buffer starts small after
 * each jump and grows while the reading is sequential, with the next one in flight. Its stream locks around every
 * method but {@link #readUnbuffered} and {@link #knownSize}.
 */
final class ReadBuffers {
    private static final int SMALL_FILE_BYTES = 1 << 20;
    private static final int FIRST_BYTES = 64 << 10;
    private static final int GROWTH = 4;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final ParallelFile file;
    private final int maxBytes;
    private final int firstBytes;
    private final boolean readsAhead;
    private final boolean small;

    /** Asking for no byte past this spares each read at the end of the file a second call. */
    private final AtomicLong knownSize;

    /** Holds the file's bytes from {@link #start}, up to its limit. */
    private ByteBuffer current = NOTHING;

    private long start;
    private ByteBuffer spare = NOTHING;
    private @Nullable Fetch ahead;
    private long sequelAt = -1;
    private int nextBytes;

    private record Fetch(long offset, int length, ByteBuffer buffer, CompletableFuture<Long> done) {}

    /** Starts to fetch a small file. Made on the file's loop, this costs no second hop to it. */
    ReadBuffers(ParallelFile file) {
        Hints hints = file.hints();
        List<String> styles =
                List.of(hints.get("access_style").orElseThrow().value().split(","));
        this.file = file;
        this.knownSize = new AtomicLong(file.sizeAtOpen());
        this.maxBytes =
                Integer.parseInt(hints.get("ind_rd_buffer_size").orElseThrow().value());
        this.readsAhead = !styles.contains("random") && !styles.contains("reverse_sequential");
        this.firstBytes = Math.min(maxBytes, styles.contains("sequential") ? SMALL_FILE_BYTES : FIRST_BYTES);
        this.small = file.sizeAtOpen() <= Math.min(maxBytes, SMALL_FILE_BYTES);
        if (small && file.sizeAtOpen() > 0) {
            ahead = fetch(0, (int) file.sizeAtOpen());
        }
    }

    ParallelFile file() {
        return file;
    }

    /** Whether reads of any kind should come through {@link #read}, since the first one brings the whole file. */
    boolean isSmall() {
        return small;
    }

    /** The file has at least had this size. */
    long knownSize() {
        return knownSize.get();
    }

    long measure() throws IOException {
        return knownSize.accumulateAndGet(Blocking.await(file.size()), Math::max);
    }

    /** The byte at the offset if it is at hand, else -1. */
    int peek(long offset) {
        return holds(offset) ? current.get((int) (offset - start)) & 0xFF : -1;
    }

    /** Puts at least one byte into the target, which has room, and gives their count; 0 at the end of the file. */
    int read(long offset, ByteBuffer target) throws IOException {
        if (!holds(offset) && !takeAhead(offset)) {
            boolean sequential = offset == sequelAt && readsAhead;
            nextBytes = sequential ? grown() : firstBytes;
            if (small && offset < file.sizeAtOpen()) {
                fill(0, (int) file.sizeAtOpen(), false);
            } else if (target.remaining() >= (sequential ? maxBytes : firstBytes)) {
                int count = readUnbuffered(offset, target);
                sequelAt = offset + count;
                return count;
            } else {
                nextBytes = Math.max(nextBytes, target.remaining());
                fill(offset, nextBytes, sequential);
            }
        }
        if (!holds(offset)) {
            return 0;
        }
        int from = (int) (offset - start);
        int count = Math.min(target.remaining(), current.limit() - from);
        target.put(target.position(), current, from, count).position(target.position() + count);
        return count;
    }

    /** As {@link #read}, straight into the target, from any thread. */
    int readUnbuffered(long offset, ByteBuffer target) throws IOException {
        ByteBuffer part = target.slice(target.position(), clamp(offset, target.remaining()));
        int count = noted(offset, Blocking.await(file.read(offset, part)));
        target.position(target.position() + count);
        return count;
    }

    /** Lets go of the memory. A read in flight has its buffer to itself until it ends. */
    void release() {
        current = NOTHING;
        spare = NOTHING;
        ahead = null;
    }

    private boolean holds(long offset) {
        return offset >= start && offset - start < current.limit();
    }

    private boolean takeAhead(long offset) throws IOException {
        Fetch fetch = ahead;
        ahead = null;
        if (fetch == null) {
            return false;
        }
        if (offset < fetch.offset || offset - fetch.offset >= fetch.length) {
            // Waiting keeps a reader that jumps about from piling up reads. Their bytes and failures are of no use.
            Blocking.await(fetch.done.exceptionally(unwanted -> 0L));
            spare = fetch.buffer;
            return false;
        }
        install(fetch, !small);
        return holds(offset);
    }

    private void fill(long offset, int length, boolean thenAhead) throws IOException {
        install(fetch(offset, length), thenAhead);
    }

    private void install(Fetch fetch, boolean thenAhead) throws IOException {
        int count = noted(fetch.offset, Blocking.await(fetch.done));
        spare = current;
        current = fetch.buffer.flip();
        start = fetch.offset;
        sequelAt = start + count;
        if (thenAhead && sequelAt < knownSize()) {
            nextBytes = grown();
            ahead = fetch(sequelAt, nextBytes);
        }
    }

    private Fetch fetch(long offset, int wanted) {
        int length = clamp(offset, wanted);
        ByteBuffer buffer = spare.capacity() >= length ? spare.clear().limit(length) : ByteBuffer.allocate(length);
        spare = NOTHING;
        return new Fetch(offset, length, buffer, file.read(offset, buffer).toFuture());
    }

    private int grown() {
        return (int) Math.min(maxBytes, (long) nextBytes * GROWTH);
    }

    private int clamp(long offset, int length) {
        long known = knownSize() - offset;
        return (int) Math.min(length, known > 0 ? known : Long.MAX_VALUE - offset);
    }

    private int noted(long offset, long count) {
        if (count > 0) {
            knownSize.accumulateAndGet(offset + count, Math::max);
        }
        return (int) count;
    }
}
