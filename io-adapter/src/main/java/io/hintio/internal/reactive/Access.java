package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.View;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Sieve;
import io.hintio.core.internal.plan.Sieve.Window;
import io.hintio.internal.memory.Memory;
import java.nio.ByteBuffer;

/**
 * The state of a transfer of many pieces: where they lie in the file, the memory that holds them back to back, and how
 * far the transfer has got.
 */
public final class Access {
    private static final int MAX_LOOKAHEAD_BYTES = 1 << 30;

    final Layout layout;
    final Memory memory;
    private Layout pending;
    private long next;
    private volatile long existing;

    Access(Layout layout, Memory memory) {
        this.layout = layout;
        this.memory = memory;
        this.pending = layout;
        this.existing = layout.size();
    }

    /**
     * The pieces of the file that the memory maps to, counted from the start of the view. If the view is shorter than
     * the memory, this releases the memory and throws.
     */
    public static Layout piecesFor(View view, Memory memory) {
        Layout whole = Layout.of(view);
        if (memory.length() > whole.size()) {
            memory.release();
            throw new HintIOException(
                    ErrorClass.ARG,
                    "the buffer has " + memory.length() + " bytes, but the view has only " + whole.size());
        }
        return whole.slice(0, memory.length());
    }

    boolean hasNext() {
        return next < existing && next < pending.size();
    }

    /** The next window to transfer. The transfer moves past it only when {@link #taken} is called. */
    Window peek(Sieve sieve) {
        Window window = sieve.window(pending, next);
        if (window.hasGaps() || !(memory instanceof SegmentMemory)) {
            return window;
        }
        // End the window with the caller's buffer if that is large. Buffers that are adjacent in the file then get a
        // call each, and those calls run in parallel.
        ByteBuffer own = memory.window(next, (int) Math.min(window.length(), MAX_LOOKAHEAD_BYTES));
        return own == null ? window : new Window(window.offset(), own.capacity(), next, own.capacity());
    }

    /** Takes the last piece out of the order, for the caller to transfer. There must be one. */
    Window takeLast() {
        long length = 1;
        long from = layout.size() - 1;
        // The piece is found by halving, since a layout can be walked only forwards.
        for (long step = Long.highestOneBit(layout.size()); step > 0; step /= 2) {
            if (step <= from && layout.fileOffset(from - step) == layout.end() - length - step) {
                from -= step;
                length += step;
            }
        }
        pending = layout.slice(0, from);
        return new Window(layout.end() - length, length, from, length);
    }

    void taken(Window window) {
        next += window.wanted();
    }

    /** Notes that the file has no byte at this offset. */
    synchronized void endsAt(long fileOffset) {
        existing = Math.min(existing, layout.bytesBefore(fileOffset));
    }

    /** The bytes that lie before the end of the file, as far as is known. */
    long existing() {
        return existing;
    }
}
