package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Memory;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Moves one contiguous range in as many calls as it takes. Short transfers, the end of the file, heap memory and the
 * alignment of direct I/O are handled here and nowhere else. It takes no lock.
 */
public final class Transfer extends DriverCall {
    /** Leaves room in an int to align the call. */
    private static final int MAX_DIRECT_BYTES = 1 << 30;

    /**
     * The most bytes that one call moves through a staging buffer. The loop copies them, and must not be held up long.
     */
    private static final int MAX_STAGED_BYTES = 4 << 20;

    private final Operation operation;
    private final boolean write;
    private final long offset;
    private final Memory memory;
    private final long memoryStart;
    private final long length;
    private final Outcome outcome;

    private long done;
    private int fruitlessCalls;
    private boolean avoidDirect;
    private boolean ended;

    // These describe the current call. A direct read starts `lead` bytes early, at an aligned offset.
    private boolean direct;
    private boolean gated;
    private boolean postponed;
    private int wanted;
    private int lead;
    private BufferPool.@Nullable Lease staging;

    /** Keeps the memory reachable while only the kernel knows its address. */
    private @Nullable ByteBuffer window;

    private Transfer(
            Operation operation, boolean write, long offset, Memory memory, long at, long length, Outcome outcome) {
        super(operation.file, write ? "write" : "read");
        this.operation = operation;
        this.write = write;
        this.offset = offset;
        this.memory = memory;
        this.memoryStart = at;
        this.length = length;
        this.outcome = outcome;
    }

    /**
     * Moves {@code length} bytes between the file at {@code offset} and the memory at {@code at}, for a running
     * operation that is not a parent. The outcome is never told before this returns. Its count is short only at the
     * end of the file, on a failure, or if the operation was cancelled or may end early.
     */
    public static void start(
            Operation operation, boolean write, long offset, Memory memory, long at, long length, Outcome outcome) {
        new Transfer(operation, write, offset, memory, at, length, outcome).next();
    }

    private void next() {
        DirectIo directIo = file.directIo();
        direct = directIo != null && directIo.serves(write) && !avoidDirect;
        wanted = (int) Math.min(length - done, direct ? MAX_DIRECT_BYTES : Integer.MAX_VALUE);
        lead = 0;
        if (directIo != null && direct) {
            align(directIo.alignment);
        }
        gated = write && directIo != null && directIo.gatesWrites();
        if (directIo != null && gated) {
            directIo.enter(direct, this);
        } else {
            file.calls.submit(this);
        }
    }

    /**
     * Aligns the next direct call. A read starts early, at a block boundary. A write sends its partial first and last
     * blocks through the page cache instead, because reading and rewriting a whole block could undo another writer's
     * bytes.
     */
    private void align(int alignment) {
        int misalignment = (int) ((offset + done) & (alignment - 1));
        if (!write) {
            lead = misalignment;
        } else if (misalignment == 0 && wanted >= alignment) {
            wanted &= -alignment;
        } else {
            wanted = Math.min(wanted, alignment - misalignment);
            direct = false;
        }
    }

    @Override
    void issue() {
        window = null;
        if (wanted == 0 || operation.isCancelled()) {
            succeed(0);
            return;
        }
        long position = offset + done - lead;
        file.checkPipePosition(write, position);
        DirectIo directIo = direct ? file.directIo() : null;
        ByteBuffer buffer = directIo == null ? plainBuffer() : alignedBuffer(directIo.alignment);
        if (buffer == null) {
            postponed = true;
            succeed(0);
            return;
        }
        DriverFile target = directIo == null ? file.descriptors().buffered() : directIo.descriptor;
        window = buffer;
        file.counters().callBegan(write);
        if (write) {
            target.write(position, buffer, this);
        } else {
            target.read(position, buffer, this);
        }
    }

    private @Nullable ByteBuffer plainBuffer() {
        ByteBuffer own = memory.window(memoryStart + done, wanted);
        return own != null && own.isDirect() ? own : stage(Math.min(wanted, MAX_STAGED_BYTES), BufferPool.PAGE_BYTES);
    }

