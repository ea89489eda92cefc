package io.hintio.internal.runtime;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.netty.util.internal.PlatformDependent;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a buffer that a scan has taken back from being written. Pooled memory is known by its address, which finds
 * every view of it, from any {@code HintIO}. A caller may write it only as the very buffer of the loan that is running
 * on the calling thread: any other view may be left over from an earlier loan of the same memory.
 */
public final class Loans {
    /** Without addresses, a scan must lend copies. */
    public static final boolean TRACEABLE = nettyTellsAddresses();

    private static final ConcurrentSkipListMap<Long, Slab> SLABS = new ConcurrentSkipListMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();
    private static final ThreadLocal<@Nullable Loan> RUNNING = new ThreadLocal<>();

    private Loans() {}

    /** Older releases of Netty 4.2 have no method that says so. */
    private static boolean nettyTellsAddresses() {
        try {
            return PlatformDependent.directBufferAddress(ByteBuffer.allocateDirect(1)) != 0;
        } catch (RuntimeException hidden) {
            return false;
        }
    }

    static void register(ByteBuffer memory) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            SLABS.remove(((Slab) gone).start, gone);
        }
        if (TRACEABLE) {
            Slab slab = new Slab(memory);
            // Slabs that were collected may still be listed inside the new one, and would hide it.
            SLABS.subMap(slab.start, slab.end).clear();
            SLABS.put(slab.start, slab);
        }
    }

    /** Whether the buffer is a view of some pool's memory. */
    private static boolean isPooled(ByteBuffer buffer) {
        return TRACEABLE
                && buffer.isDirect()
                && buffer.capacity() > 0
                && isPooled(PlatformDependent.directBufferAddress(buffer));
    }

    static boolean isPooled(long address) {
        Map.Entry<Long, Slab> below = SLABS.floorEntry(address);
        return below != null
                && address < below.getValue().end
                && !below.getValue().refersTo(null);
    }

    /** Whether a caller's buffer is on loan from a scan. Throws if it is pooled memory that is not known to be. */
    @SuppressWarnings("ReferenceEquality") // the very object that was lent
    public static boolean isLent(ByteBuffer buffer) {
        if (!isPooled(buffer)) {
            return false;
        }
        for (Loan loan = RUNNING.get(); loan != null; loan = loan.outer) {
            if (loan.lent == buffer) {
                return true;
            }
        }
        throw takenBack();
    }

    static HintIOException takenBack() {
        return new HintIOException(
                ErrorClass.ARG,
                "the buffer is memory that scan has lent and may have reused;"
                        + " return it from the scan function itself, copy it there, or use stream");
    }

    /** A heap copy of the remaining bytes. */
    public static ByteBuffer copyOf(ByteBuffer buffer) {
        return ByteBuffer.allocate(buffer.remaining())
                .put(0, buffer, buffer.position(), buffer.remaining())
                .order(buffer.order());
    }

    /** A heap copy that stands in for the view, with its position, limit and byte order. */
    public static ByteBuffer detach(ByteBuffer view) {
        return ByteBuffer.allocate(view.limit())
                .put(0, view, 0, view.limit())
                .position(view.position())
                .order(view.order());
    }

    /** The time in which a scan's function and subscriber may use one buffer, on the thread that made this. */
    public static final class Loan implements AutoCloseable {
        private final @Nullable Loan outer = RUNNING.get();
        private final ByteBuffer lent;

        public Loan(ByteBuffer lent) {
            this.lent = lent;
            RUNNING.set(this);
        }

        /** Whether the buffer is a view of the lent memory. */
        public boolean covers(ByteBuffer view) {
            if (!lent.isDirect() || !isPooled(view)) {
                return false;
            }
            long distance = PlatformDependent.directBufferAddress(view) - PlatformDependent.directBufferAddress(lent);
            return distance >= 0 && distance < lent.capacity();
        }

        @Override
        public void close() {
            RUNNING.set(outer);
        }
    }

    /** Every view keeps the original buffer reachable, so the addresses are the pool's for as long as that lives. */
    private static final class Slab extends WeakReference<ByteBuffer> {
        final long start;
        final long end;

        Slab(ByteBuffer memory) {
            super(memory, COLLECTED);
            start = PlatformDependent.directBufferAddress(memory);
            end = start + memory.capacity();
        }
    }
}
