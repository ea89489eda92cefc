package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Sieve;
import io.hintio.core.internal.plan.Sieve.Window;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.file.RangeLocks.Scope;
import io.hintio.internal.file.Transfer;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads or writes many pieces. It groups them into windows, makes one transfer for each window, and keeps several
 * windows in flight. A window that needs a thread goes to a {@link Lane}, which then takes further ones by itself.
 */
final class SieveOperation extends Operation {
    /** For so many calls to the page cache, a lane's plain loop repays the two thread switches. */
    private static final int CALLS_WORTH_A_LANE = 64;

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    final boolean write;
    private final List<Access> accesses;
    private final Range span;
    private final boolean requested;

    /** How many threads are copying into the caller's memory. None begins after a cancel. */
    private final AtomicInteger filling = new AtomicInteger();

    @SuppressWarnings("NullAway.Init") // by start, since the hints may change until then
    private SieveSizes sizes;

    private int current;
    private long bufferedBytes;
    private int lanes;
    private boolean lockEachWindow;
    private boolean aloneInSpan;
    private volatile Sieve sieve = Sieve.NONE;

    /** Whether the calls go to the page cache of a local file, and have not been seen to wait for its device. */
    private volatile boolean cached;

    private volatile boolean lanesEnded;

    SieveOperation(LoopFile file, boolean write, List<Access> accesses, boolean requested) {
        this(file, write, accesses, span(accesses), requested);
    }

    private SieveOperation(LoopFile file, boolean write, List<Access> accesses, Range span, boolean requested) {
        super(file, write ? Order.Kind.WRITE : Order.Kind.READ, write ? "write" : "read", span.offset(), span.end());
        this.write = write;
        this.accesses = accesses;
        this.span = span;
        this.requested = requested;
    }

    private static Range span(List<Access> accesses) {
        long start = Long.MAX_VALUE;
        long end = 0;
        for (Access access : accesses) {
            start = Math.min(start, access.layout.start());
            end = Math.max(end, access.layout.end());
        }
        return new Range(start, end - start);
    }

    @Override
    protected void start() {
        if (requested) {
            file.counters().requested(write, existingBytes());
        }
        sizes = new SieveSizes(file, write, span.length());
        sieve = sizes.sieve;
        cached = file.plain().usesLocalCache();
        if (file.plain().isAtomic() && span.length() > 0) {
            RangeWork.locked(file, this, write, span, this::startUnderOneLock, this::finish);
        } else {
            lockEachWindow = file.plain().locks().scopeOfPlainAccess(write) != Scope.NOBODY;
            startWithoutLock();
        }
    }

    private void startWithoutLock() {
        Access last = accesses.isEmpty() ? null : accesses.get(accesses.size() - 1);
        if (write
                && !lockEachWindow
                && sieve == Sieve.NONE
                && last != null
                && last.layout.end() == span.end()
                && !last.layout.isContiguous()
                && writesEndFirst()) {
            Window piece = last.takeLast();
            writeEnd(piece.offset(), last.memory, piece.from(), piece.length(), this::startPump, this::finish);
        } else {
            startPump();
        }
    }

    private void startPump() {
        Pump.run(file, this, this::startNext, this::finish);
    }

    private void startUnderOneLock(boolean alone, Outcome done) {
        aloneInSpan = alone;
        Pump.run(file, this, this::startNext, done);
    }

    private synchronized boolean startNext(Outcome done) {
        while (current < accesses.size() && !accesses.get(current).hasNext()) {
            current++;
        }
        if (current == accesses.size()
                || bufferedBytes > (sizes.buffers - 1) * sizes.bufferBytes
                || (cached && lanes >= cachedLanes())) {
            return false;
        }
        Access access = accesses.get(current);
        Window window = access.peek(sieve);
        Lease lease = null;
        if (window.hasGaps()) {
            lease = borrow((int) Math.min(window.length(), sizes.bufferBytes));
            if (lease == null) {
                return false;
            }
            if (write && lease.buffer().capacity() < window.length()) {
                window = access.peek(sizes.withWindow(lease.buffer().capacity()));
            }
        }
        start(access, window, lease, done);
        return true;
    }

    /** A file takes its writes one at a time, and a second reader gains only if the other ranks leave it a core. */
    private int cachedLanes() {
        int ranks = file.spec().ranks();
        return write || (ranks > 1 && CORES < 2 * ranks) ? 1 : 2;
    }

    /** From a lane's thread: takes the window that the lane should move next, if there is one. */
    synchronized @Nullable Window takeForLane(Access access, int bufferBytes) {
        if (lanesEnded || isCancelled() || !access.hasNext() || !lanesMayGoOn()) {
            return null;
        }
        Window window = access.peek(sieve);
        if (window.hasGaps() ? bufferBytes < Math.min(window.length(), sizes.bufferBytes) : !lanesTakePieces()) {
            return null;
        }
        access.taken(window);
        return window;
    }

    /** A thread must not wait for a lock or for the gate of direct writes, since their holder may need that thread. */
    private boolean lanesMayGoOn() {
        return !lockEachWindow
                && !file.plain().isPipe()
                && (!write || (sieve == Sieve.NONE && file.plain().directIo() == null));
    }

    /** The loop keeps the calls that may wait if its driver can have them in flight without threads. */
    private boolean lanesTakePieces() {
        return cached || file.driverOnLoop() == null;
    }

