package io.hintio.bridge.internal.libc;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Pin;
import java.nio.file.Files;
import java.nio.file.Path;

/** An {@code O_PATH} descriptor. Its entry in {@code /proc} lets any call that takes a path go through it. */
record LinuxPin(int descriptor, Path path) implements Pin {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final int O_PATH = 0x200000;
    private static final int O_DIRECTORY = System.getProperty("os.arch").equals("aarch64") ? 0x4000 : 0x10000;

    static boolean isAvailable() {
        return Files.isDirectory(DESCRIPTORS);
    }

    /** Blocks. */
    static Pin of(Path path, Kind kind) {
        int flags = O_PATH
                | Linux.O_CLOEXEC
                | (kind == Kind.NO_LINK ? 0 : O_DIRECTORY)
                | (kind == Kind.DIRECTORY_OR_LINK ? 0 : Linux.O_NOFOLLOW);
        int descriptor = (int) Linux.check(Libc.open(Linux.cString(path), flags, 0));
        try {
            if (kind == Kind.NO_LINK && Stat.asCached(descriptor).isLink()) {
                throw new HintIOException(Errno.ELOOP);
            }
            return new LinuxPin(descriptor, DESCRIPTORS.resolve(Integer.toString(descriptor)));
        } catch (RuntimeException | OutOfMemoryError useless) {
            Libc.close(descriptor);
            throw useless;
        }
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
