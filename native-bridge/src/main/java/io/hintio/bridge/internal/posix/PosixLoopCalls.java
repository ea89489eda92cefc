package io.hintio.bridge.internal.posix;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The C library's calls that one event loop may make on a local file: reads that the page cache can answer, and closes
 * that cannot block. The io_uring driver replaces the transfers with its ring's.
 */
public class PosixLoopCalls implements LoopCalls {
    /** The most that is copied from the page cache on the loop in one call. */
    protected static final int MAX_INLINE_BYTES = 4 << 20;

    private static final int MAX_SHARED_BYTES = 64 << 10;
    private static final int RWF_NOWAIT = 8;

    protected final SharedWork work;

    public PosixLoopCalls(SharedWork work) {
        this.work = work;
    }

    static Map<EventLoop, LoopCalls> perLoop(List<EventLoop> loops, Executor pool) {
        Map<EventLoop, LoopCalls> calls = new HashMap<>();
        for (EventLoop loop : loops) {
            calls.put(loop, new PosixLoopCalls(new SharedWork(loop, pool)));
        }
        return calls;
    }

    @Override
    public final boolean serves(DriverFile file) {
        return file instanceof PosixFile own && own.descriptor().onLoop();
    }

    @Override
    public void read(DriverFile file, long offset, ByteBuffer target, Completion<Long> completion) {
        PosixFile own = (PosixFile) file;
        int length = target.remaining();
        if (!own.transfersOnLoop() || own.descriptor().direct() || length > MAX_INLINE_BYTES) {
            completion.decline();
        } else if (length > MAX_SHARED_BYTES) {
            readCached(own, offset, target, completion);
        } else {
            work.add(() -> readCached(own, offset, target, completion));
        }
    }

    private static void readCached(PosixFile file, long offset, ByteBuffer target, Completion<Long> completion) {
        long count;
        try {
            long[] vector = {Linux.addressOf(target), target.remaining()};
            count = MoreLibc.syscall(Linux.SYS_PREADV2, file.descriptorNumber(), vector, 1, offset, 0, RWF_NOWAIT);
            if (count < 0 && Linux.lastError() != Errno.EAGAIN.number()) {
                // The kernel or the file system lacks RWF_NOWAIT.
                file.keepTransfersOffLoop();
            }
        } catch (OutOfMemoryError noRoom) {
            count = -1;
        } finally {
            Reference.reachabilityFence(target);
        }
        // With RWF_NOWAIT, Linux 5.9 and 5.10 may return 0 before the end of the file. So a blocking read has to
        // confirm the end.
        if (count > 0) {
            completion.succeed(count);
        } else {
            completion.decline();
        }
    }

    @Override
    public void write(DriverFile file, long offset, ByteBuffer source, Completion<Long> completion) {
        completion.decline();
    }

    /**
     * A close can block: it may flush a file that was written, and it frees the blocks of a deleted file. So the loop
     * closes only files that are read-only and still have a name.
     */
    @Override
    public final void close(DriverFile file, Completion<@Nullable Void> completion) {
        PosixFile own = (PosixFile) file;
        if (own.descriptor().onLoop() && !own.descriptor().request().has(OpenRequest.Flag.WRITE)) {
            work.add(() -> closeUnwritten(own, completion));
        } else {
            completion.decline();
        }
    }

    @SuppressWarnings("NullAway") // it does not see that the type argument is nullable
    private void closeUnwritten(PosixFile file, Completion<@Nullable Void> completion) {
        if (work.isLoopThread() && !isStillLinked(file)) {
            completion.decline();
            return;
        }
        try {
            file.close();
        } catch (Throwable failure) {
            completion.fail(Failures.of(failure));
            return;
        }
        completion.succeed(null);
    }

    private static boolean isStillLinked(PosixFile file) {
        try {
            return Stat.of(file.descriptorNumber()).links() > 0;
        } catch (HintIOException | OutOfMemoryError unknown) {
            return false;
        }
    }
}
