package io.hintio.internal.mount;

import io.hintio.spi.Volume;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How far this host's view of a mount can be trusted to agree with other hosts'. It follows from the mount's type and
 * options, and nothing above the mount needs to know those.
 *
 * @param cachesMayBeStale whether the client may keep names, sizes or bytes that another host has changed
 * @param remembersNames whether it answers for a name from memory for many seconds, even in an open
 * @param writesHideOthers whether it takes another host's write for its own if they come close together, and so keeps
 *     pages without the other's bytes even over a close and an open
 * @param locksRefreshBytes whether taking a lock is enough to see the bytes that other hosts have written
 * @param sharesInodeNumbers whether a file has the same inode number on every host
 * @param ignoresNoReplace whether it accepts {@code RENAME_NOREPLACE} and then replaces another host's file
 * @param directWritesAreUnsafe whether its own cache keeps the old bytes under a direct write, and serves them later
 * @param localLocks why byte-range locks exclude only this host; empty if they exclude all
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
    /** Storage without a mount has no cache in the kernel, and its driver answers for its own. */
    static final Coherence KEPT_BY_DRIVER = new Coherence(false, false, false, true, true, false, false, "");

    static final String BEEGFS_GLOBAL_LOCKS = "tuneUseGlobalFileLocks";

    /** Their servers call the clients' caches back before anything changes. */
    private static final Set<String> COHERENT = Set.of("lustre", "gpfs", "ceph");

    private static final Map<String, List<String>> LOCAL_LOCK_OPTIONS = Map.of(
            "nfs", List.of("nolock", "local_lock=all", "local_lock=posix"),
            "lustre", List.of("localflock"),
            "cifs", List.of("nobrl"),
            "smb3", List.of("nobrl"));

    /** They leave locks to the kernel of each host. */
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
                cephFuse,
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
