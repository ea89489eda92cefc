package io.hintio.internal.mount;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;

/**
 * Gets past what the clients of GlusterFS and SMB keep of a name even when the kernel asks them to look it up again.
 * Every method blocks. A failure of its own calls is left for the call that follows to report.
 */
public final class HiddenCaches {
    private static final Logger LOG = Logs.of(HiddenCaches.class);

    /** GlusterFS's client keeps an answer for one second, and the kernel may keep its copy of that for another. */
    private static final Duration LIFETIME = Duration.ofSeconds(2);

    private static final long POLL_NANOS = 20_000_000;
    private static final long OLDER_KERNELS_CLOSE_SECONDS = 5;

    private HiddenCaches() {}

    /** Whether the mount's client has such caches. */
    public static boolean existOn(Mount mount) {
        return mount.trust().has(Trait.CLOSES_LATE) || mount.trust().has(Trait.CACHES_OUTSIDE_KERNEL);
    }

    /** Makes the next open of the name reach the file that the server has under it, with its present bytes. */
    public static void dropBeforeOpen(Mount mount, Namespace namespace, Path path) {
        if (mount.trust().has(Trait.CLOSES_LATE)) {
            awaitCloseOfOldFile(mount, namespace, path);
        } else {
            dropAttributes(mount, namespace, path);
        }
    }

    /** Makes the next look at a file show the owner, the mode and the size that the server has. */
    public static void dropAttributes(Mount mount, Namespace namespace, Path path) {
        if (mount.trust().has(Trait.CACHES_OUTSIDE_KERNEL) && mayHaveChanged(namespace, path)) {
            relist(mount, namespace, path);
        }
    }

    /** For a name that a call has found taken: whether the client only remembered it, and has now forgotten it. */
    static boolean wasOnlyRemembered(Mount mount, Namespace namespace, Path path) {
        if (!existOn(mount) || hasEntries(namespace, path)) {
            return false;
        }
        relist(mount, namespace, path);
        return !isKnown(namespace, path);
    }

    /** Entries come from the server, so they spare most directories the listing of their parent. */
    private static boolean hasEntries(Namespace namespace, Path path) {
        try {
            if (namespace.stat(path).kind() != FileInfo.Kind.DIRECTORY) {
                return false;
            }
            try (Namespace.Listing entries = namespace.list(path)) {
                return entries.next() != null;
            }
        } catch (IOException | HintIOException gone) {
            return false;
        }
    }

    /**
     * Linux's SMB client gives an open the handle that it already has for the name, if the flags are the same. An open
     * with unusual flags goes to the server, which refuses it if the name has lost the file that this host has a lease
     * on. The client then has to give up the old handle first, which it does a while after the file's last close.
     */
    private static void awaitCloseOfOldFile(Mount mount, Namespace namespace, Path path) {
        long expiry = System.nanoTime() + closeDelay(mount).plus(LIFETIME).toNanos();
        while (failureOf(namespace, path, HiddenCaches::lockBriefly)
                .filter(failure -> Failures.is(failure, Errno.EINVAL, Errno.ENOENT))
                .isPresent()) {
            if (System.nanoTime() - expiry > 0) {
                throw new HintIOException(
                        ErrorClass.IO,
                        "another host has replaced or removed the file, and the SMB client cannot follow the name while this host has the old file open",
                        Errno.EBUSY,
                        null);
            }
            LockSupport.parkNanos(POLL_NANOS);
            namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
        }
    }

    private static Duration closeDelay(Mount mount) {
        return Duration.ofSeconds(mount.volume().options().stream()
                .filter(option -> option.matches("closetimeo=\\d{1,9}"))
                .mapToLong(option -> Long.parseLong(option.substring(option.indexOf('=') + 1)))
                .findAny()
                .orElse(OLDER_KERNELS_CLOSE_SECONDS));
    }

