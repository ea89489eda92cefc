package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Range;
import io.hintio.core.internal.layout.Layout;
import io.hintio.internal.memory.BufferMemory;
import io.hintio.internal.memory.Loans;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.memory.WholeCopy;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.mount.WatchedCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.Attempts;
import io.hintio.internal.threads.Waiting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of a caller that blocks, each made on that caller's own thread. Any thread but an event loop may use it. If
 * the reactive API has operations pending on the file, a call first waits for its place among them.
 */
public final class FileCalls {
    /**
     * The most that one call reads from local storage for a heap buffer. The bytes pass through a direct buffer, and the
     * second copy is fastest while they still fit in the processor's cache.
     */
    private static final int LOCAL_READ_BYTES = 256 << 10;

    private final OpenFile file;
    private final CallsInFlight inFlight;

    FileCalls(OpenFile file, CallsInFlight inFlight) {
        this.file = file;
        this.inFlight = inFlight;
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

    /** As {@link #write}, from pooled memory that the caller has leased. */
    public int writeOwn(long offset, ByteBuffer source) {
        return transfer(Use.WRITE, offset, source);
    }

    /**
     * Writes with one system call, whatever the size and the memory budget, and returns the count that it gave. So an
     * append stays in one piece, and a failure means that nothing was written.
     */
    public int writeSome(long offset, ByteBuffer source) {
        Loans.refuseTakenBack(source);
        return transfer(Use.WRITE_SOME, offset, source);
    }

    /** Starts {@link #read} or {@link #write} on one of the mount's threads. The close waits for it. */
    public CompletableFuture<Integer> transferLater(boolean write, long offset, ByteBuffer buffer) {
        Use use = write ? Use.WRITE : Use.READ;
        CompletableFuture<Integer> count = new CompletableFuture<>();
        Runnable turn;
        try {
            turn = enter(use, offset, buffer);
        } catch (HintIOException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
        file.queue().execute(use.operation(), file.spec().name(), () -> move(use, offset, buffer), (moved, failure) -> {
            leave(turn);
            if (failure == null) {
                count.complete(moved);
            } else {
                count.completeExceptionally(failure);
            }
        });
        return count;
    }

    /**
     * Moves all of a direct buffer, for an operation that has its place in the file's order and needs no lock. The count
     * is short at the end of the file, and after a cancel.
     */
    public int transferFor(Transfer.Owner owner, boolean write, long offset, ByteBuffer buffer) {
        Transfer transfer = new Transfer(
                file, owner, write, offset, BufferMemory.own(buffer), 0, buffer.capacity(), Transfer.MAX_STAGED_BYTES);
        long began = System.nanoTime();
        try {
            finish(owner.operation(), transfer);
        } finally {
            file.counters().countPlain(write, Counters.UNREQUESTED, transfer, System.nanoTime() - began);
        }
        return (int) transfer.done();
    }

    public long size() {
        return control("size", Order.Kind.AFTER_WRITES, () -> Controls.size(file));
    }

    /** As {@link #size}, but a network client may answer from its cache. */
    public long cachedSize() {
        return control("size", Order.Kind.AFTER_WRITES, () -> Controls.cachedSize(file));
    }

    /** The first range from this offset on that is not a hole, within the size. Null if there is none. */
    @SuppressWarnings("NullAway") // it does not read nullable type arguments
    public @Nullable Range nextData(long from, long size) {
        return from >= size
                ? null
                : control("seek", Order.Kind.AFTER_WRITES, () -> Controls.nextData(file, from, size));
    }

    public void setSize(long size) {
        change("setSize", Order.Kind.FENCE, () -> Controls.resize(file, size));
    }

    public void sync() {
        HintIOException reported = file.faults().lastWriteFailure();
        change("sync", Order.Kind.AFTER_WRITES, () -> Controls.sync(file, reported));
    }

    /** Sends every later write to the end of the file. False if the driver cannot. */
    public boolean appendFromNowOn() {
        return control("open", Order.Kind.FENCE, () -> Controls.appendFromNowOn(file));
    }

    /**
     * Runs an append while this handle has the end of the file to itself.
     *
     * @param indispensable whether to fail if the storage refuses locks, and not to go on without one
     */
    public int withAppendTurn(boolean indispensable, IntSupplier append) {
        inFlight.enter();
        try {
            // A lock of the system's does not keep out the other threads that use its descriptor.
            synchronized (file.appendTurn()) {
                finish("append", file.appendTurn().begin(true, indispensable, () -> false));
                try {
                    return append.getAsInt();
                } finally {
                    watched("unlock", (Work.Task) () -> file.appendTurn().end(true));
                }
            }
        } catch (HintIOException failure) {
            throw named("append", failure);
        } finally {
            leave(null);
        }
    }

    /** Tries to take a byte-range lock for the caller. */
    public boolean tryLock(long offset, long length, boolean exclusive) {
        // hintio must stop locking this file. The system merges all locks of one descriptor, so releasing one of
        // hintio's locks would also release the caller's lock on those bytes.
        file.locks().leaveToCaller();
        return control("lock", Order.Kind.FENCE, () -> Controls.tryLock(file, offset, length, exclusive));
    }

    public void unlock(long offset, long length) {
        change("unlock", Order.Kind.FENCE, () -> Controls.unlock(file, offset, length));
    }

    private int transfer(Use use, long offset, ByteBuffer buffer) {
        Runnable turn = enter(use, offset, buffer);
        try {
            if (!file.isPipe()) {
                return move(use, offset, buffer);
            }
            synchronized (this) {
                return move(use, offset, buffer);
            }
        } finally {
            leave(turn);
        }
    }

    private int move(Use use, long offset, ByteBuffer buffer) {
        int length = buffer.remaining();
        long sequence = use.write ? file.nextSequence() : 0;
        try (WholeCopy copy = use == Use.WRITE_SOME && !buffer.isDirect() && length > 0
                ? new WholeCopy(file.resources().buffers(), buffer)
                : null) {
            Memory memory =
                    use.write ? BufferMemory.own(copy == null ? buffer : copy.bytes()) : BufferMemory.target(buffer);
            int count = moveLocked(use, offset, memory);
            if (use.write && file.faults().hasDamage()) {
                file.faults().repaired(List.of(Layout.block(offset, count)), Faults.NO_STREAM, sequence);
            }
            buffer.position(buffer.position() + count);
            return count;
        } catch (HintIOException failure) {
            throw use.write ? writeFailed(offset, length, sequence, failure) : named("read", failure);
        }
    }

    private HintIOException writeFailed(long offset, int length, long sequence, HintIOException cause) {
        HintIOException failure = named("write", cause);
        file.faults().writeFailed(failure);
        file.faults()
                .damaged(List.of(Layout.block(offset, length)), Faults.NO_STREAM, sequence, failure, file.isClosing());
        return failure;
    }

    private int moveLocked(Use use, long offset, Memory memory) {
        RangeLocks.Scope scope = file.locks().scopeOfPlainAccess(use.write);
        if (scope == RangeLocks.Scope.NOBODY || memory.length() == 0) {
            return moveBytes(use, offset, memory);
        }
        RangeLocks.Lock lock = file.locks().lock(offset, offset + memory.length(), use.write, scope, () -> false);
        lock.awaitTurn();
        int count;
        try {
            finish("lock", lock);
            count = moveBytes(use, offset, memory);
        } catch (RuntimeException | Error failure) {
            Failures.after(() -> watched("unlock", (Work.Task) lock::release), failure);
            throw failure;
        }
        watched("unlock", (Work.Task) lock::release);
        return count;
    }

    private int moveBytes(Use use, long offset, Memory memory) {
        boolean cached = !use.write && file.usesLocalCache();
        Transfer transfer = new Transfer(
                file,
                use,
                use.write,
                offset,
                memory,
                0,
                memory.length(),
                cached ? LOCAL_READ_BYTES : Transfer.MAX_STAGED_BYTES);
        long began = System.nanoTime();
        try {
            finish(use.operation(), transfer);
        } catch (HintIOException failure) {
            // The caller's next read meets the failure again.
            if (use != Use.READ_SOME || transfer.done() == 0) {
                throw failure;
            }
        } finally {
            file.counters().countPlain(use.write, memory.length(), transfer, System.nanoTime() - began);
        }
        return (int) transfer.done();
    }

    private void change(String operation, Order.Kind kind, Work.Task work) {
        control(operation, kind, work);
    }

    <T extends @Nullable Object> T control(String operation, Order.Kind kind, Work<T> work) {
        Runnable turn = enter(operation, kind, 0, 0);
        try {
            return watched(operation, work);
        } catch (HintIOException failure) {
            throw named(operation, failure);
        } finally {
            leave(turn);
        }
    }

    /** The mount watches each attempt for a stall, but not the pauses between them. */
    private void finish(String operation, Attempts attempts) {
        MountQueue queue = file.queue();
        MountCall watched = new WatchedCall(operation, file.spec().name());
        for (long pause = 0; pause != Attempts.DONE; ) {
            if (pause > 0) {
                Waiting.pause(pause);
            }
            queue.watch(watched);
            try {
                pause = attempts.next();
            } finally {
                queue.unwatch(watched);
            }
        }
    }

    <T extends @Nullable Object> T watched(String operation, Work<T> work) {
        MountCall watched = new WatchedCall(operation, file.spec().name());
        file.queue().watch(watched);
        try {
            return work.run();
        } catch (IOException failure) {
            throw Failures.of(failure);
        } finally {
            file.queue().unwatch(watched);
        }
    }

    private @Nullable Runnable enter(Use use, long offset, ByteBuffer buffer) {
        try {
            return enter(
                    use.operation(),
                    use.write ? Order.Kind.WRITE : Order.Kind.READ,
                    offset,
                    offset + buffer.remaining());
        } catch (HintIOException refusal) {
            boolean couldHaveRun =
                    refusal.errorClass() == ErrorClass.OVERLOADED || Failures.is(refusal, Errno.ETIMEDOUT);
            throw use.write && couldHaveRun
                    ? writeFailed(offset, buffer.remaining(), file.nextSequence(), refusal)
                    : refusal;
        }
    }

    /** Admits a call, for which the descriptors then stay open until {@link #leave}. Gives its turn in the order, if any. */
    private @Nullable Runnable enter(String operation, Order.Kind kind, long start, long end) {
        inFlight.enter();
        try {
            HintIOException refusal = file.misuse(kind.reads(), kind.writes(), start, end);
            refusal = refusal != null ? refusal : file.stall();
            refusal = refusal != null ? refusal : file.brokenBy();
            if (refusal != null) {
                throw named(operation, refusal.withReason(refusal.reason()));
            }
            Order order = file.order();
            return order == null || order.pendingOperations() == 0
                    ? null
                    : order.awaitTurn(operation, kind, start, end);
        } catch (RuntimeException | Error refusal) {
            leave(null);
            throw refusal;
        }
    }

    private void leave(@Nullable Runnable turn) {
        if (turn != null) {
            turn.run();
        }
        inFlight.leave();
    }

    private HintIOException named(String operation, HintIOException failure) {
        return Failures.during(operation, file.spec().name(), failure);
    }

    private enum Use implements Transfer.Owner {
        READ(false),
        READ_SOME(false),
        WRITE(true),
        WRITE_SOME(true);

        final boolean write;

        Use(boolean write) {
            this.write = write;
        }

        @Override
        public String operation() {
            return write ? "write" : "read";
        }

        @Override
        public boolean mayEndEarly() {
            return this == READ_SOME || this == WRITE_SOME;
        }

        @Override
        public boolean isCancelled() {
            return false;
        }
    }
}