    /** When memory is short the loop keeps the calls too, since it makes them take turns with a staging buffer. */
    private boolean isWorthALane(Access access, Window piece) {
        int stagedBytes = (int) Math.min(piece.length(), Transfer.MAX_STAGED_BYTES);
        return (access.layout.size() - piece.from()) / piece.length() >= CALLS_WORTH_A_LANE
                && lanesMayGoOn()
                && lanesTakePieces()
                && file.resources().buffers().affordable(stagedBytes) >= stagedBytes;
    }

    void foundUncached() {
        cached = false;
    }

    void endLanes() {
        lanesEnded = true;
    }

    @Override
    public boolean beginFilling() {
        filling.incrementAndGet();
        boolean wanted = !isCancelled();
        if (!wanted) {
            endFilling();
        }
        return wanted;
    }

    @Override
    public void endFilling() {
        filling.decrementAndGet();
    }

    private void start(Access access, Window window, @Nullable Lease lease, Outcome done) {
        access.taken(window);
        Outcome after = lease == null ? done : returning(lease, done);
        if (lockEachWindow) {
            Range range = new Range(window.offset(), window.length());
            RangeWork.locked(
                    file, this, write, range, (alone, next) -> move(access, window, lease, alone, next), after);
        } else {
            move(access, window, lease, aloneInSpan, after);
        }
    }

    /**
     * Borrows a sieve buffer, which may be smaller than asked for. An operation that holds none always gets one, so
     * that it can make progress. It gets further ones only if the pool can spare them, and otherwise null.
     */
    private @Nullable Lease borrow(int bytes) {
        BufferPool pool = file.resources().buffers();
        Lease lease = bufferedBytes == 0 ? pool.takeUpTo(bytes) : pool.tryTakeUpTo(bytes);
        bufferedBytes += lease == null ? 0 : lease.buffer().capacity();
        return lease;
    }

    private Outcome returning(Lease lease, Outcome done) {
        return (count, failure) -> {
            bufferedBytes -= lease.buffer().capacity();
            lease.release();
            done.ended(count, failure);
        };
    }

    private void move(Access access, Window window, @Nullable Lease lease, boolean alone, Outcome done) {
        if (lease == null || !window.hasGaps()) {
            if (isWorthALane(access, window)) {
                startLane(access, window, null, done);
            } else {
                moveDirectly(access, window, done);
            }
        } else if (!write) {
            startLane(access, window, lease.buffer(), done);
        } else if (alone) {
            Layout pieces = access.layout.slice(window.from(), window.wanted());
            RangeWork.readPatchWrite(
                    this,
                    new Range(window.offset(), window.length()),
                    lease.buffer(),
                    buffer -> PieceCopier.scatter(access.memory, window.from(), pieces, buffer, window.offset()),
                    done);
        } else {
            // The lock did not exclude other writers, so writing the gaps back could undo their writes. Stop sieving.
            sieve = Sieve.NONE;
            writeEachPiece(access, window, done);
        }
    }

    private void moveDirectly(Access access, Window piece, Outcome done) {
        Outcome moved = (count, failure) -> {
            if (count < piece.length()) {
                access.endsAt(piece.offset() + count);
            }
            done.ended(count, failure);
        };
        if (write) {
            LoopTransfer.start(this, true, piece.offset(), access.memory, piece.from(), piece.length(), moved);
        } else {
            LongRead.start(this, piece.offset(), access.memory, piece.from(), piece.length(), moved);
        }
    }

    private void startLane(Access access, Window first, @Nullable ByteBuffer buffer, Outcome done) {
        lanes++;
        file.calls.submit(new Lane(this, access, first, buffer, (count, failure) -> {
            lanes--;
            done.ended(count, failure);
        }));
    }

    private void writeEachPiece(Access access, Window window, Outcome done) {
        Layout upToItsEnd = access.layout.slice(0, window.from() + window.wanted());
        long[] next = {window.from()};
        Pump.Source pieces = pieceDone -> {
            if (next[0] == upToItsEnd.size()) {
                return false;
            }
            Window piece = Sieve.NONE.window(upToItsEnd, next[0]);
            next[0] += piece.wanted();
            moveDirectly(access, piece, pieceDone);
            return true;
        };
        Pump.run(file, this, pieces, done);
    }

    private void finish(long ignored, @Nullable HintIOException failure) {
        if (failure != null || isCancelled()) {
            end(0, failure);
            return;
        }
        HintIOException problem = null;
        try {
            if (requested) {
                accesses.forEach(access -> access.memory.advance(access.existing()));
            }
        } catch (Throwable changed) {
            problem = new HintIOException(ErrorClass.ARG, "a buffer was changed while it was lent", null, changed);
        }
        end(existingBytes(), problem);
    }

    private long existingBytes() {
        long bytes = 0;
        for (Access access : accesses) {
            bytes += access.existing();
        }
        return bytes;
    }

    @Override
    protected List<Layout> pieces() {
        return accesses.stream().map(access -> access.layout).toList();
    }

    @Override
    boolean fillsCallersMemoryOffLoop() {
        return !write && (filling.get() > 0 || accesses.stream().anyMatch(access -> access.memory.isDirect()));
    }

    @Override
    protected void release() {
        if (requested) {
            accesses.forEach(access -> access.memory.release());
        }
    }
}