    private @Nullable ByteBuffer alignedBuffer(int alignment) {
        ByteBuffer own = lead == 0 ? memory.window(memoryStart + done, wanted) : null;
        if (own != null
                && own.isDirect()
                && own.capacity() >= alignment
                && own.alignmentOffset(0, BufferPool.PAGE_BYTES) == 0) {
            return own.slice(0, own.capacity() & -alignment);
        }
        return stage(
                (Math.min(lead + wanted, MAX_STAGED_BYTES) + alignment - 1) & -alignment,
                Math.max(alignment, BufferPool.PAGE_BYTES));
    }

    /**
     * Borrows a staging buffer, and for a write copies the bytes into it. Returns null if the call must wait, because
     * the memory budget is used up and another call of this file has a buffer.
     */
    private @Nullable ByteBuffer stage(int size, int least) {
        BufferPool pool = file.resources().buffers();
        if (file.stagingTurns.isTaken() && pool.affordable(size) < Math.min(size, least)) {
            return null;
        }
        BufferPool.Lease lease = pool.takeBetween(least, size);
        staging = lease;
        file.stagingTurns.taken();
        if (write) {
            memory.copyTo(memoryStart + done, lease.buffer(), 0, lease.buffer().capacity());
        }
        return lease.buffer();
    }

    @Override
    void completed(long result, @Nullable HintIOException failure) {
        if (postponed) {
            postponed = false;
            leaveGate();
            file.stagingTurns.await(this::next);
            return;
        }
        try {
            proceed(result, failure);
        } catch (Throwable thrown) {
            if (ended) {
                throw thrown;
            }
            end(Failures.of(thrown));
        } finally {
            file.stagingTurns.wakeOne();
        }
    }

    private void end(@Nullable HintIOException failure) {
        ended = true;
        outcome.ended(done, failure);
    }

    private void leaveGate() {
        if (gated) {
            requireNonNull(file.directIo()).leave();
        }
    }

    private void proceed(long result, @Nullable HintIOException failure) {
        if (window != null) {
            file.counters().callEnded(write, result);
        }
        int moved = (int) Math.max(0, Math.min(result - lead, wanted));
        HintIOException problem = unstage(moved);
        leaveGate();
        done += moved;
        if (moved > 0) {
            fruitlessCalls = 0;
            file.moved(write, offset + done);
        }
        avoidDirect = false;
        if (problem != null) {
            giveUp(problem);
        } else if (failure != null) {
            recover(failure);
        } else if (done == length || operation.isCancelled() || (!write && result == 0) || endsEarly(result, moved)) {
            end(null);
        } else if (moved == 0 && ++fruitlessCalls > MAX_RETRIES) {
            giveUp(noProgress());
        } else {
            // If a direct read ended before the first wanted byte, it may have been short or have met the end of the
            // file. Make the next call through the page cache, which tells the two apart.
            avoidDirect = moved == 0;
            next();
        }
    }

    private boolean endsEarly(long result, int moved) {
        return operation.mayEndEarly()
                && moved > 0
                && (file.isPipe() || result < requireNonNull(window).remaining());
    }

    private @Nullable HintIOException unstage(int moved) {
        BufferPool.Lease lease = staging;
        if (lease == null) {
            return null;
        }
        staging = null;
        try {
            if (!write && moved > 0 && !operation.isCancelled()) {
                memory.copyFrom(memoryStart + done, lease.buffer(), lead, moved);
            }
            return null;
        } catch (Throwable unusable) {
            return Failures.of(unusable);
        } finally {
            lease.release();
            file.stagingTurns.returned();
        }
    }

    private void recover(HintIOException failure) {
        if (direct && Failures.is(failure, Errno.EINVAL)) {
            requireNonNull(file.directIo()).abandon("the storage refused a direct transfer: " + failure.reason());
            next();
        } else if (isTransient(failure) && ++fruitlessCalls <= MAX_RETRIES) {
            file.loop().schedule(this::next, (fruitlessCalls - 1) * 100_000L);
        } else {
            giveUp(failure);
        }
    }

    private void giveUp(HintIOException failure) {
        end(failure(file, operation.name, offset, done, length, failure));
    }

    static HintIOException noProgress() {
        return new HintIOException(ErrorClass.IO, "the storage keeps accepting no bytes");
    }

    /** The failure of a transfer, with how far it came. */
    static HintIOException failure(
            OpenFile file, String name, long offset, long done, long length, HintIOException cause) {
        String reason = Failures.explained(cause).reason() + " after " + done + " of " + length + " bytes ("
                + file.spec().driver().name() + ")";
        return cause.withReason(reason).during(name, file.spec().name(), offset);
    }
}
