package io.hintio.internal.memory;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.netty.util.internal.PlatformDependent;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Stops callers from writing a buffer that a scan lent them and has taken back, since it may hold other bytes by now.
 * Pooled memory is recognised by its address, which catches every slice and duplicate, from any {@code HintIO}.
 *
 * <p>A caller may write pooled memory only through the same {@code ByteBuffer} object that is on loan to the calling
 * thread now. Any other view of that memory may be left over from an earlier loan.
 */
public final class Loans {
    /** The slabs whose addresses are not known yet. Finding them loads Netty, so that waits for the first loan. */
    private static final Queue<WeakReference<ByteBuffer>> NEW_SLABS = new ConcurrentLinkedQueue<>();

    private static volatile boolean everLent;

    private static final ConcurrentSkipListMap<Long, Slab> SLABS = new ConcurrentSkipListMap<>();
    private static final ReferenceQueue<ByteBuffer> COLLECTED = new ReferenceQueue<>();
    private static final ThreadLocal<@Nullable Loan> RUNNING = new ThreadLocal<>();

    private Loans() {}

    /** Whether this JVM reveals the addresses of direct buffers. If it does not, a scan must lend copies. */
    public static boolean areTraceable() {
        return Addresses.REVEALED;
    }

    static void register(ByteBuffer memory) {
        NEW_SLABS.removeIf(slab -> slab.refersTo(null));
        NEW_SLABS.add(new WeakReference<>(memory));
        if (everLent) {
            mapNewSlabs();
        }
    }

    private static synchronized void mapNewSlabs() {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            SLABS.remove(((Slab) gone).start, gone);
        }
        for (WeakReference<ByteBuffer> next = NEW_SLABS.poll(); next != null; next = NEW_SLABS.poll()) {
            ByteBuffer memory = next.get();
            if (memory != null && areTraceable()) {
                Slab slab = new Slab(memory);
                // The map may still list collected slabs whose addresses lie inside the new one. A look-up would find
                // those in its place.
                SLABS.subMap(slab.start, slab.end).clear();
                SLABS.put(slab.start, slab);
            }
        }
    }

    /** Whether the buffer is a view of some pool's memory. */
    private static boolean isPooled(ByteBuffer buffer) {
        return everLent
                && areTraceable()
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

    /**
     * Whether a caller's buffer is on loan from a scan on this thread. Throws {@code ARG} for any other view of pooled
     * memory, whose loan may have ended.
     */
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

    /** The check of {@link #isLent}, for a write that ends before a loan to this thread does. */
    public static void refuseTakenBack(ByteBuffer buffer) {
        isLent(buffer);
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

    private static synchronized void noteFirstLoan() {
        everLent = true;
        mapNewSlabs();
    }

    /** The time in which a scan's function and subscriber may use one buffer, on the thread that made this. */
    public static final class Loan implements AutoCloseable {
        private final @Nullable Loan outer = RUNNING.get();
        private final ByteBuffer lent;

        public Loan(ByteBuffer lent) {
            this(lent, true);
        }

        private Loan(ByteBuffer lent, boolean traced) {
            this.lent = lent;
            RUNNING.set(this);
            if (traced && !everLent) {
                noteFirstLoan();
            }
        }

        /** A loan by a blocking call. It starts no tracing, which would load Netty, but passes one that has started. */
        public static Loan untraced(ByteBuffer lent) {
            return new Loan(lent, false);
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

    private static final class Addresses {
        static final boolean REVEALED = nettyTellsAddresses();

        /** Finds out by trying, because older releases of Netty 4.2 have no method that tells. */
        private static boolean nettyTellsAddresses() {
            try {
                return PlatformDependent.directBufferAddress(ByteBuffer.allocateDirect(1)) != 0;
            } catch (RuntimeException hidden) {
                return false;
            }
        }
    }

    /**
     * The addresses of one slab. Every view keeps the original buffer reachable, so the addresses cannot be reused for
     * other memory until this weak reference is cleared.
     */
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
