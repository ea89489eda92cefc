package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.mount.HiddenCaches;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.mount.Property;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.mount.Trust;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Platform;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Drops what this host has cached of one file, so that it sees the size and the bytes that other hosts gave it. It does
 * nothing where the cache cannot be stale. Its methods block.
 */
final class CacheRefresh {
    private final OpenFile file;

    /** For a driver that cannot refresh. It stays open with the file, since its close would drop the JDK's locks. */
    private volatile Platform.@Nullable FileCache borrowed;

    CacheRefresh(OpenFile file) {
        this.file = file;
    }

    void ifNeeded() {
        FileSpec spec = file.spec();
        if (!spec.cacheMayGoStale() || !file.isRegular()) {
            return;
        }
        if (spec.mount().trust().has(Trait.CACHES_OUTSIDE_KERNEL)) {
            HiddenCaches.relist(
                    spec.mount(), spec.driver().namespace(), file.descriptors().path());
        }
        inKernel();
    }

    /** Leaves out the caches outside the kernel, which every open has dealt with before it reaches the file. */
    void atOpen(boolean startsEmpty) {
        FileSpec spec = file.spec();
        if (!spec.mount().trust().has(Property.FRESH_BYTES)
                && (spec.ranks() > 1 || (!startsEmpty && mayKeepOldBytes(spec)))) {
            inKernel();
        }
    }

    /** Even a sole handle can find old pages, since others may have had the file open before it. */
    private static boolean mayKeepOldBytes(FileSpec spec) {
        Trust trust = spec.mount().trust();
        if (spec.isSoleHandle()) {
            // A reader has the client's own check, as under the JDK. A writer could put old bytes back on the server.
            return trust.has(Trait.MISSES_QUICK_CHANGES)
                    || (!spec.has(Mode.READ) && !trust.has(Trait.OPENS_REFRESH_BYTES));
        }
        // Where each transfer takes a lock, that drops the pages.
        return !trust.has(Trait.OPENS_REFRESH_BYTES)
                || (trust.has(Trait.WRITES_HIDE_OTHERS) && !spec.locking().offered());
    }

    /** Drops the kernel's cache, whether or not it can be stale. */
    void inKernel() {
        if (!file.isRegular()) {
            return;
        }
        file.spec().mount().count(NameCall.REFRESH, 1);
        try {
            Controls.performPatiently(file.descriptors().buffered()::refresh);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EOPNOTSUPP)) {
                throw failure;
            }
            Controls.performPatiently(this::withoutDriver);
        }
    }

    /** Refreshes for the new holder of a lock, unless taking the lock has done that. */
    void afterLock() {
        if (!file.spec().mount().trust().has(Trait.LOCKS_REFRESH_BYTES)) {
            ifNeeded();
        }
    }

    /**
     * Drops the cache through native code. That opens the file again by its path, which works because all descriptors of
     * a file share one cache. Without native code, asking for the size is all that can be done.
     */
    private void withoutDriver() throws IOException {
        Platform platform = file.resources().platform();
        if (platform == null) {
            file.descriptors().buffered().size();
            return;
        }
        Platform.FileCache cache = borrow(platform);
        if (cache != null) {
            cache.drop();
        }
    }

    private synchronized Platform.@Nullable FileCache borrow(Platform platform) {
        if (borrowed == null) {
            borrowed = platform.openCache(file.descriptors().path());
        }
        return borrowed;
    }

    /** Whether {@link #close} has anything to do. It does not block. */
    boolean holdsDescriptor() {
        return borrowed != null;
    }

    void close() {
        Platform.FileCache cache = borrowed;
        if (cache != null) {
            cache.close();
        }
    }
}
