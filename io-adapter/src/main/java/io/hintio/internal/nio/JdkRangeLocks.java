package io.hintio.internal.nio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.FileInfo;
import io.hintio.core.Range;
import io.hintio.internal.runtime.ProcessLocks;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The JDK's byte-range locks on one channel. Everything here blocks. */
final class JdkRangeLocks {
    private final FileChannel channel;
    private final FileInfo.Identity file;
    private final Map<Range, FileLock> held = new ConcurrentHashMap<>();

    JdkRangeLocks(FileChannel channel, FileInfo.Identity file) {
        this.channel = channel;
        this.file = file;
    }

    boolean tryLock(Range range, boolean exclusive) throws IOException {
        if (!ProcessLocks.tryBeginLock(file)) {
            return false;
        }
        FileLock lock = null;
        try {
            lock = channel.tryLock(range.offset(), range.length(), !exclusive);
            if (lock != null) {
                held.put(range, lock);
            }
            return lock != null;
        } catch (OverlappingFileLockException heldInThisJvm) {
            return false;
        } finally {
            if (lock == null) {
                ProcessLocks.endLock(file);
            }
        }
    }

    void unlock(Range range) throws IOException {
        FileLock lock = requireNonNull(held.remove(range));
        try {
            lock.release();
        } finally {
            ProcessLocks.endLock(file);
        }
    }
}
