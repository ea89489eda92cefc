package io.hintio.bridge.internal.cephfs;

import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Lets one call at a time change a directory's entry. The library counts on a kernel for that: if a rename takes away an
 * entry that another call in flight refers to, it crashes the process. Calls on other entries still go side by side.
 */
final class EntryLocks {
    private static final int COUNT = 1024;

    private final Object[] locks = Stream.generate(Object::new).limit(COUNT).toArray();

    /** Makes the library's call, and gives its result. Blocks. */
    int change(Inode directory, String name, IntSupplier call) {
        return change(directory, name, directory, name, call);
    }

    /** The same for two entries. Every caller takes their locks in the same order. */
    int change(Inode directory, String name, Inode otherDirectory, String otherName, IntSupplier call) {
        int one = indexOf(directory, name);
        int other = indexOf(otherDirectory, otherName);
        synchronized (locks[Math.min(one, other)]) {
            synchronized (locks[Math.max(one, other)]) {
                return call.getAsInt();
            }
        }
    }

    private static int indexOf(Inode directory, String name) {
        return Math.floorMod(31 * Long.hashCode(directory.attributes().number()) + name.hashCode(), COUNT);
    }
}
