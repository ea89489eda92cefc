package io.hintio.verify;

import static io.hintio.verify.Trial.require;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Whom a byte-range lock keeps out, and what its next holder sees. */
record LockTrials(Ranks ranks, HintIO io) {
    private static final int INCREMENTS = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long RETRY_NANOS = 1_000_000;

    void betweenHosts(int leader, Path name) {
        ranks.only(leader, () -> Handle.create(io, name, new byte[Long.BYTES]));
        try (Handle handle = Handle.onAll(ranks, io, name, Mode.READ_WRITE)) {
            BlockingFile file = handle.file();
            ranks.only(leader, () -> require(tryLock(file), "was denied a lock that nobody held"));
            ranks.all(() -> require(ranks.rank() == leader || !tryLock(file), "got a lock that another host held"));
            ranks.only(leader, () -> file.unlock(0, Long.BYTES));
            ranks.all(() -> {
                for (int i = 0; i < INCREMENTS; i++) {
                    add(file, 1);
                }
            });
            ranks.all(() -> require(
                    add(file, 0) == (long) INCREMENTS * ranks.size(), "missed a write that was made under a lock"));
        }
    }

    /** Changes the file's counter under the lock, and gives its new value. */
    private static long add(BlockingFile file, int amount) {
        long began = System.nanoTime();
        while (!tryLock(file)) {
            require(System.nanoTime() - began < PATIENCE.toNanos(), "never got a lock that the others had given up");
            LockSupport.parkNanos(RETRY_NANOS);
        }
        try {
            ByteBuffer counter = ByteBuffer.allocate(Long.BYTES);
            file.readAt(0, counter);
            long value = counter.getLong(0) + amount;
            if (amount != 0) {
                file.write(0, counter.clear().putLong(0, value));
            }
            return value;
        } finally {
            file.unlock(0, Long.BYTES);
        }
    }

    void betweenHandles(int leader, Path name) {
        ranks.only(leader, () -> {
            Handle.create(io, name, new byte[Long.BYTES]);
            try (BlockingFile holder = Handle.open(io, name, Mode.READ_WRITE);
                    BlockingFile other = Handle.open(io, name, Mode.READ_WRITE)) {
                require(tryLock(holder), "was denied a lock that nobody held");
                require(!tryLock(other), "got one lock through two handles");
                Handle.open(io, name, Mode.READ_WRITE).close();
                require(!tryLock(other), "lost a lock when it closed another handle");
                holder.unlock(0, Long.BYTES);
            }
        });
    }

    private static boolean tryLock(BlockingFile file) {
        try {
            return file.tryLock(0, Long.BYTES, true);
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENOLCK, Errno.ENOSYS, Errno.EOPNOTSUPP, Errno.EINVAL)) {
                throw Ranks.Setback.refusal("byte-range locks fail: " + failure.reason());
            }
            throw failure;
        }
    }
}
