package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;

/** Drops what this host has cached of a file, so that it sees the size and the bytes that other hosts gave it. */
final class CacheRefresh {
    private CacheRefresh() {}

    /** Does nothing where the cache cannot be stale. The outcome may be told before this returns. */
    static void ifNeeded(OpenFile file, Outcome outcome) {
        if (!file.spec().cacheMayGoStale() || file.descriptors().buffered().kind() != DriverFile.Kind.REGULAR) {
            outcome.ended(0, null);
            return;
        }
        if (file.spec().mount().trust().has(Trait.CACHES_OUTSIDE_KERNEL)) {
            ControlCall.makeByPath(file, "refresh", completion -> relist(file, completion), (ignored, failure) -> {
                if (failure == null) {
                    dropKernelsCache(file, outcome);
                } else {
                    outcome.ended(0, failure);
                }
            });
        } else {
            dropKernelsCache(file, outcome);
        }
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

    private static void dropKernelsCache(OpenFile file, Outcome outcome) {
        file.spec().mount().count(NameCall.REFRESH, 1);
        ControlCall.make(file, "refresh", DriverFile::refresh, (ignored, failure) -> {
            if (failure != null && Failures.is(failure, Errno.EOPNOTSUPP)) {
                ControlCall.sparingLocks(
                        file,
                        file.descriptors().buffered(),
                        done -> ControlCall.makeByPath(file, "refresh", completion -> byName(file, completion), done),
                        outcome);
            } else {
                outcome.ended(0, failure);
            }
        });
    }

    /**
     * Drops the cache through native code, for a driver that cannot do it. This opens the file again by its path, which
     * works because all descriptors of a file share one cache.
     */
    private static void byName(OpenFile file, Completion completion) {
        Platform platform = file.resources().platform();
        if (platform == null) {
            completion.succeed(0);
            return;
        }
        file.resources().blocking().complete(completion, () -> {
            platform.refresh(file.descriptors().path());
            return 0;
        });
    }
}
