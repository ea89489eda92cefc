package io.hintio.internal.file;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.memory.Memory;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.mount.Trust;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Attempts;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Moves one contiguous range in as many calls as it takes. Short and interrupted calls, the end of the file, heap memory
 * and the alignment of direct I/O are handled here and nowhere else. It takes no lock.
 *
 * <p>{@link #next} is one round of the loop. An event loop, which has the call made elsewhere, takes that round's steps
 * itself. One thread at a time uses a transfer.
 */
public final class Transfer implements Attempts {
    /** The most bytes that one call moves through a staging buffer. A loop may copy them, and must not be held up long. */
    public static final int MAX_STAGED_BYTES = 4 << 20;

    /** How often in a row a call may be interrupted or move no bytes before hintio gives up on it. */
    static final int MAX_RETRIES = 100;

    /** Leaves room in an int to align the call. */
    private static final int MAX_DIRECT_BYTES = 1 << 30;

    private static final long PAUSE_STEP_NANOS = 100_000;

    /** The operation that a transfer is part of. */
    public interface Owner {
        /** Its name in messages. */
        String operation();

        /** Whether it ends with the first short call, or with a pipe's first bytes, as a system call does. */
        boolean mayEndEarly();

        boolean isCancelled();

        /** Whether read bytes may be copied to the caller's memory now. If so, {@link #endFilling} must follow. */
        default boolean beginFilling() {
            return !isCancelled();
        }

        default void endFilling() {}

        /** The end of the bytes that it wrote first, in order that its other writes lie within the file. */
        default long writtenEnd() {
            return 0;
        }
    }

    private final OpenFile file;
    private final Owner owner;
    private final boolean write;
    private final long offset;
    private final Memory memory;
    private final long memoryStart;
    private final long length;
    private final int maxStagedBytes;

    private long done;
    private int calls;
    private int fruitlessCalls;
    private boolean avoidDirect;

    // These describe the current call. A direct read starts `lead` bytes early, at an aligned offset.
    private @Nullable DirectIo direct;
    private int wanted;
    private int lead;
    private BufferPool.@Nullable Lease staging;

    /** Keeps the memory reachable while only the kernel knows its address. */
    private @Nullable ByteBuffer window;

    /** Moves {@code length} bytes between the file at {@code offset} and the memory at {@code at}. */
    public Transfer(
            OpenFile file,
            Owner owner,
            boolean write,
            long offset,
            Memory memory,
            long at,
            long length,
            int maxStagedBytes) {
        this.file = file;
        this.owner = owner;
        this.write = write;
        this.offset = offset;
        this.memory = memory;
        this.memoryStart = at;
        this.length = length;
        this.maxStagedBytes = maxStagedBytes;
    }

    @Override
    public long next() {
        DirectIo gate = plan();
        if (gate != null) {
            gate.await(isDirect());
        }
        long result = 0;
        HintIOException failure = null;
        try {
            if (hasCall()) {
                prepare(false);
                result = call();
            }
        } catch (Throwable thrown) {
            failure = Failures.of(thrown);
        }
        if (gate != null) {
            gate.leave();
        }
        return completed(result, failure);
    }

    /** Decides which bytes the next call moves, and how. Gives the gate that it must pass, if any. */
    public @Nullable DirectIo plan() {
        DirectIo available = file.directIo();
        direct = available != null && available.serves(write) && !avoidDirect ? available : null;
        wanted = (int) Math.min(length - done, direct != null ? MAX_DIRECT_BYTES : Integer.MAX_VALUE);
        lead = 0;
        window = null;
        if (direct != null) {
            align(direct.alignment);
        }
        return write && available != null && available.gatesWrites() ? available : null;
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
            direct = null;
        }
    }

    public boolean isDirect() {
        return direct != null;
    }

    /** Whether the planned call is to be made. If not, it counts as completed with a result of 0. */
    public boolean hasCall() {
        return wanted > 0 && !owner.isCancelled();
    }

    /**
     * Gets the call's buffer ready.
     *
     * @param mayPostpone whether to return false, having done nothing, if it needs memory and the budget is used up
     */
    public boolean prepare(boolean mayPostpone) {
        file.checkPipePosition(write, position());
        ByteBuffer own = lead == 0 ? memory.window(memoryStart + done, wanted) : null;
        if (direct == null) {
            window = own != null && own.isDirect()
                    ? own
                    : stage(Math.min(wanted, maxStagedBytes), BufferPool.PAGE_BYTES, mayPostpone);
            return window != null;
        }
        int alignment = direct.alignment;
        boolean aligned = own != null
                && own.isDirect()
                && own.capacity() >= alignment
                && own.alignmentOffset(0, BufferPool.PAGE_BYTES) == 0;
        window = own != null && aligned
                ? own.slice(0, own.capacity() & -alignment)
                : stage(
                        (Math.min(lead + wanted, maxStagedBytes) + alignment - 1) & -alignment,
                        Math.max(alignment, BufferPool.PAGE_BYTES),
                        mayPostpone);
        return window != null;
    }

    /** Borrows a staging buffer, and for a write copies the bytes into it. */
    private @Nullable ByteBuffer stage(int size, int least, boolean mayPostpone) {
        BufferPool pool = file.resources().buffers();
        if (mayPostpone && pool.affordable(size) < Math.min(size, least)) {
            return null;
        }
        BufferPool.Lease lease = pool.takeBetween(least, size);
        staging = lease;
        if (write) {
            memory.copyTo(memoryStart + done, lease.buffer(), 0, lease.buffer().capacity());
        }
        return lease.buffer();
    }

    public boolean isStaged() {
        return staging != null;
    }

    /** Makes the prepared call. Blocks. */
    public long call() throws IOException {
        if (!write) {
            return read(descriptor());
        }
        return offset + length <= owner.writtenEnd()
                ? descriptor().writeWithin(position(), buffer())
                : descriptor().write(position(), buffer());
    }

    private long read(DriverFile descriptor) throws IOException {
        Trust trust = file.spec().mount().trust();
        if (direct == null && trust.has(Trait.MISREADS_ACROSS_THE_END) && file.isRegular()) {
            return readWithinSize(descriptor);
        }
        try {
            return descriptor.read(position(), buffer());
        } catch (IOException | HintIOException failure) {
            if (!trust.has(Trait.FAILS_PAST_CACHED_SIZE)) {
                throw failure;
            }
            // Asking for the size refreshes it, so a second failure is a true one.
            return position() < descriptor.size() ? descriptor.read(position(), buffer()) : 0;
        }
    }

    private long readWithinSize(DriverFile descriptor) throws IOException {
        ByteBuffer target = buffer();
        long size = target.remaining() <= file.knownSize() - position() ? file.knownSize() : Controls.size(file);
        int existing = (int) Math.max(0, Math.min(size - position(), target.remaining()));
        long count = existing == 0 ? 0 : descriptor.read(position(), target.slice(target.position(), existing));
        if (count < existing) {
            // Another host may have shortened the file.
            Controls.size(file);
        }
        return count;
    }

    /** Lets the driver attempt the prepared call from an event loop. */
    public void attempt(LoopCalls driver, LoopCalls.Completion<Long> completion) {
        if (write) {
            driver.write(descriptor(), position(), buffer(), completion);
        } else {
            driver.read(descriptor(), position(), buffer(), completion);
        }
    }

    private DriverFile descriptor() {
        return direct != null ? direct.descriptor : file.descriptors().buffered();
    }

    private long position() {
        return offset + done - lead;
    }

    private ByteBuffer buffer() {
        return requireNonNull(window);
    }

    /** Takes the call's outcome, and decides what follows, as {@link #next} does. */
    public long completed(long result, @Nullable HintIOException failure) {
        calls += window != null ? 1 : 0;
        int moved = (int) Math.max(0, Math.min(result - lead, wanted));
        unstage(moved);
        done += moved;
        if (moved > 0) {
            fruitlessCalls = 0;
            file.moved(write, offset + done);
        }
        avoidDirect = false;
        if (failure != null) {
            return recover(failure);
        }
        if (done == length || owner.isCancelled() || (!write && result == 0) || endsEarly(result, moved)) {
            return DONE;
        }
        if (moved == 0 && ++fruitlessCalls > MAX_RETRIES) {
            throw withProgress(new HintIOException(ErrorClass.IO, "the storage keeps accepting no bytes"));
        }
        // If a direct read ended before the first wanted byte, it may have been short or have met the end of the file.
        // Make the next call through the page cache, which tells the two apart.
        avoidDirect = moved == 0;
        return 0;
    }

    private boolean endsEarly(long result, int moved) {
        return owner.mayEndEarly() && moved > 0 && (file.isPipe() || result < buffer().remaining());
    }

    private void unstage(int moved) {
        BufferPool.Lease lease = staging;
        if (lease == null) {
            return;
        }
        staging = null;
        try {
            if (!write && moved > 0 && owner.beginFilling()) {
                try {
                    memory.copyFrom(memoryStart + done, lease.buffer(), lead, moved);
                } finally {
                    owner.endFilling();
                }
            }
        } catch (Throwable unusable) {
            throw withProgress(Failures.of(unusable));
        } finally {
            lease.release();
        }
    }

    private long recover(HintIOException failure) {
        if (direct != null && Failures.is(failure, Errno.EINVAL)) {
            direct.abandon("the storage refused a direct transfer: " + failure.reason());
            return 0;
        }
        if (isTransient(failure) && ++fruitlessCalls <= MAX_RETRIES) {
            return (fruitlessCalls - 1) * PAUSE_STEP_NANOS;
        }
        throw withProgress(failure);
    }

    /** Whether a call should be repeated. That includes {@code EAGAIN}, which XFS gives even on a blocking file. */
    static boolean isTransient(Throwable failure) {
        return Failures.is(failure, Errno.EINTR, Errno.EAGAIN);
    }

    private HintIOException withProgress(HintIOException cause) {
        String reason = Failures.explained(cause).reason() + " after " + done + " of " + length + " bytes ("
                + file.spec().driver().name() + ")";
        return cause.withReason(reason).during(owner.operation(), file.spec().name(), offset);
    }

    /** The bytes moved so far. In the end that is short only at the end of the file, or if the owner let it end. */
    public long done() {
        return done;
    }

    public int calls() {
        return calls;
    }
}
