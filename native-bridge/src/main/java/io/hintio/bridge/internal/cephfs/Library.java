package io.hintio.bridge.internal.cephfs;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.hintio.core.spi.UnavailableException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loads libcephfs, once for the process, at its first use: it takes too long to load in every start. This class itself
 * loads even if JNA is missing.
 */
final class Library {
    private static final String FILE = "libcephfs.so.2";

    /** Without {@code RTLD_GLOBAL}, so that its C++ symbols cannot replace those of libraries that are loaded later. */
    private static final int RTLD_LAZY = 1;

    /** JNA unloads a library that nothing refers to. */
    private static @Nullable Object loaded;

    private Library() {}

    /** Blocks. */
    static synchronized void load() throws UnavailableException {
        if (loaded != null) {
            return;
        }
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        if (!system.equals("Linux") || !Set.of("amd64", "aarch64").contains(architecture)) {
            throw new UnavailableException(
                    "it needs Linux on x86-64 or aarch64, not " + system + " on " + architecture, "mount CephFS");
        }
        try {
            NativeLibrary library =
                    NativeLibrary.getInstance(FILE, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, RTLD_LAZY));
            Native.register(LibCephFs.class, library);
            loaded = library;
        } catch (LinkageError missing) {
            // JNA goes on to list every place where it looked.
            String cause = String.valueOf(missing.getMessage()).lines().limit(2).reduce("", (a, b) -> a + " " + b);
            throw new UnavailableException(
                    FILE + " cannot be loaded through JNA:" + cause,
                    "install the package libcephfs2, version 16 or later",
                    missing);
        }
    }
}
