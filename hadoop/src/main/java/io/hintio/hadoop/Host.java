package io.hintio.hadoop;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.util.VersionUtil;
import org.jspecify.annotations.Nullable;

/** The Hadoop that this JVM has, which may be older than the one that this module was compiled with. */
final class Host {
    private static final String OLDEST = "3.3.4";

    private Host() {}

    static boolean isSupported() {
        String version = VersionInfo.getVersion();
        // A repackaged Hadoop may have lost the file that tells its version.
        return !version.matches("\\d.*") || VersionUtil.compareVersions(version.split("-", 2)[0], OLDEST) >= 0;
    }

    static void requireSupported() throws IOException {
        if (!isSupported()) {
            throw new IOException(
                    "hintio needs Hadoop " + OLDEST + " or later, and this is Hadoop " + VersionInfo.getVersion());
        }
    }

    static boolean hasClass(String name) {
        return find(name) != null;
    }

    static boolean hasMethod(String className, String method) {
        Class<?> type = find(className);
        return type != null
                && Arrays.stream(type.getMethods())
                        .anyMatch(found -> found.getName().equals(method));
    }

    private static @Nullable Class<?> find(String name) {
        try {
            return Class.forName(name, false, FileSystem.class.getClassLoader());
        } catch (ClassNotFoundException older) {
            return null;
        }
    }
}
