package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import org.jspecify.annotations.Nullable;

/**
 * Drops what this host has cached of one file, so that it sees the size and the bytes that other hosts gave it. It does
 * nothing where the cache cannot be stale. An outcome may be told before its method returns.
 */
final class CacheRefresh {
    private final OpenFile file;

    /** For a driver that cannot refresh. It stays open with the file, since its close would drop the JDK's locks. */
    private Platform.@Nullable FileCache borrowed;

    CacheRefresh(OpenFile file) {
        this.file = file;
    }

    static void ifNeeded(OpenFile file, Outcome outcome) {
        if (!isNeeded(file) || !file.spec().mount().trust().has(Trait.CACHES_OUTSIDE_KERNEL)) {
            inKernel(file, outcome);
            return;
        }
        ControlCall.makeByPath(file, "refresh", completion -> relist(file, completion), (ignored, failure) -> {
            if (failure == null) {
                inKernel(file, outcome);
            } else {
                outcome.ended(0, failure);
            }
        });
    }

    /** Leaves out the caches outside the kernel, which every open has dealt with before it reaches the file. */
    static void inKernel(OpenFile file, Outcome outcome) {
        if (!isNeeded(file)) {
            outcome.ended(0, null);
            return;
        }
        file.spec().mount().count(NameCall.REFRESH, 1);
        ControlCall.make(file, "refresh", DriverFile::refresh, (ignored, failure) -> {
            if (failure != null && Failures.is(failure, Errno.EOPNOTSUPP)) {
                ControlCall.makeByPath(file, "refresh", file.cacheRefresh::withoutDriver, outcome);
            } else {
                outcome.ended(0, failure);
            }
        });
    }

    /** Refreshes for the new holder of a lock, unless taking the lock has done that. */
    static void afterLock(OpenFile file, Outcome outcome) {
        if (file.spec().mount().trust().needsRefreshWithout(Trait.LOCKS_REFRESH_BYTES)) {
            ifNeeded(file, outcome);
        } else {
            outcome.ended(0, null);
        }
    }

    private static boolean isNeeded(OpenFile file) {
        return file.spec().cacheMayGoStale() && file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
    }

    private static void relist(OpenFile file, Completion completion) {
        file.resources().blocking().complete(completion, () -> {
            HiddenCaches.relist(
                    file.spec().mount(),
                    file.spec().driver().namespace(),
                    file.descriptors().path());
            return 0;
        });
    }

    /**
     * Drops the cache through native code. That opens the file again by its path, which works because all descriptors of
     * a file share one cache. Without native code, asking for the size is all that can be done.
     */
    private void withoutDriver(Completion completion) {
        Platform platform = file.resources().platform();
        if (platform == null) {
            file.descriptors().buffered().size(completion);
            return;
        }
        file.resources().blocking().complete(completion, () -> {
            Platform.FileCache cache = borrow(platform);
            if (cache != null) {
                cache.drop();
            }
            return 0;
        });
    }

    private synchronized Platform.@Nullable FileCache borrow(Platform platform) {
        if (borrowed == null) {
            borrowed = platform.openCache(file.descriptors().path());
        }
        return borrowed;
    }

    /** Whether {@link #close} has anything to do. Asked when no refresh is in flight. */
    synchronized boolean holdsDescriptor() {
        return borrowed != null;
    }

    void close(Outcome outcome) {
        ControlCall.sparingLocks(
                file,
                file.descriptors().buffered(),
                done -> ControlCall.makeOn(
                        file,
                        "close",
                        completion -> file.resources().blocking().complete(completion, this::free),
                        done),
                outcome);
    }

    private synchronized long free() {
        if (borrowed != null) {
            borrowed.close();
            borrowed = null;
        }
        return 0;
    }
}
