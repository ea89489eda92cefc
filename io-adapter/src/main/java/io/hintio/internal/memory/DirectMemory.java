package io.hintio.internal.memory;

import com.sun.management.HotSpotDiagnosticMXBean;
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
        try {
            return Gauge.USED.getAsLong();
        } catch (LinkageError unmanaged) {
            return 0;
        }
    }

    /** The value of {@code -XX:MaxDirectMemorySize}, or its default. */
    long limitBytes() {
        long limit;
        try {
            limit = Option.maxDirectMemorySize();
        } catch (LinkageError unmanaged) {
            limit = 0;
        }
        return limit > 0 ? limit : Runtime.getRuntime().maxMemory();
    }

    /**
     * In a class of its own, since the JDK's management classes may fail to load: in a trimmed runtime, or where the locale
     * cannot spell the working directory.
     */
    private static final class Option {
        static long maxDirectMemorySize() {
            try {
                HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
                return options == null
                        ? 0
                        : Long.parseLong(
                                options.getVMOption("MaxDirectMemorySize").getValue());
            } catch (IllegalArgumentException otherJvm) {
                return 0;
            }
        }
    }

    /** In a class of its own, so that only a shortage loads the JDK's management classes. */
    private static final class Gauge {
        static final LongSupplier USED = find();

        private static LongSupplier find() {
            for (BufferPoolMXBean pool : ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class)) {
                if (pool.getName().equals("direct")) {
                    return pool::getMemoryUsed;
                }
            }
            return () -> 0;
        }
    }
}
