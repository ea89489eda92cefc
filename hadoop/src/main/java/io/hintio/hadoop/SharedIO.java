package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.core.Setting;
import io.hintio.core.Settings;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** The one {@link HintIO} of a JVM's file systems, of which Hadoop makes and closes many. Its threads are daemons. */
final class SharedIO {
    private static @Nullable HintIO instance;

    private SharedIO() {}

    static synchronized HintIO get() {
        if (instance == null) {
            Settings settings = Settings.fromEnvironment();
            instance = HintIO.builder().settings(settings).build();
            // Other shutdown hooks may still write files, so it is closed only to get the summary, and late.
            if (settings.get(Setting.bool("STATS", false, ""))
                    && !ShutdownHookManager.get().isShutdownInProgress()) {
                ShutdownHookManager.get().addShutdownHook(instance::close, FileSystem.SHUTDOWN_HOOK_PRIORITY - 1);
            }
        }
        return instance;
    }
}
