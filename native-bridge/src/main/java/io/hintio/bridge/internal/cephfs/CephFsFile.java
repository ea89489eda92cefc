package io.hintio.bridge.internal.cephfs;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.spi.BlockingCalls;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** An open file. Every call of the library blocks, so each is made on the pool. */
final class CephFsFile implements DriverFile {
    private final Executor pool;
    private final Descriptor descriptor;
    private final FileCalls calls;

    CephFsFile(Connection connection, Executor pool, Descriptor descriptor) {
        this.pool = pool;
        this.descriptor = descriptor;
        this.calls = new FileCalls(connection, descriptor);
    }

    @Override
    public long sizeAtOpen() {
        return descriptor.atOpen().size();
    }

    @Override
    public Kind kind() {
        return Kind.REGULAR;
    }

    @Override
    public Optional<FileInfo.Identity> identity() {
        return Optional.of(descriptor.atOpen().identity());
    }

    @Override
    public Info layout() {
        return descriptor.layout().toInfo();
    }

    @Override
    public Map<String, String> refusedHints() {
        return descriptor.refused();
    }

    @Override
    public OptionalInt permissionsAtOpen() {
        return OptionalInt.of(descriptor.atOpen().permissions());
    }

    @Override
    public Optional<BlockingCalls> blockingCalls() {
        return Optional.of(calls);
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        count(completion, () -> calls.read(offset, target));
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        count(completion, () -> calls.write(offset, source));
    }

    @Override
    public void size(Completion completion) {
        count(completion, calls::size);
    }

    @Override
    public void resize(long size, Completion completion) {
        run(completion, () -> calls.resize(size));
    }

    @Override
    public void sync(Completion completion) {
        run(completion, calls::sync);
    }

    @Override
    public void tryLock(long offset, long length, boolean exclusive, Completion completion) {
        count(completion, () -> calls.tryLock(offset, length, exclusive) ? 1 : 0);
    }

    @Override
    public void unlock(long offset, long length, Completion completion) {
        run(completion, () -> calls.unlock(offset, length));
    }

    @Override
    public void close(Completion completion) {
        run(completion, calls::close);
    }

    private void run(Completion completion, Runnable call) {
        count(completion, () -> {
            call.run();
            return 0;
        });
    }

    private void count(Completion completion, LongSupplier call) {
        pool.execute(() -> {
            long result;
            try {
                result = call.getAsLong();
            } catch (RuntimeException | Error failure) {
                completion.fail(
                        failure instanceof HintIOException known
                                ? known
                                : new HintIOException(ErrorClass.IO, failure.toString(), null, failure));
                return;
            }
            completion.succeed(result);
        });
    }
}
