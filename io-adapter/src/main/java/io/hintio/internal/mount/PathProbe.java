package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.internal.runtime.BlockingPool;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which mount a path leads to now. Each look-up runs on a thread of its own with a timeout, so a hung mount
 * cannot hang the probe. The look-ups bypass the locator's cache, which may be out of date, and the mounts' queues,
 * which may be full. A probe caches its answers, so {@link StrayCalls} makes a new one for each review.
 */
final class PathProbe {
    /** A mount that needs longer for a look-up counts as silent. */
    private static final long PATIENCE_MILLIS = 200;

    private final Mounts mounts;
    private final Namespace kernel;
    private final Set<Mount> asked;
    private final Map<Path, Locator.Found> answers = new HashMap<>();

    /** A name that no client has cached, so that looking it up must reach the server. */
    private final String unknownName =
            ".hintio-" + Long.toHexString(ThreadLocalRandom.current().nextLong());

    private int linksLeft;

    /**
     * How far a path could be followed.
     *
     * @param from the shortest prefix of the path that leads to this mount, such that the rest of the path stays on it
     * @param silent whether the mount left a look-up unanswered
     */
    record End(Path from, Mount mount, boolean silent) {}

    private record Step(Path real, boolean silent) {}

    /**
     * All probes share {@code asked}, the set of mounts with an unanswered look-up. Such a mount counts as silent and
     * is not asked again, so a hung mount ties up only one probe thread.
     */
    PathProbe(Mounts mounts, Namespace kernel, Set<Mount> asked) {
        this.mounts = mounts;
        this.kernel = kernel;
        this.asked = asked;
    }

    /**
     * Follows the path of a directory, one component at a time. If the path ends on a mount other than the expected
     * one, this also checks whether that mount answers. Blocks.
     */
    End follow(Path directory, Mount expected) {
        linksLeft = Locator.MAX_LINKS;
        Path given = requireNonNull(directory.getRoot());
        Step step = new Step(given, false);
        End end = new End(given, mounts.holding(given), false);
        for (Path name : directory) {
            given = given.resolve(name);
            step = enter(step.real, name);
            Mount mount = mounts.holding(step.real);
            end = new End(mount == end.mount ? end.from : given, mount, step.silent);
            if (step.silent) {
                return end;
            }
        }
        return end.mount == expected ? end : new End(end.from, end.mount, !answersIn(step.real));
    }

    /** Whether the storage answers a look-up in this directory, whose path must be free of links. Blocks. */
    boolean answersIn(Path real) {
        return lookUp(real.resolve(unknownName)) != null;
    }

    private Step enter(Path parent, Path name) {
        Path real = Locator.step(parent, name);
        if (!real.endsWith(name) || mounts.at(real) != null) {
            return new Step(real, false);
        }
        Locator.Found found = lookUp(real);
        Path link = found == null ? null : found.link();
        if (link == null || linksLeft-- <= 0) {
            return new Step(real, found == null);
        }
        Step step = new Step(requireNonNull(link.getRoot()), false);
        for (int i = 0; i < link.getNameCount() && !step.silent; i++) {
            step = enter(step.real, link.getName(i));
        }
        return step;
    }

    /** Null if the mount is silent. */
    private Locator.@Nullable Found lookUp(Path real) {
        Locator.Found known = answers.get(real);
        Mount mount = mounts.holding(real);
        if (known != null || !asked.add(mount)) {
            return known;
        }
        CompletableFuture<Locator.@Nullable Found> answer = new CompletableFuture<>();
        try {
            BlockingPool.newThread(() -> answer.complete(ask(mount, real))).start();
        } catch (OutOfMemoryError noThread) {
            asked.remove(mount);
            throw noThread;
        }
        Locator.Found found = answer.completeOnTimeout(null, PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        if (found != null) {
            answers.put(real, found);
        }
        return found;
    }

    private Locator.Found ask(Mount mount, Path real) {
        try {
            return Locator.lookUp(real, () -> kernel.readLink(real));
        } finally {
            asked.remove(mount);
        }
    }
}
