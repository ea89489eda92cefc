package io.hintio.internal.runtime;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.function.LongSupplier;

/** The JVM's direct memory, which the pool shares with the rest of the program. Tests override it. */
class DirectMemory {
    /** Throws {@link OutOfMemoryError} if there is not enough. */
    ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocateDirect(bytes);
    }

    /** What the whole JVM has allocated and not yet freed, or 0 if it does not tell. */
    long usedBytes() {
        return Gauge.USED.getAsLong();
    }

    /** In a class of its own, so that only a shortage loads the JDK's management classes. */
    private static final class Gauge {
        static final LongSupplier USED = find();

        private static LongSupplier find() {
            if (ModuleLayer.boot().findModule("java.management").isPresent()) {
                for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
                    if (pool.getName().equals("direct")) {
                        return pool::getMemoryUsed;
                    }
                }
            }
            return () -> 0;
        }
    }
}
