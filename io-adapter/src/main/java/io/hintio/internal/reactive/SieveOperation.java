package io.hintio.internal.reactive;

import io.hintio.core.ErrorClass;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.Toggle;
import io.hintio.core.internal.layout.Layout;
import io.hintio.core.internal.plan.Sieve;
import io.hintio.core.internal.plan.Sieve.Window;
import io.hintio.internal.file.Order;
import io.hintio.internal.file.PieceCopier;
import io.hintio.internal.file.RangeLocks.Scope;
import io.hintio.internal.file.WriteSieving;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.BufferPool.Lease;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reads or writes many pieces. It groups them into windows, makes one transfer for each window, and keeps several
 * windows in flight.
 */
final class SieveOperation extends Operation {
    /**
     * How many sieve buffers to use on local storage. The bytes usually come from the page cache there, and cycling
     * through more buffers would only push them out of the processor's caches.
     */
    private static final int LOCAL_BUFFERS = 2;

    private static final int REMOTE_BUFFERS = 8;

    /** The least that a window of the default size is cut to, in order to have several on their way from a server. */
    private static final long SHORTEST_REMOTE_WINDOW = 1 << 20;

    /** A buffer of this size is still in the processor's own cache when its pieces are picked from it. */
    private static final int LOCAL_READ_BUFFER = 256 << 10;

    /** How many threads are copying into the caller's memory. None begins after a cancel. */
    final AtomicInteger picking = new AtomicInteger();

    private final boolean write;
    private final List<Access> accesses;
    private final Range span;
    private final boolean requested;
    private int current;
    private long bufferedBytes;
    private Sieve sieve = Sieve.NONE;
    private boolean lockEachWindow;
    private boolean aloneInSpan;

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
        sieve = chooseSieve();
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

    private Sieve chooseSieve() {
        MergedHints hints = file.hints();
        Toggle toggle = hints.get(write ? HintTable.ROMIO_DS_WRITE : HintTable.ROMIO_DS_READ);
        if (toggle == Toggle.DISABLE || file.plain().isPipe() || (write && !WriteSieving.isAllowed(file.plain()))) {
            return Sieve.NONE;
        }
        return sieveFor(write ? hints.get(HintTable.IND_WR_BUFFER_SIZE) : readWindowBytes());
    }

    private long readWindowBytes() {
        long most = file.hints().get(HintTable.IND_RD_BUFFER_SIZE);
        return choosesReadSizes() && !file.spec().volume().isLocal()
                ? Math.min(most, Math.max(SHORTEST_REMOTE_WINDOW, span.length() / REMOTE_BUFFERS))
                : most;
    }

    /** The most that one window's buffer needs. A read can go through its window in several steps. */
    private long bufferBytes() {
        return !write && choosesReadSizes() && file.spec().volume().isLocal()
                ? Math.min(sieve.largestWindow(), LOCAL_READ_BUFFER)
                : sieve.largestWindow();
    }

    /** Whether {@code ind_rd_buffer_size} has its default, which is only an upper limit. */
    private boolean choosesReadSizes() {
        MergedHints hints = file.hints();
        return hints.source(HintTable.IND_RD_BUFFER_SIZE) == Hint.Source.DEFAULT && !hints.get(HintTable.DIRECT_READ);
    }

    private Sieve sieveFor(long windowBytes) {
        return file.hints().get(write ? HintTable.ROMIO_DS_WRITE : HintTable.ROMIO_DS_READ) == Toggle.ENABLE
                ? Sieve.of(Long.MAX_VALUE, windowBytes)
                : Sieve.automatic(Sieving.callCostBytes(file), windowBytes);
    }

    private boolean startNext(Outcome done) {
        while (current < accesses.size() && !accesses.get(current).hasNext()) {
            current++;
        }
        int buffers = file.spec().volume().isLocal() ? LOCAL_BUFFERS : REMOTE_BUFFERS;
        if (current == accesses.size() || bufferedBytes > (buffers - 1) * bufferBytes()) {
            return false;
        }
        Access access = accesses.get(current);
        Window window = access.peek(sieve);
        Lease lease = null;
        if (window.hasGaps()) {
            lease = borrow((int) Math.min(window.length(), bufferBytes()));
            if (lease == null) {
                return false;
            }
            if (write && lease.buffer().capacity() < window.length()) {
                window = access.peek(sieveFor(lease.buffer().capacity()));
            }
        }
        start(access, window, lease, done);
        return true;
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
            moveDirectly(access, window, done);
        } else if (!write) {
            readAndPick(access, window, lease.buffer(), done);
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
        LoopTransfer.start(
                this, write, piece.offset(), access.memory, piece.from(), piece.length(), (count, failure) -> {
                    if (count < piece.length()) {
                        access.endsAt(piece.offset() + count);
                    }
                    done.ended(count, failure);
                });
    }

    private void readAndPick(Access access, Window window, ByteBuffer buffer, Outcome done) {
        Layout pieces = access.layout.slice(window.from(), window.wanted());
        Outcome picked = (count, failure) -> {
            if (count < pieces.size()) {
                access.endsAt(pieces.fileOffset(count));
            }
            done.ended(count, failure);
        };
        file.calls.submit(new SievedRead(this, pieces, access.memory, window.from(), buffer, picked));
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
        return !write && (picking.get() > 0 || accesses.stream().anyMatch(access -> access.memory.isDirect()));
    }

    @Override
    protected void release() {
        if (requested) {
            accesses.forEach(access -> access.memory.release());
        }
    }
}
