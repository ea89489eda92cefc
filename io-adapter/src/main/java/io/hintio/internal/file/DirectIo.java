package io.hintio.internal.file;

import io.hintio.core.internal.hints.HintKey;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.spi.DriverFile;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A file's state for transfers that bypass the page cache. Any thread may use it. */
public final class DirectIo {
    final DriverFile descriptor;
    final int alignment;

    private final OpenFile file;
    private final boolean reads;
    private final boolean writes;
    private volatile boolean abandoned;

    // Guarded by this.
    private final Queue<Waiter> waiting = new ArrayDeque<>();
    private int writesInFlight;
    private boolean directInFlight;

    DirectIo(OpenFile file, DriverFile descriptor, Set<String> refusedHints) {
        this.file = file;
        this.descriptor = descriptor;
        this.alignment = file.spec().fileSystem().alignmentBytes(file.spec().volume());
        this.reads = file.hints().get(HintTable.DIRECT_READ);
        this.writes = file.hints().get(HintTable.DIRECT_WRITE) && !refusedHints.contains(HintTable.DIRECT_WRITE.name());
    }

    boolean serves(boolean write) {
        return !abandoned && (write ? writes : reads);
    }

    /** Sends all later transfers through the page cache, and reports why. */
    void abandon(String reason) {
        abandoned = true;
        for (HintKey<Boolean> hint : List.of(HintTable.DIRECT_READ, HintTable.DIRECT_WRITE)) {
            if (file.hints().get(hint)) {
                file.refuse(hint.name(), reason);
            }
        }
    }

    boolean gatesWrites() {
        return writes;
    }

    /**
     * Lets a write begin, now or on the thread that ends another. It keeps direct and buffered writes from being in flight together. One folio of the page cache
     * can span several blocks. If a buffered write dirties it during a direct write to a neighbouring block, the kernel
     * cannot keep the folio consistent with the disk.
     */
    public void enter(boolean direct, Runnable admitted) {
        synchronized (this) {
            waiting.add(new Waiter(direct, admitted));
        }
        admit();
    }

    /** As {@link #enter}, for a thread that may block. */
    void await(boolean direct) {
        CompletableFuture<@Nullable Void> admitted = new CompletableFuture<>();
        enter(direct, () -> admitted.complete(null));
        admitted.join();
    }

    public void leave() {
        synchronized (this) {
            writesInFlight--;
        }
        admit();
    }

    private void admit() {
        for (Waiter next = nextToAdmit(); next != null; next = nextToAdmit()) {
            next.admitted.run();
        }
    }

    private synchronized @Nullable Waiter nextToAdmit() {
        Waiter next = waiting.peek();
        if (next == null || (writesInFlight > 0 && next.direct != directInFlight)) {
            return null;
        }
        writesInFlight++;
        directInFlight = next.direct;
        return waiting.remove();
    }

    private record Waiter(boolean direct, Runnable admitted) {}
}
