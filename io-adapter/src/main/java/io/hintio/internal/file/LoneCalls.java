package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.file.RangeOperation.Use;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.runtime.BufferMemory;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loans;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.internal.runtime.WholeCopy;
import io.hintio.spi.BlockingCalls;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the reads and writes of a caller that blocks. A call runs on the caller's own thread if the file has no other
 * operation pending, and the call needs neither a lock nor alignment. Otherwise it goes through the file's loop like
 * any other operation. Any thread but an event loop may use this class.
 */
public final class LoneCalls {
    /**
     * The most that one call reads from local storage for a heap buffer. The bytes pass through a direct buffer, and
     * the second copy is fastest while they still fit in the processor's cache.
     */
    private static final int LOCAL_READ_BYTES = 256 << 10;

    private static final int STAGED_BYTES = 4 << 20;

    private final OpenFile file;
    private final @Nullable BlockingCalls calls;
    private final AtomicInteger inFlight = new AtomicInteger();
    private final CompletableFuture<Void> idleAndClosing = new CompletableFuture<>();

    LoneCalls(OpenFile file) {
        Descriptors descriptors = file.descriptors();
        this.file = file;
        this.calls = descriptors.buffered().kind() == DriverFile.Kind.REGULAR
                        && descriptors.direct() == null
                        && descriptors.borrowedLocks() == null
                ? descriptors.buffered().blockingCalls().orElse(null)
                : null;
    }

    /** Fills the target. The count is short only at the end of the file. */
    public int read(long offset, ByteBuffer target) {
        return transfer(Use.READ, offset, target);
    }

    /**
     * Reads as one system call would: it stops when the storage gives less than was asked for, and fails only if it has
     * read nothing. The count is 0 only at the end of the file.
     */
    public int readSome(long offset, ByteBuffer target) {
        return transfer(Use.READ_SOME, offset, target);
    }

    /** Writes all of the source. */
    public int write(long offset, ByteBuffer source) {
        Loans.refuseTakenBack(source);
        return transfer(Use.WRITE, offset, source);
    }

    /**
     * Writes with one system call, whatever the size and the memory budget, and returns the count that it gave. So an
     * append stays in one piece, and a failure means that nothing was written.
     */
    public int writeSome(long offset, ByteBuffer source) {
        Loans.refuseTakenBack(source);
        // The close waits for this call, and so for its staging buffer.
        inFlight.incrementAndGet();
        try {
            return source.isDirect() || !source.hasRemaining() || file.isClosing()
                    ? transfer(Use.WRITE_SOME, offset, source)
                    : writeStaged(offset, source);
        } finally {
            leave();
        }
    }

    private int writeStaged(long offset, ByteBuffer source) {
        try (WholeCopy copy = new WholeCopy(file.resources().buffers(), source)) {
            int count = transfer(Use.WRITE_SOME, offset, copy.bytes());
            source.position(source.position() + count);
            return count;
        }
    }

    public long size() {
        if (TrueSize.needsCheck(file) || !enter()) {
            return requireNonNull(WaitingCaller.await(Controls.size(file)));
        }
        try {
            return watched("size", requireNonNull(calls)::size);
        } catch (HintIOException failure) {
            throw Failures.during("size", file.spec().name(), failure);
        } finally {
            leave();
        }
    }

    private int transfer(Use use, long offset, ByteBuffer buffer) {
        boolean write = use.write;
        boolean plain = offset >= 0
                && offset + buffer.remaining() > offset
                && (write ? !file.spec().has(Mode.READ) : !file.spec().has(Mode.WRITE) && !buffer.isReadOnly())
                && file.locks().scopeOfPlainAccess(write) == RangeLocks.Scope.NOBODY;
        if (!plain || !enter()) {
            return throughLoop(use, offset, buffer);
        }
        try {
            return (int) watched(use.operation(), () -> transferHere(use, offset, buffer));
        } catch (HintIOException failure) {
            if (write) {
                // Record the failure before leave(), so that a close that waits for this call can report it.
                WaitingCaller.await(FailedWrite.note(file, offset, buffer.remaining(), failure));
            }
            throw failure;
        } finally {
            leave();
        }
    }

