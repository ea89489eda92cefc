package io.hintio.internal.open;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.spi.BlockingCalls;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * One reader's use of a descriptor that several share. Its calls are made on the loop that the driver opened it for.
 *
 * @param released runs in place of the close
 */
record SharedDescriptor(DriverFile real, Loop owner, Runnable released) implements DriverFile {
    @Override
    public long sizeAtOpen() {
        return real.sizeAtOpen();
    }

    @Override
    public Kind kind() {
        return real.kind();
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return real.identity();
    }

    @Override
    public Info layout() {
        return real.layout();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return real.permissionsAtOpen();
    }

    @Override
    public Optional<BlockingCalls> blockingCalls() {
        return real.blockingCalls().map(shared -> new BlockingCalls() {
            @Override
            public long read(long offset, ByteBuffer target) {
                return shared.read(offset, target);
            }

            @Override
            public long write(long offset, ByteBuffer source) {
                throw new HintIOException(Errno.EBADF);
            }

            @Override
            public long size() {
                return shared.size();
            }

            @Override
            public void close() {
                released.run();
            }
        });
    }

    @Override
    public boolean transfersOnThreads() {
        return real.transfersOnThreads();
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        onOwnersLoop(completion, () -> real.read(offset, target, completion));
    }

    @Override
    public void size(Completion completion) {
        onOwnersLoop(completion, () -> real.size(completion));
    }

    @Override
    public void seekData(long offset, Completion completion) {
        onOwnersLoop(completion, () -> real.seekData(offset, completion));
    }

    @Override
    public void seekHole(long offset, Completion completion) {
        onOwnersLoop(completion, () -> real.seekHole(offset, completion));
    }

    @Override
    public void advise(Advice advice, Completion completion) {
        onOwnersLoop(completion, () -> real.advise(advice, completion));
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        completion.fail(new HintIOException(Errno.EBADF));
    }

    @Override
    public void resize(long size, Completion completion) {
        completion.fail(new HintIOException(Errno.EBADF));
    }

    @Override
    public void sync(Completion completion) {
        completion.fail(new HintIOException(Errno.EBADF));
    }

    @Override
    public void close(Completion completion) {
        released.run();
        completion.succeed(0);
    }

    private void onOwnersLoop(Completion completion, Runnable call) {
        owner.run(() -> {
            try {
                call.run();
            } catch (Throwable thrown) {
                completion.fail(Failures.of(thrown));
            }
        });
    }
}
