package io.hintio.internal.blocking;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.AccessStyle;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.HeapBuffers;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Turns small reads into a few large ones. The buffer starts small after each jump, and grows while the caller reads
 * sequentially.
 *
 * <p>Where each call is a round trip to the storage, this reads a small file whole, and fetches the next buffer of a
 * large file in the background. It never remembers that the file has ended, since the file may grow. Only one thread at
 * a time may use it, except for {@link #readUnbuffered}.
 */
final class ReadBuffers {
    private static final int SMALL_FILE_BYTES = 1 << 20;
    private static final int GROWTH = 4;

    /**
     * The largest buffer on a local disk, unless a hint sets another. The kernel already reads ahead there, and a
     * larger buffer would not fit the processor's cache.
     */
    private static final int USUAL_LOCAL_BYTES = 128 << 10;

    private final OpenFile file;
    private final HeapBuffers memory;
    private final int maxBytes;
    private final int firstBytes;
    private final boolean grows;
    private final boolean readsAhead;
    private final boolean fetchesWhole;

    /**
     * The file's size as last seen. A read that starts below it is cut off there, because a read across the end of the
     * file would need a second call to find that end.
     */
    private final AtomicLong knownSize;

    /** Holds the file's bytes from {@link #start}, up to its limit. */
    private ByteBuffer current = HeapBuffers.NONE;

    private long start;
    private ByteBuffer spare = HeapBuffers.NONE;
    private @Nullable Fetch ahead;
    private long sequelAt = -1;
    private int nextBytes;
    private boolean fetchedWhole;

    ReadBuffers(OpenFile file, HeapBuffers memory) {
        MergedHints hints = file.hints();
        Set<AccessStyle> styles = hints.get(HintTable.ACCESS_STYLE);
        boolean sequential = styles.contains(AccessStyle.SEQUENTIAL);
        boolean cheapCalls = BufferedFile.hasCheapCalls(file) && !sequential;
        int hinted = Math.toIntExact(hints.get(HintTable.IND_RD_BUFFER_SIZE));
        long size = file.descriptors().buffered().sizeAtOpen();
        this.file = file;
        this.memory = memory;
        this.knownSize = new AtomicLong(size);
        this.maxBytes = cheapCalls && hints.source(HintTable.IND_RD_BUFFER_SIZE) == Hint.Source.DEFAULT
                ? USUAL_LOCAL_BYTES
                : hinted;
        int usualFirst = cheapCalls ? BufferPool.PAGE_BYTES : BufferPool.SMALL_BYTES;
        this.firstBytes = Math.min(maxBytes, sequential ? SMALL_FILE_BYTES : usualFirst);
        this.grows = !styles.contains(AccessStyle.RANDOM) && !styles.contains(AccessStyle.REVERSE_SEQUENTIAL);
        this.readsAhead = grows && !cheapCalls;
        this.fetchesWhole = !BufferedFile.hasCheapCalls(file) && size <= Math.min(maxBytes, SMALL_FILE_BYTES);
        this.nextBytes = firstBytes;
    }

    /**
     * Whether a positional read should go through the buffers. If not, the caller has jumped, and a buffer would
     * probably be wasted, so it should read unbuffered. This notes where that read ends, to recognise a read that
     * continues it.
     */
    boolean expects(long offset, int length) {
        boolean expected = holds(offset) || wantsWhole(offset) || isSequel(offset);
        if (!expected && ahead == null) {
            sequelAt = offset + length;
            nextBytes = Math.max(1, firstBytes / GROWTH);
        }
        return expected;
    }

    /**
     * Reads at least one byte into the target, which must have room. Returns the count, or 0 at the end of the file.
     */
    int read(long offset, ByteBuffer target) {
        if (!holds(offset) && !takeAhead(offset)) {
            boolean sequel = isSequel(offset);
            boolean pastKnownEnd = offset >= knownSize.get();
            nextBytes = sequel ? grown() : firstBytes;
            int wanted = pastKnownEnd ? Math.min(maxBytes, BufferPool.PAGE_BYTES) : memory.allowed(nextBytes);
            if (wantsWhole(offset)) {
                fetchedWhole = true;
                fill(0, (int) knownSize.get(), false);
            } else if (target.remaining()
                    >= (sequel && readsAhead && !pastKnownEnd ? memory.allowed(maxBytes) : wanted)) {
                int count = readUnbuffered(offset, target);
                sequelAt = offset + count;
                return count;
            } else {
                fill(offset, Math.max(wanted, target.remaining()), sequel);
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

    /** As {@link #read}, but without the buffers. Any thread may call it at any time. */
    int readUnbuffered(long offset, ByteBuffer target) {
        int length = clamp(offset, target.remaining());
        if (length == target.remaining()) {
            return noted(offset, fetch(offset, target));
        }
        int count = fetch(offset, target.slice(target.position(), length));
        target.position(target.position() + count);
        return noted(offset, count);
    }

    /** Fills the target as far as the file reaches, but takes from a pipe only what it has. */
    private int fetch(long offset, ByteBuffer target) {
        return file.isPipe() ? file.calls().readSome(offset, target) : Fetch.now(file, offset, target);
    }

    /** Forgets the bytes and lets go of the memory. A pipe's bytes stay, since they cannot be read again. */
    void drop() {
        if (file.isPipe()) {
            return;
        }
        current = memory.drop(current);
        spare = memory.drop(spare);
        dropAhead();
    }

    private void dropAhead() {
        if (ahead != null) {
            memory.drop(ahead.buffer);
            ahead = null;
        }
    }

    /** Notes the file's present size, and drops the buffers if they hold bytes beyond it. */
    void measured(long size) {
        knownSize.set(size);
        if (current.limit() > 0 && start + current.limit() > size) {
            drop();
        }
    }

    /** Brings the buffers up to date with the caller's write of the bytes between two indices of the source. */
    void wrote(long offset, ByteBuffer source, int from, int to) {
        long end = offset + (to - from);
        noted(offset, to - from);
        long first = Math.max(offset, start);
        long overlap = Math.min(end, start + current.limit()) - first;
        if (overlap > 0 && !file.isPipe()) {
            current.put((int) (first - start), source, from + (int) (first - offset), (int) overlap);
        }
        if (ahead != null && offset < ahead.offset + ahead.length && ahead.offset < end) {
            dropAhead();
        }
    }

    boolean holdsAny() {
        return current.limit() > 0;
    }

    private boolean holds(long offset) {
        return offset >= start && offset - start < current.limit();
    }

    /**
     * Whether a read at this offset continues the previous one. A short step forward counts too, because readers of
     * archives skip over headers.
     */
    private boolean isSequel(long offset) {
        return grows && sequelAt >= 0 && offset >= sequelAt && offset - sequelAt < Math.max(firstBytes, aheadBytes());
    }

    private int aheadBytes() {
        return ahead == null ? 0 : ahead.length;
    }

    /**
     * Whether to read the whole file into the buffer now. That is done only once, since a caller whose buffers are
     * dropped again and again would otherwise fetch the whole file for every read.
     */
    private boolean wantsWhole(long offset) {
        long size = knownSize.get();
        return fetchesWhole
                && !fetchedWhole
                && offset < size
                && size <= SMALL_FILE_BYTES
                && memory.allowed((int) size) == size;
    }

    private boolean takeAhead(long offset) {
        Fetch fetch = ahead;
        if (fetch == null) {
            return false;
        }
        ahead = null;
        // This waits even if the bytes are no longer wanted, so that a caller that jumps about cannot pile up reads.
        int count = fetch.await();
        spare = fetch.buffer;
        if (offset < fetch.offset || offset - fetch.offset >= count) {
            return false;
        }
        install(fetch.offset, noted(fetch.offset, count), true);
        return true;
    }

    private void fill(long offset, int length, boolean thenAhead) {
        if (!readsAhead) {
            // Without read-ahead a second buffer is of no use, so the current one is filled again.
            spare = memory.drop(spare);
            spare = current;
            current = HeapBuffers.NONE;
        }
        install(offset, noted(offset, fetch(offset, spareFor(offset, length))), thenAhead);
    }

    /** Makes the spare buffer, which has been filled, the current one. */
    private void install(long offset, int count, boolean thenAhead) {
        ByteBuffer filled = spare.position(0).limit(count);
        spare = current;
        current = filled;
        start = offset;
        sequelAt = offset + count;
        if (thenAhead && readsAhead && count > 0 && sequelAt < knownSize.get()) {
            long next = sequelAt;
            nextBytes = grown();
            ByteBuffer buffer = spareFor(next, memory.allowed(nextBytes));
            spare = HeapBuffers.NONE;
            ahead = new Fetch(file, next, buffer);
        }
    }

    private ByteBuffer spareFor(long offset, int wanted) {
        int length = clamp(offset, wanted);
        // A buffer that is far too large is let go, so that a stream shrinks when the budget is short.
        if (spare.capacity() < length || spare.capacity() / GROWTH > Math.max(length, firstBytes)) {
            spare = memory.drop(spare);
            spare = memory.take(length);
        }
        return spare.clear().limit(length);
    }

    private int grown() {
        return (int) Math.min(maxBytes, (long) nextBytes * GROWTH);
    }

    private int clamp(long offset, int length) {
        long known = knownSize.get() - offset;
        return (int) Math.min(length, known > 0 ? known : Long.MAX_VALUE - offset);
    }

    private int noted(long offset, int count) {
        if (count > 0 && offset + count > knownSize.get()) {
            knownSize.accumulateAndGet(offset + count, Math::max);
        }
        return count;
    }
}
