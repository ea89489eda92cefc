package io.hintio.provider.internal;

import java.nio.channels.OverlappingFileLockException;
import java.util.ArrayList;
import java.util.List;

/** The locks that this JVM's channels hold or wait for on one file. The JDK lets no two of them overlap. */
final class LockTable {
    private final List<ProviderLock> locks = new ArrayList<>(0);

    synchronized void add(ProviderLock lock) {
        if (locks.stream().anyMatch(other -> other.overlaps(lock.position(), lock.size()))) {
            throw new OverlappingFileLockException();
        }
        locks.add(lock);
    }

    synchronized void remove(ProviderLock lock) {
        locks.remove(lock);
    }

    synchronized void removeAll(List<ProviderLock> forgotten) {
        locks.removeAll(forgotten);
    }

    synchronized List<ProviderLock> of(ChannelFile file) {
        return locks.stream().filter(lock -> lock.file.equals(file)).toList();
    }
}
