package io.hintio.internal.mount;

import io.hintio.spi.Volume;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How far this host's view of a mount can be trusted to agree with other hosts'. It is derived from the mount's type
 * and options, so that the layers above need not know those.
 *
 * @param cachesMayBeStale whether the client may keep names, sizes or bytes that another host has changed
 * @param remembersNames whether the client resolves a name from its cache for many seconds, even in an open
 * @param writesHideOthers whether the client may miss another host's write that comes close in time to its own. It then
 *     keeps cached pages that lack the other host's bytes, even after a close and a new open.
 * @param locksRefreshBytes whether taking a lock is enough to see the bytes that other hosts have written
 * @param sharesInodeNumbers whether a file has the same inode number on every host
 * @param ignoresNoReplace whether the client accepts {@code RENAME_NOREPLACE} but may still replace a file that another
 *     host has created
 * @param directWritesAreUnsafe whether a direct write that fails makes the kernel cut the file back to the size that
 *     this host last saw, as {@code fuse_direct_IO} does
 * @param localLocks why byte-range locks work only within this host; empty if they work across hosts
 */
public record Coherence(
        boolean cachesMayBeStale,
        boolean remembersNames,
        boolean writesHideOthers,
        boolean locksRefreshBytes,
        boolean sharesInodeNumbers,
        boolean ignoresNoReplace,
        boolean directWritesAreUnsafe,
        String localLocks) {
    /** For storage without a mount. The kernel caches nothing of it, and the driver keeps its own cache coherent. */
    static final Coherence KEPT_BY_DRIVER = new Coherence(false, false, false, true, true, false, false, "");

    static final String BEEGFS_GLOBAL_LOCKS = "tuneUseGlobalFileLocks";

    /** File systems whose servers invalidate the clients' caches before anything changes. */
    private static final Set<String> COHERENT = Set.of("lustre", "gpfs", "ceph");

    private static final Map<String, List<String>> LOCAL_LOCK_OPTIONS = Map.of(
            "nfs", List.of("nolock", "local_lock=all", "local_lock=posix"),
            "lustre", List.of("localflock"),
            "cifs", List.of("nobrl"),
            "smb3", List.of("nobrl"));

    /** File systems that do not pass locks to their server, so a lock works only within one host. */
    private static final Set<String> WITHOUT_LOCKS = Set.of("fuse.sshfs", "fuse.s3fs", "fuse.gcsfuse", "fuse.rclone");

    static Coherence of(Volume volume) {
        boolean nfs = volume.type().equals("nfs");
        boolean cephFuse = volume.mountType().equals("fuse.ceph-fuse");
        boolean coherent = volume.isLocal() || COHERENT.contains(volume.type());
        return new Coherence(
                !coherent,
                nfs && !volume.options().contains("lookupcache=none"),
                nfs,
                !volume.type().equals("fuse"),
                nfs
                        || cephFuse
                        || COHERENT.contains(volume.type())
                        || volume.type().equals("beegfs"),
                cephFuse,
                volume.type().equals("fuse"),
                localLocks(volume));
    }

    private static String localLocks(Volume volume) {
        for (String option : LOCAL_LOCK_OPTIONS.getOrDefault(volume.type(), List.of())) {
            if (volume.options().contains(option)) {
                return "the mount has the option " + option;
            }
        }
        if (volume.type().equals("beegfs") && !volume.options().contains(BEEGFS_GLOBAL_LOCKS)) {
            return "the BeeGFS client does not have " + BEEGFS_GLOBAL_LOCKS;
        }
        return WITHOUT_LOCKS.contains(volume.mountType())
                ? volume.mountType() + " does not pass locks to its server"
                : "";
    }
}
