package io.hintio.bridge.internal.uring;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.posix.Descriptor;
import io.hintio.bridge.internal.posix.PosixFile;
import io.hintio.bridge.internal.posix.PosixLoopCalls;
import io.hintio.bridge.internal.posix.SharedWork;
import io.hintio.bridge.internal.uring.Ring.Start;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import io.netty.channel.unix.Buffer;
import java.nio.ByteBuffer;

/** One event loop's opens, reads and writes through a ring. */
final class RingCalls extends PosixLoopCalls {
    private final Ring ring;

    RingCalls(Ring ring, SharedWork work) {
        super(work);
        this.ring = ring;
    }

    /**
     * The kernel first tries a ring's open on the thread that submits it, which is the event loop. A link could lead to
     * a server, and the loop would then wait for a round trip.
     */
    @Override
    public boolean opens(OpenRequest request) {
        return request.has(Flag.LINK_FREE) && !request.has(Flag.WRITE) && Descriptor.servesOnLoop(request.volume());
    }

    @Override
    public void open(OpenRequest request, Completion<DriverFile> completion) {
        if (!opens(request)) {
            completion.decline();
            return;
        }
        ring.open(Linux.cString(request.path()), Descriptor.flagsOf(request), result -> {
            if (result >= 0) {
                work.add(() -> adopt(result, request, completion));
            } else if (result == -Errno.ENOENT.number()) {
                completion.fail(new HintIOException(Errno.ENOENT));
            } else {
                // The ring's open refuses any symbolic link in the path. After that or any other error, an ordinary
                // open gives the final answer.
                completion.decline();
            }
        });
    }

    private static void adopt(int number, OpenRequest request, Completion<DriverFile> completion) {
        DriverFile file;
        try {
            file = new PosixFile(Descriptor.adopt(number, request));
        } catch (Throwable failure) {
            completion.fail(Failures.of(failure));
            return;
        }
        completion.succeed(file);
    }

    @Override
    public void read(DriverFile file, long offset, ByteBuffer target, Completion<Long> completion) {
        transfer(Ring.READ, (PosixFile) file, offset, target, completion);
    }

    @Override
    public void write(DriverFile file, long offset, ByteBuffer source, Completion<Long> completion) {
        PosixFile own = (PosixFile) file;
        // A ring may make one write in several tries, between which another appender's bytes could land.
        if (own.appends()) {
            completion.decline();
        } else {
            transfer(Ring.WRITE, own, offset, source, completion);
        }
    }

    private void transfer(byte opcode, PosixFile file, long offset, ByteBuffer buffer, Completion<Long> completion) {
        if (!file.transfersOnLoop()) {
            completion.decline();
            return;
        }
        int length = buffer.remaining();
        long address = Buffer.memoryAddress(buffer);
        Start start = startOf(file, length);
        int number = file.descriptorNumber();
        ring.submit(opcode, start, number, offset, address, length, result -> report(file, result, completion));
    }

    private static Start startOf(PosixFile file, int length) {
        if (length > MAX_INLINE_BYTES) {
            return Start.ON_WORKER;
        }
        return file.descriptor().direct() ? Start.ON_DEVICE : Start.FROM_CACHE;
    }

    private static void report(PosixFile file, int result, Completion<Long> completion) {
        if (result >= 0) {
            completion.succeed((long) result);
        } else if (result == -Errno.EOPNOTSUPP.number() || result == -Errno.ECANCELED.number()) {
            file.keepTransfersOffLoop();
            completion.decline();
        } else {
            completion.fail(Linux.failure(-result));
        }
    }
}
