package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/**
 * Holds the one {@link HintIO} that all file systems in a JVM share, since Hadoop makes and closes many of them. Its
 * threads are daemons.
 */
final class SharedIO {
    private static @Nullable HintIO instance;

    private SharedIO() {}

    static synchronized HintIO get() {
        if (instance == null) {
            Settings settings = Settings.fromEnvironment();
            instance = HintIO.builder().settings(settings).build();
            // Other shutdown hooks may still write files, so the instance normally stays open. HINTIO_STATS needs a
            // close to print the counters, so close it then, but only after Hadoop has closed its file systems.
            if (settings.get(Setting.bool("STATS", false, ""))
                    && !ShutdownHookManager.get().isShutdownInProgress()) {
                ShutdownHookManager.get().addShutdownHook(instance::close, FileSystem.SHUTDOWN_HOOK_PRIORITY - 1);
            }
        }
        return instance;
    }
}
