package io.hintio.internal.memory;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.threads.BlockingPool;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory budget of one {@code HintIO}: it lends page-aligned direct buffers, and counts the heap memory that is
 * held for callers. Any thread may use it.
 *
 * <p>Nobody waits for memory, since a stalled file would then hold up the others. The pool grants smaller buffers
 * instead. It keeps the last quarter of the budget for small ones, and work that has no buffer at all gets one page
 * even past the budget. The memory belongs to the garbage collector, so a buffer that a user keeps by mistake cannot
 * crash the JVM.
 *
 * <p>The pool has no timer. Those who ask it for memory make it look, now and then, for {@linkplain Shares idle streams}
 * and for the end of a {@link Shortage}.
 */
public final class BufferPool {
    /** The alignment of every buffer, and the smallest one. */
    public static final int PAGE_BYTES = 4096;

    /** The size from which a larger call is hardly cheaper per byte on a local disk. */
    public static final int SMALL_BYTES = 64 << 10;

    /** The largest buffer that the pool can lend. */
    static final int LARGEST_BYTES = 1 << 30;

    private static final int MIN_SLAB_BYTES = 256 << 10;
    private static final long UNFITTED_BYTES = 1L << 20;
    private static final long MAX_OVERDRAFT_BYTES = 16L << 20;
    private static final long MAX_RELIEF_BYTES = 32L << 20;
    private static final long REVIEW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final DirectMemory direct;
    private final LongSupplier clock;
    private final Slabs slabs = new Slabs();
    private final Shares shares = new Shares();
    private final long overdraftBytes =
            Math.min(MAX_OVERDRAFT_BYTES, Runtime.getRuntime().maxMemory() / 16);

    // Guarded by this.
    private long fullBudgetBytes;
    private long budgetBytes;
    private long lentBytes;
    private long stalledQueueBytes;
    private long reviewedAt;
    private @Nullable Shortage shortage;

    /** Written under the lock. It spares all others the look at the clock. */
    private volatile boolean needsReviews;

    private volatile boolean fitted = true;

    public BufferPool(long budgetBytes) {
        this(budgetBytes, new DirectMemory(), System::nanoTime);
    }

    BufferPool(long budgetBytes, DirectMemory direct, LongSupplier clock) {
        this.fullBudgetBytes = budgetBytes;
        this.budgetBytes = budgetBytes;
        this.direct = direct;
        this.clock = clock;
        this.reviewedAt = clock.getAsLong();
    }

    /** A pool of the wanted size, or of a quarter of the JVM's limit on the heap or on direct memory if that is less. */
    public static BufferPool fittingTheJvm(long wantedBytes) {
        BufferPool pool =
                new BufferPool(Math.min(wantedBytes, Runtime.getRuntime().maxMemory() / 4));
        pool.fitted = false;
        return pool;
    }

    /** Learns the JVM's limit on direct memory. That takes milliseconds, so it waits until much memory is wanted. */
    public void fitToDirectMemory() {
        if (!fitted) {
            long limit = direct.limitBytes();
            synchronized (this) {
                fullBudgetBytes = Math.min(fullBudgetBytes, limit / 4);
                setShortage(shortage);
                fitted = true;
            }
        }
    }

    private void prepareToLend(int size) {
        if (!fitted && lentBytes() + size > UNFITTED_BYTES) {
            fitToDirectMemory();
        }
        review();
    }

    /** How much of this size the budget can spare now: all of it, a smaller power of two, or 0. */
    public int affordable(int size) {
        prepareToLend(size);
        return spare(size);
    }

    private synchronized int spare(int size) {
        long left = budgetBytes - lentBytes;
        long room = Math.max(left - budgetBytes / 4, Math.min(left, SMALL_BYTES));
        if (capacityFor(size) <= room) {
            return size;
        }
        return room < PAGE_BYTES ? 0 : (int) Long.highestOneBit(room);
    }

    /** A buffer of the size or a smaller one, or null if the budget is spent. Its content is arbitrary. */
    public @Nullable Lease tryTakeUpTo(int size) {
        return lend(size, 0, null);
    }

    /** A buffer of the size or a smaller one, down to a page. */
    public Lease takeUpTo(int size) {
        return takeBetween(PAGE_BYTES, size);
    }

    /** A buffer of the size, for a caller that has chosen it by {@link #affordable}. */
    public Lease take(int size) {
        return takeBetween(size, size);
    }

    /**
     * A buffer of the size or a smaller one, but of {@code least} bytes even past the budget.
     *
     * @throws HintIOException {@code OVERLOADED} if others have left the JVM no direct memory for that
     */
    public Lease takeBetween(int least, int size) {
        return lendOrFail(size, least, null);
    }

