package io.hintio.internal.mount;

import io.hintio.internal.runtime.BlockingPool;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds calls that are queued on one mount but hang on another, because a directory of their path was replaced with a
 * link. It moves them to the hung mount's queue, so that the healthy mount can go on.
 *
 * <p>It examines only calls that are late. Checking the path before every call would slow all calls, and the link could
 * still appear between the check and the call.
 */
final class StrayCalls {
    static final Duration PERIOD = Duration.ofMillis(200);

    private final Mounts mounts;
    private final Namespace kernel;
    private final Runnable forgetLookUps;
    private final Set<Mount> asked = ConcurrentHashMap.newKeySet();
    private volatile boolean reviewing;

    StrayCalls(Mounts mounts, Namespace kernel, Runnable forgetLookUps) {
        this.mounts = mounts;
        this.kernel = kernel;
        this.forgetLookUps = forgetLookUps;
    }

    /** Called on a timer. Does not block. */
    void check() {
        if (reviewing) {
            return;
        }
        Map<Mount, Set<Path>> suspects = new HashMap<>();
        for (Mount mount : mounts.ofKernel()) {
            Set<Path> directories = mount.queue().suspectDirectories();
            if (!directories.isEmpty()) {
                suspects.put(mount, directories);
            }
        }
        if (!suspects.isEmpty()) {
            reviewing = true;
            try {
                // Use a new thread, since the late calls may hold all of the pool's threads.
                BlockingPool.newThread(() -> review(suspects)).start();
            } catch (OutOfMemoryError noThread) {
                // The timer would never run again if this escaped.
                reviewing = false;
            }
        }
    }

    private void review(Map<Mount, Set<Path>> suspects) {
        try {
            PathProbe probe = new PathProbe(mounts, kernel, asked);
            suspects.forEach((mount, directories) -> mount.queue().divert(detours(probe, mount, directories)));
        } finally {
            reviewing = false;
        }
    }

    private List<Detour> detours(PathProbe probe, Mount mount, Set<Path> directories) {
        List<Detour> detours = new ArrayList<>();
        for (Path directory : directories) {
            PathProbe.End end = probe.follow(directory, mount);
            if (end.mount() == mount) {
                continue;
            }
            // A known detour is checked again and again, but the look-ups from before it need to be dropped only once.
            if (!mount.queue().hasDetourAt(directory)) {
                forgetLookUps.run();
            }
            // Move calls only to a mount that is silent. If the other mount answers, the late call does not hang there,
            // and may have begun before the link appeared.
            Detour detour = new Detour(end.from(), end.mount());
            if (end.silent() && !detours.contains(detour)) {
                detours.add(detour);
            }
        }
        // Move nothing if the calls' own mount is silent too. They may hang there, and would then fill the queue of
        // another mount that is only slow.
        return detours.isEmpty() || probe.answersIn(mount.entry().pointPath()) ? detours : List.of();
    }
}
