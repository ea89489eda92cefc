package io.hintio.internal.reactive;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.core.internal.plan.Sieve;
import io.hintio.internal.file.WriteSieving;

/** Decides from a file's hints and storage how one transfer of many pieces is sieved, and with how much memory. */
final class SieveSizes {
    /**
     * The bytes usually come from the page cache on local storage, and cycling through more buffers would only push
     * them out of the processor's caches.
     */
    private static final int LOCAL_BUFFERS = 2;

    private static final int REMOTE_BUFFERS = 8;

    /** The least that a window of the default size is cut to, in order to have several on their way from a server. */
    private static final long SHORTEST_REMOTE_WINDOW = 1 << 20;

    /** A buffer of this size is still in the processor's own cache when its pieces are picked from it. */
    private static final int LOCAL_READ_BUFFER = 256 << 10;

    final Sieve sieve;

    /** The most that one window's buffer needs. A read can go through its window in several steps. */
    final long bufferBytes;

    /** How many such buffers the transfer may hold. */
    final int buffers;

    private final boolean forced;
    private final long callCostBytes;

    SieveSizes(LoopFile file, boolean write, long spanBytes) {
        MergedHints hints = file.hints();
        Toggle toggle = hints.get(write ? HintTable.ROMIO_DS_WRITE : HintTable.ROMIO_DS_READ);
        boolean local = file.spec().volume().isLocal();
        // The default of ind_rd_buffer_size is only an upper limit.
        boolean free = !write
                && hints.source(HintTable.IND_RD_BUFFER_SIZE) == Hint.Source.DEFAULT
                && !hints.get(HintTable.DIRECT_READ);
        long window = write ? hints.get(HintTable.IND_WR_BUFFER_SIZE) : hints.get(HintTable.IND_RD_BUFFER_SIZE);
        if (free && !local) {
            window = Math.min(window, Math.max(SHORTEST_REMOTE_WINDOW, spanBytes / REMOTE_BUFFERS));
        }
        boolean allowed =
                toggle != Toggle.DISABLE && !file.plain().isPipe() && (!write || WriteSieving.isAllowed(file.plain()));
        forced = toggle == Toggle.ENABLE;
        callCostBytes = Sieving.callCostBytes(file);
        sieve = allowed ? withWindow(window) : Sieve.NONE;
        bufferBytes = free && local ? Math.min(sieve.largestWindow(), LOCAL_READ_BUFFER) : sieve.largestWindow();
        buffers = local ? LOCAL_BUFFERS : REMOTE_BUFFERS;
    }

    /** The same sieve with windows of another size. */
    Sieve withWindow(long windowBytes) {
        return forced ? Sieve.of(Long.MAX_VALUE, windowBytes) : Sieve.automatic(callCostBytes, windowBytes);
    }
}
