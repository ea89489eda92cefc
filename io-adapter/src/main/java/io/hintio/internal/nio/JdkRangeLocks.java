package io.hintio.internal.nio;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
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

    /**
     * Whether closes of the file wait until these locks are released. That is false for locks that a program takes
     * itself, since it may hold them for any length of time and close the file elsewhere meanwhile.
     */
    private final boolean delayCloses;

    JdkRangeLocks(FileChannel channel, FileInfo.Identity file, boolean delayCloses) {
        this.delayCloses = delayCloses;
        this.channel = channel;
        this.file = file;
    }

    boolean tryLock(Range range, boolean exclusive) throws IOException {
        if (delayCloses && !ProcessLocks.tryBeginLock(file)) {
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
                ended();
            }
        }
    }

    void unlock(Range range) throws IOException {
        FileLock lock = held.remove(range);
        if (lock == null) {
            throw new HintIOException(ErrorClass.ARG, "this file holds no lock on exactly that range");
        }
        try {
            lock.release();
        } finally {
            ended();
        }
    }

    private void ended() {
        if (delayCloses) {
            ProcessLocks.endLock(file);
        }
    }
}