    private long transferHere(Use use, long offset, ByteBuffer buffer) {
        long began = System.nanoTime();
        int length = buffer.remaining();
        int done = 0;
        int made = 0;
        try {
            for (int fruitless = 0; done < length; ) {
                made++;
                int asked = callBytes(use.write, buffer, length - done);
                int moved = tryOnce(use.write, offset + done, buffer, buffer.position() + done, asked);
                done += Math.max(0, moved);
                if (moved == 0 ? !use.write : moved > 0 && moved < asked && use.mayEndEarly()) {
                    break;
                }
                fruitless = moved > 0 ? 0 : fruitless + 1;
                if (fruitless > DriverCall.MAX_RETRIES) {
                    throw Transfer.noProgress();
                }
            }
        } catch (RuntimeException failure) {
            if (!use.keepsProgress(done)) {
                throw Transfer.failure(file, use.operation(), offset, done, length, Failures.of(failure));
            }
        } finally {
            file.counters().countLoneCall(use.write, length, made, done, System.nanoTime() - began);
        }
        buffer.position(buffer.position() + done);
        return done;
    }

    /** How many of the remaining bytes the next call takes. Those of a heap buffer must fit a staging buffer. */
    private int callBytes(boolean write, ByteBuffer buffer, int remaining) {
        if (buffer.isDirect()) {
            return remaining;
        }
        int wanted = Math.min(remaining, !write && file.spec().volume().isLocal() ? LOCAL_READ_BYTES : STAGED_BYTES);
        return wanted <= BufferPool.PAGE_BYTES
                ? wanted
                : Math.max(BufferPool.PAGE_BYTES, file.resources().buffers().affordable(wanted));
    }

    /** The count, or -1 if the call was interrupted. */
    private int tryOnce(boolean write, long offset, ByteBuffer buffer, int index, int length) {
        BlockingCalls driver = requireNonNull(calls);
        BufferPool.Lease staging =
                buffer.isDirect() ? null : file.resources().buffers().take(length);
        try {
            ByteBuffer direct = staging == null ? buffer.slice(index, length) : staging.buffer();
            if (write && staging != null) {
                direct.put(0, buffer, index, length);
            }
            int moved = (int) (write ? driver.write(offset, direct) : driver.read(offset, direct));
            if (!write && staging != null) {
                buffer.put(index, direct, 0, moved);
            }
            return moved;
        } catch (HintIOException failure) {
            if (DriverCall.isTransient(failure)) {
                return -1;
            }
            throw failure;
        } finally {
            if (staging != null) {
                staging.release();
            }
        }
    }

    private int throughLoop(Use use, long offset, ByteBuffer buffer) {
        Supplier<Operation> operation = () -> new RangeOperation(
                file, use, offset, use.write ? BufferMemory.own(buffer) : BufferMemory.target(buffer));
        return requireNonNull(WaitingCaller.await(new OperationMono(file, use.operation(), operation)))
                .intValue();
    }

    /**
     * Makes the call on this thread. It takes none of the pool's threads, so it need not wait in the mount's queue. The
     * mount only watches it, in order to notice a stall.
     */
    private long watched(String name, LongSupplier call) {
        MountQueue mount = file.spec().mount().queue();
        MountCall watch = new WatchedCall(name, file.spec());
        mount.watch(watch);
        try {
            return call.getAsLong();
        } finally {
            mount.unwatch(watch);
            mount.noteProgress();
        }
    }

    /** Whether a call may run on the caller's thread. If so, the descriptor stays open until {@link #leave}. */
    private boolean enter() {
        if (calls == null) {
            return false;
        }
        inFlight.incrementAndGet();
        if (file.isClosing() || !isQuiet()) {
            leave();
            return false;
        }
        return true;
    }

    private boolean isQuiet() {
        return file.pendingOperations() == 0 && file.faults.isClean() && file.stall() == null;
    }

    private void leave() {
        if (inFlight.decrementAndGet() == 0 && file.isClosing()) {
            idleAndClosing.complete(null);
        }
    }

    /** Runs the task, on any thread, once the file is closing and no lone call is in flight. */
    public void whenEnded(Runnable task) {
        idleAndClosing.thenRun(task);
    }

    /** The file has begun to close. */
    void fileClosing() {
        if (inFlight.get() == 0) {
            idleAndClosing.complete(null);
        }
    }

    /** Whether a file that has begun to close has nothing left to wait for or to report. */
    boolean mayCloseHere() {
        return calls != null && idleAndClosing.isDone() && isQuiet();
    }

    /** Closes the descriptor on this thread. Blocks. */
    void closeHere() {
        watched("close", () -> {
            requireNonNull(calls).close();
            return 0;
        });
    }

    private static final class WatchedCall extends MountCall {
        private final String name;
        private final FileSpec spec;

        WatchedCall(String name, FileSpec spec) {
            this.name = name;
            this.spec = spec;
        }

        @Override
        protected void takeTurn() {
            throw new IllegalStateException("a call on its caller's thread never waits for a turn");
        }

        @Override
        protected String describe() {
            return name + " " + spec.name();
        }
    }
}