    /** Keeps the probe's own handle from being closed late (fs/smb/client/file.c, {@code CIFS_INO_CLOSE_ON_LOCK}). */
    private static void lockBriefly(FileChannel channel) {
        try {
            channel.tryLock(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2, Long.MAX_VALUE), 1, true);
        } catch (IOException | OverlappingFileLockException refused) {
            LOG.debug("The probe's lock was refused", refused);
        }
    }

    /**
     * Spares most opens the listing of their directory. The answer to a sync carries the file's attributes, which
     * GlusterFS's client then takes for its cache. If those show no change of late, nothing cached can be out of date.
     */
    private static boolean mayHaveChanged(Namespace namespace, Path path) {
        Optional<Instant> cached = changeTime(path);
        if (cached.isEmpty()) {
            return false;
        }
        if (failureOf(namespace, path, channel -> channel.force(false)).isPresent()) {
            return true;
        }
        namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
        return !changeTime(path).equals(cached)
                || cached.get().isAfter(Instant.now().minus(LIFETIME));
    }

    private static Optional<Instant> changeTime(Path path) {
        try {
            return Optional.of(((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS)).toInstant());
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    /**
     * Lists the name's directory as far as the name. GlusterFS's client answers everything else from its caches, but
     * corrects them by what a listing brings (md-cache.c and quick-read.c, {@code readdirp_cbk}). Where the listing
     * cannot help, this waits until the caches have expired.
     */
    public static void relist(Mount mount, Namespace namespace, Path path) {
        Path parent = path.getParent();
        if (parent == null || !isKnown(namespace, path)) {
            return;
        }
        mount.count(NameCall.REFRESH, 1);
        long expiry = System.nanoTime() + LIFETIME.toNanos();
        boolean listed = false;
        try (Namespace.Listing entries = namespace.list(parent)) {
            Namespace.Entry entry;
            while (!listed && System.nanoTime() - expiry < 0 && (entry = entries.next()) != null) {
                listed = path.endsWith(entry.path().getFileName());
            }
        } catch (IOException | HintIOException failure) {
            LOG.debug("{} cannot be listed", parent, failure);
        }
        while (isKnown(namespace, path) && !listed && System.nanoTime() - expiry < 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    /**
     * Waits until GlusterFS's client has forgotten the path, unless that already leads to this inode. No listing corrects
     * a directory of the path that another host has renamed.
     */
    public static void awaitInode(Mount mount, Namespace namespace, Path path, long inode) {
        if (mount.trust().has(Trait.CACHES_OUTSIDE_KERNEL) && !leadsTo(namespace, path, inode)) {
            long expiry = System.nanoTime() + LIFETIME.toNanos();
            while (System.nanoTime() - expiry < 0) {
                LockSupport.parkNanos(POLL_NANOS);
            }
        }
    }

    private static boolean leadsTo(Namespace namespace, Path path, long inode) {
        try {
            return namespace.statTarget(path).identity().inode() == inode;
        } catch (IOException | HintIOException missing) {
            return false;
        }
    }

    private static boolean isKnown(Namespace namespace, Path path) {
        namespace.refresh(path, Namespace.Doubt.MAY_HAVE_CHANGED);
        return Files.exists(path, NOFOLLOW_LINKS);
    }

    private interface Probe {
        void on(FileChannel channel) throws IOException;
    }

    /** Opens the file for the probe. There is no failure if this host knows no regular file by that name. */
    private static Optional<IOException> failureOf(Namespace namespace, Path path, Probe probe) {
        FileInfo found;
        try {
            found = namespace.stat(path);
        } catch (IOException | HintIOException missing) {
            return Optional.empty();
        }
        if (found.kind() != FileInfo.Kind.FILE) {
            return Optional.empty();
        }
        ProcessLocks.Close close = ProcessLocks.tryBeginClose(Optional.of(found.identity()));
        if (close == null) {
            return Optional.of(new IOException("closing the probe would drop a lock that hintio holds"));
        }
        try (FileChannel channel = FileChannel.open(path, READ, SYNC, NOFOLLOW_LINKS)) {
            probe.on(channel);
            return Optional.empty();
        } catch (IOException failure) {
            LOG.debug("{} cannot be probed", path, failure);
            return Optional.of(failure);
        } finally {
            close.end();
        }
    }
}