    Lease lendOrFail(int size, int least, @Nullable Allowance owner) {
        Lease lease = lend(size, Math.max(1, Math.min(size, least)), owner);
        if (lease == null) {
            throw new HintIOException(
                    ErrorClass.OVERLOADED,
                    "no direct memory for " + least + " more bytes; raise -XX:MaxDirectMemorySize");
        }
        return lease;
    }

    @Nullable
    Lease lend(int size, int least, @Nullable Allowance owner) {
        prepareToLend(size);
        int granted;
        synchronized (this) {
            granted = Math.max(least, spare(size));
            if (granted == 0) {
                return null;
            }
            if (capacityFor(granted) > slabs.largestFreeBytes()) {
                granted = afterMakingRoom(granted, least);
            }
            count(capacityFor(granted), owner);
            Slabs.Block block = slabs.take(capacityFor(granted));
            if (block != null) {
                return new Lease(block, Math.min(size, granted), owner);
            }
        }
        return lendFromNewSlab(Math.min(size, granted), least, owner);
    }

    /**
     * Frees unused slabs so that a new slab for this size fits in the budget, and returns the size to lend. If a new
     * slab still does not fit, the caller gets the largest free block of the existing slabs, provided that it has
     * {@code least} bytes.
     */
    private int afterMakingRoom(int size, int least) {
        long limit = budgetBytes - capacityFor(size);
        slabs.shrinkTo(limit);
        int largest = slabs.largestFreeBytes();
        return slabs.totalBytes() > limit && largest > 0 && largest >= least ? largest : size;
    }

    /** Allocates a slab and lends from it. This runs outside the lock, since the JVM takes time to zero the memory. */
    private @Nullable Lease lendFromNewSlab(int size, int least, @Nullable Allowance owner) {
        int capacity = capacityFor(size);
        int slabBytes = Math.max(capacity, MIN_SLAB_BYTES);
        ByteBuffer memory;
        try {
            memory = direct.allocate(slabBytes + PAGE_BYTES);
        } catch (OutOfMemoryError full) {
            boolean smallerMayDo = outOfDirectMemory(capacity, owner) && least < size;
            return smallerMayDo ? lend(Math.max(least, Math.min(size, MIN_SLAB_BYTES)), least, owner) : null;
        }
        Loans.register(memory);
        ByteBuffer slab = memory.alignedSlice(PAGE_BYTES).slice(0, slabBytes);
        synchronized (this) {
            return new Lease(slabs.addAndTake(slab, capacity), size, owner);
        }
    }

    /**
     * Handles a failed allocation: the rest of the program has used up the direct memory, so the budget shrinks to what
     * the pool already has, for as long as that lasts. Returns whether a smaller slab is worth trying.
     */
    private boolean outOfDirectMemory(int capacity, @Nullable Allowance owner) {
        long usedBytes = direct.usedBytes();
        synchronized (this) {
            count(-capacity, owner);
            Shortage present = shortage != null ? shortage : new Shortage(clock.getAsLong());
            // More than a slab must come free, or a program that hovers near its limit would cause failure after
            // failure.
            present.deepen(
                    Math.max(slabs.totalBytes(), MIN_SLAB_BYTES),
                    Math.max(Math.max(capacity, MIN_SLAB_BYTES), Math.min(fullBudgetBytes / 8, MAX_RELIEF_BYTES)),
                    usedBytes - slabs.totalBytes());
            setShortage(present);
        }
        return capacity > MIN_SLAB_BYTES;
    }

    private synchronized void setShortage(@Nullable Shortage present) {
        shortage = present;
        budgetBytes = present == null ? fullBudgetBytes : Math.min(fullBudgetBytes, present.ceilingBytes());
        needsReviews |= present != null;
    }

    /**
     * Ends a shortage that is over, and has idle streams give their memory back while more than half the budget is in
     * use. The caller must not hold the lock, since those streams take their own locks first.
     */
    private void review() {
        if (!needsReviews) {
            return;
        }
        List<Allowance.Idler> idle;
        Runnable trial = null;
        synchronized (this) {
            long now = clock.getAsLong();
            if (now - reviewedAt < REVIEW_NANOS) {
                return;
            }
            reviewedAt = now;
            if (shortage != null && shortage.isOver(direct.usedBytes() - slabs.totalBytes())) {
                setShortage(null);
            } else if (shortage != null && shortage.claimTrial(now)) {
                int bytes = shortage.trialBytes(slabs.totalBytes());
                trial = () -> endShortageIfFree(bytes);
            }
            idle = shares.findIdle(now, lentBytes - budgetBytes / 2);
            needsReviews = shortage != null || shares.watchesAny();
        }
        if (trial != null) {
            BlockingPool.tryStart(trial);
        }
        idle.forEach(Allowance.Idler::giveBack);
    }

