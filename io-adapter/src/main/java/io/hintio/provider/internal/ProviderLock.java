package io.hintio.provider.internal;

import java.io.IOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.FileLockInterruptionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Presents one of hintio's byte-range locks as a {@link FileLock}. It stays in the file's {@link LockTable} from its
 * creation until it is released or given up.
 */
final class ProviderLock extends FileLock {
    private static final long FIRST_PAUSE_NANOS = 100_000;
    private static final long LONGEST_PAUSE_NANOS = 20_000_000;

    final ChannelFile file;

    private volatile boolean held;

    ProviderLock(FileChannel channel, ChannelFile file, long position, long size, boolean shared) {
        super(channel, position, toEndIfZero(position, size), permitted(file, shared));
        this.file = file;
        file.addLock(this);
    }

    ProviderLock(AsynchronousFileChannel channel, ChannelFile file, long position, long size, boolean shared) {
        super(channel, position, toEndIfZero(position, size), permitted(file, shared));
        this.file = file;
        file.addLock(this);
    }

    private static long toEndIfZero(long position, long size) {
        return size == 0 ? Long.MAX_VALUE - Math.max(position, 0) : size;
    }

    private static boolean permitted(ChannelFile file, boolean shared) {
        if (shared) {
            file.requireReadable();
        } else {
            file.requireWritable();
        }
        return shared;
    }

    /** Tries once to take the lock. Returns it, or null if another program holds a conflicting one. */
    @Nullable
    FileLock tryAcquire() throws IOException {
        return acquireUnless(() -> true);
    }

    /**
     * Tries again and again to take the lock, and returns null once the caller gives up. It polls because nothing could
     * end a system call that waits for the lock.
     */
    @Nullable
    FileLock acquireUnless(BooleanSupplier givenUp) throws IOException {
        try {
            BufferedChannels.emptyAll();
            for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
                held = file.tryLock(position(), size(), !isShared());
                if (held) {
                    // Other threads may have read ahead during the wait.
                    BufferedChannels.emptyAll();
                    return this;
                }
                if (pause == FIRST_PAUSE_NANOS) {
                    file.refuseOverlapWithJdk(position(), size(), !isShared());
                }
                if (givenUp.getAsBoolean()) {
                    return null;
                }
                LockSupport.parkNanos(pause);
                if (Thread.currentThread().isInterrupted()) {
                    acquiredBy().close();
                    throw new FileLockInterruptionException();
                }
            }
        } catch (IOException failure) {
            throw acquiredBy().isOpen() || failure instanceof FileLockInterruptionException
                    ? failure
                    : new AsynchronousCloseException();
        } finally {
            if (!held) {
                file.removeLock(this);
            }
        }
    }

    @Override
    public boolean isValid() {
        return held && file.isOpen();
    }

    @Override
    public synchronized void release() throws IOException {
        file.requireOpen();
        if (held) {
            BufferedChannels.emptyAll();
            try {
                file.unlock(position(), size());
            } finally {
                held = false;
                file.removeLock(this);
            }
        }
    }
}
