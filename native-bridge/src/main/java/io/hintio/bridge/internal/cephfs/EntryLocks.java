package io.hintio.bridge.internal.cephfs;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Serialises calls about names as a kernel does, which the library and the server rely on. If a rename removes an entry
 * that another call in flight refers to, the library crashes the process, or the server blocks both calls for ever. So
 * only one call at a time may use a directory entry, and a rename that may change the shape of the tree runs while no
 * other call does.
 */
final class EntryLocks {
    private static final int COUNT = 1024;

    private final Object[] locks = Stream.generate(Object::new).limit(COUNT).toArray();

    /** Fair, so that a stream of look-ups cannot keep a rename waiting. It is taken before any entry's lock. */
    private final ReadWriteLock shape = new ReentrantReadWriteLock(true);

    /** Holds off the renames that change the tree's shape, until the caller unlocks the result. Blocks. */
    Lock keepShape() {
        Lock kept = shape.readLock();
        kept.lock();
        return kept;
    }

    /** Runs the work while no other call about a name does. The caller must not be keeping the shape. Blocks. */
    void alone(Runnable work) {
        shape.writeLock().lock();
        try {
            work.run();
        } finally {
            shape.writeLock().unlock();
        }
    }

    /** Makes the library's call while it holds the lock of this directory entry, and gives its result. Blocks. */
    int using(Inode directory, String name, IntSupplier call) {
        return using(directory, name, directory, name, call);
    }

    /** The same for two entries. Every caller takes their locks in the same order. */
    int using(Inode directory, String name, Inode otherDirectory, String otherName, IntSupplier call) {
        int one = indexOf(directory, name);
        int other = indexOf(otherDirectory, otherName);
        Lock kept = keepShape();
        try {
            synchronized (locks[Math.min(one, other)]) {
                synchronized (locks[Math.max(one, other)]) {
                    return call.getAsInt();
                }
            }
        } finally {
            kept.unlock();
        }
    }

    private static int indexOf(Inode directory, String name) {
        return Math.floorMod(31 * Long.hashCode(directory.attributes().number()) + name.hashCode(), COUNT);
    }
}