    private void endShortageIfFree(int bytes) {
        try {
            direct.allocate(bytes);
        } catch (OutOfMemoryError stillFull) {
            return;
        }
        setShortage(null);
    }

    /**
     * Notes the bytes that stalled connections have taken and still queue. A negative amount takes them off. They are
     * the connections' own, so they cost only {@linkplain #affordableForQueues other connections' queues} any memory.
     */
    public synchronized void countStalledQueue(long bytes) {
        stalledQueueBytes += bytes;
    }

    /** What the budget could spare if the queues of stalled connections were part of it. */
    public synchronized long affordableForQueues() {
        return Math.max(0, budgetBytes - budgetBytes / 4 - lentBytes - stalledQueueBytes);
    }

    /** Charges the budget for a caller's own memory, if that leaves half of it free. */
    public synchronized boolean tryReserve(long bytes) {
        boolean granted = lentBytes + bytes <= budgetBytes / 2;
        if (granted) {
            count(bytes, null);
        }
        return granted;
    }

    /** Charges the budget for memory that is shared, or that a caller has reserved. A negative amount refunds it. */
    public void countForeign(long bytes) {
        count(bytes, null);
    }

    /** Charges the budget for memory that the pool did not lend, such as heap buffers. A negative amount refunds it. */
    synchronized void count(long bytes, @Nullable Allowance owner) {
        lentBytes += bytes;
        if (owner != null) {
            shares.count(owner, bytes);
            if (!needsReviews && shares.watchesAny()) {
                needsReviews = true;
            }
        }
    }

    /**
     * Charges the budget for a heap copy of a caller's bytes, and returns whether the copy may be made. The caller
     * would otherwise get an error, so a small copy is always allowed, and a large one may exceed the budget by the
     * overdraft.
     */
    boolean tryCountCopy(long bytes, Allowance owner) {
        review();
        synchronized (this) {
            boolean allowed = bytes <= SMALL_BYTES || lentBytes + bytes <= budgetBytes + overdraftBytes;
            if (allowed) {
                count(bytes, owner);
            }
            return allowed;
        }
    }

    /**
     * A stream's share of the budget. Each stream at work gets an equal share, and three more shares are kept
     * free for new streams and other work.
     */
    long shareOf(Allowance stream) {
        review();
        synchronized (this) {
            return budgetBytes / (shares.workingWith(stream) + 3);
        }
    }

    synchronized void standAside(Allowance stream) {
        shares.setWorking(stream, false);
    }

    /** Leaves most of the unused memory to the garbage collector, since the streams that needed it have stalled. */
    public synchronized void trim() {
        slabs.shrinkTo(slabs.usedBytes() + budgetBytes / 16);
    }

    public synchronized long lentBytes() {
        return lentBytes;
    }

    /** Leaves the idle buffers to the garbage collector, once every file is closed. */
    public synchronized void clear() {
        assert lentBytes == 0 : lentBytes + " bytes of pooled memory were never given back";
        slabs.shrinkTo(0);
    }

    private synchronized void giveBack(Slabs.Block block, @Nullable Allowance owner) {
        count(-block.bytes, owner);
        slabs.giveBack(block);
        if (lentBytes == 0) {
            slabs.shrinkTo(budgetBytes + MIN_SLAB_BYTES);
        }
    }

    /** The memory that a buffer of this size really takes. */
    public static int capacityFor(int size) {
        return size <= PAGE_BYTES ? PAGE_BYTES : Integer.highestOneBit(size - 1) << 1;
    }

    /** One loan of a buffer, with one owner at a time. */
    public final class Lease {
        private final Slabs.Block block;
        private final ByteBuffer buffer;
        private final @Nullable Allowance owner;
        private boolean released;

        private Lease(Slabs.Block block, int size, @Nullable Allowance owner) {
            this.block = block;
            this.buffer = block.firstBytes(size);
            this.owner = owner;
        }

        /** The buffer, whose capacity is the size that was granted. */
        public ByteBuffer buffer() {
            return buffer;
        }

        /** Gives it back. A second call does nothing, so it cannot free a buffer that was lent again. */
        public void release() {
            if (!released) {
                released = true;
                giveBack(block, owner);
            }
        }
    }
}
