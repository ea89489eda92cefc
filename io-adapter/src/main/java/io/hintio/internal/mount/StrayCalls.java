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
 * Finds the calls that a new link has led from their mount to one that hangs, and hands them over to that one. To check
 * each path before its call would cost every call and still leave a race. So this looks only at calls that are late.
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
                // The pool's threads may all be held by the very calls in question.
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
            forgetLookUps.run();
            // If the other mount answers, the call does not hang there. It began before its path was changed.
            Detour detour = new Detour(end.from(), end.mount());
            if (end.silent() && !detours.contains(detour)) {
                detours.add(detour);
            }
        }
        // The calls of a mount that hangs itself must not be passed to one that is only slow.
        return detours.isEmpty() || probe.answersIn(mount.entry().pointPath()) ? detours : List.of();
    }
}
