package io.hintio.bridge.internal.cephfs;

/** Tells whether the JVM is exiting, and runs a task when it begins to. */
final class JvmExit {
    private final Thread hook;
    private volatile boolean begun;

    JvmExit(Runnable task) {
        hook = new Thread(
                () -> {
                    begun = true;
                    task.run();
                },
                "hintio-cephfs-exit");
    }

    boolean hasBegun() {
        return begun;
    }

    void watch() {
        // The JVM refuses a hook that it already has.
        stopWatching();
        unlessExiting(() -> Runtime.getRuntime().addShutdownHook(hook));
    }

    void stopWatching() {
        unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }

    private void unlessExiting(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException exiting) {
            begun = true;
        }
    }
}
