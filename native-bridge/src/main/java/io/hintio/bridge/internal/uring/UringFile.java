package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.bridge.internal.posix.PosixFile;
import io.hintio.bridge.internal.posix.SharedWork;
import io.hintio.bridge.internal.uring.Ring.Start;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.spi.Completion;
import io.netty.channel.unix.Buffer;
import java.nio.ByteBuffer;

/**
 * Reads, writes and syncs through a ring. The other calls go through the C library, because some kernels' rings do not
 * offer them.
 */
final class UringFile extends PosixFile {
    private final Ring ring;

    /**
     * The ring's thread sets this when the ring refuses a call on this file. Later calls then go to the thread pool.
     */
    private volatile boolean ringRefused;

    UringFile(Descriptor descriptor, SharedWork work, Ring ring) {
        super(descriptor, work);
        this.ring = ring;
    }

    @Override
    public boolean transfersOnThreads() {
        return false;
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        if (ringRefused) {
            super.read(offset, target, completion);
        } else {
            transfer(Ring.READ, offset, target, completion);
        }
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        // A ring may make one write in several tries, between which another appender's bytes could land.
        if (ringRefused || appends()) {
            super.write(offset, source, completion);
        } else {
            transfer(Ring.WRITE, offset, source, completion);
        }
    }

    @Override
    public void sync(Completion completion) {
        if (ringRefused) {
            super.sync(completion);
        } else {
            ring.submit(
                    Ring.FSYNC, Start.ON_WORKER, descriptor.number(), 0, 0, 0, result -> report(result, completion));
        }
    }

    private void transfer(byte opcode, long offset, ByteBuffer buffer, Completion completion) {
        int length = buffer.remaining();
        ring.submit(
                opcode,
                startOf(length),
                descriptor.number(),
                offset,
                Buffer.memoryAddress(buffer),
                length,
                result -> report(result, completion));
    }

    private Start startOf(int length) {
        if (length > MAX_INLINE_BYTES) {
            return Start.ON_WORKER;
        }
        return descriptor.direct() ? Start.ON_DEVICE : Start.FROM_CACHE;
    }

    private void report(int result, Completion completion) {
        if (result >= 0) {
            completion.succeed(result);
        } else if (result == -Errno.EOPNOTSUPP.number() || result == -Errno.ECANCELED.number()) {
            // Report the refusal as EINTR. The layer above then repeats the call, and the repeat goes to the thread
            // pool.
            ringRefused = true;
            completion.fail(new HintIOException(Errno.EINTR));
        } else {
            completion.fail(Linux.failure(-result));
        }
    }
}
