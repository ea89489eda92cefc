package io.hintio.internal.mount;

import static io.hintio.internal.mount.Property.ATOMIC_APPEND;
import static io.hintio.internal.mount.Property.EXCLUSIVE_LINK;
import static io.hintio.internal.mount.Property.FRESH_BYTES;
import static io.hintio.internal.mount.Property.FRESH_NAMES;
import static io.hintio.internal.mount.Property.LOCKS_BETWEEN_HANDLES;
import static io.hintio.internal.mount.Property.LOCKS_BETWEEN_HOSTS;
import static io.hintio.internal.mount.Trait.CACHES_OUTSIDE_KERNEL;
import static io.hintio.internal.mount.Trait.CLOSES_LATE;
import static io.hintio.internal.mount.Trait.FAILED_DIRECT_WRITES_TRUNCATE;
import static io.hintio.internal.mount.Trait.FAILS_PAST_CACHED_SIZE;
import static io.hintio.internal.mount.Trait.HANGS_ON_PARALLEL_READS;
import static io.hintio.internal.mount.Trait.HANGS_ON_RENAMED_LINKS;
import static io.hintio.internal.mount.Trait.IGNORES_MODES;
import static io.hintio.internal.mount.Trait.IGNORES_SHRINKING;
import static io.hintio.internal.mount.Trait.LOCKS_REFRESH_BYTES;
import static io.hintio.internal.mount.Trait.MISREADS_ACROSS_THE_END;
import static io.hintio.internal.mount.Trait.MISSES_QUICK_CHANGES;
import static io.hintio.internal.mount.Trait.OPENS_REFRESH_BYTES;
import static io.hintio.internal.mount.Trait.RECHECKS_MISSING_NAMES;
import static io.hintio.internal.mount.Trait.SHARES_INODE_NUMBERS;
import static io.hintio.internal.mount.Trait.WRITES_HIDE_OTHERS;

import io.hintio.spi.Volume;
import java.util.EnumSet;
import java.util.Set;

/**
 * What each kind of storage is trusted with. An entry needs evidence: a test with two real clients, which for most is
 * {@code VerificationTest}, or a line of that file system's source. Storage with no entry is trusted with nothing.
 */
final class TrustTable {
    static final String BEEGFS_GLOBAL_LOCKS = "tuneUseGlobalFileLocks";
    static final String BEEGFS_LOCAL_LOCKS = "tuneUseGlobalFileLocks=0";
    static final String BEEGFS_HARD_LINKS = "sysCreateHardlinksAsSymlinks=0";

    /** Like the volumes that are {@linkplain Volume#isLocal local}, these have no second host. */
    private static final Set<String> OF_ONE_HOST = Set.of(
            "bcachefs",
            "devtmpfs",
            "erofs",
            "exfat",
            "fuseblk",
            "hfsplus",
            "hugetlbfs",
            "iso9660",
            "jfs",
            "msdos",
            "nilfs2",
            "ntfs3",
            "proc",
            "ramfs",
            "reiserfs",
            "rootfs",
            "squashfs",
            "sysfs",
            "udf",
            "vfat");

    private static final Trait[] OF_LIBCEPHFS = {
        MISREADS_ACROSS_THE_END, HANGS_ON_PARALLEL_READS, HANGS_ON_RENAMED_LINKS
    };

    private final Volume volume;
    private final Set<Property> provenBySite;

    private TrustTable(Volume volume, Set<Property> provenBySite) {
        this.volume = volume;
        this.provenBySite = provenBySite;
    }

    static Trust of(Volume volume, SiteTrust site) {
        Trust trust = new TrustTable(volume, site.of(volume.mountType())).entry();
        // The kernel does both for every FUSE file system (Linux 6.1, fuse_dentry_revalidate and fuse_direct_IO).
        return volume.type().equals("fuse") ? trust.with(RECHECKS_MISSING_NAMES, FAILED_DIRECT_WRITES_TRUNCATE) : trust;
    }

    /** For storage without a mount. The kernel caches nothing of it, and the seam demands the rest of its driver. */
    static Trust ofUnmounted(Volume volume) {
        Trust trust = Trust.in(EnumSet.allOf(Property.class), "").with(SHARES_INODE_NUMBERS);
        return volume.type().equals("cephfs") ? trust.with(OF_LIBCEPHFS) : trust;
    }

    private Trust entry() {
        if (volume.isLocal() || OF_ONE_HOST.contains(volume.mountType())) {
            // One kernel holds every cache and lock, and checks a new name under its directory's lock (Linux 6.1,
            // fs/namei.c: filename_create and do_renameat2).
            return trusted(Property.values());
        }
        return switch (volume.type().equals("fuse") ? volume.mountType() : volume.type()) {
            case "nfs" -> nfs();
            case "ceph" -> kernelCephFs();
            case "fuse.ceph-fuse" -> cephFuse();
            case "cifs", "smb3", "smb" -> smb();
            case "fuse.glusterfs" -> glusterFs();
            case "lustre" -> lustre();
            case "beegfs" -> beegFs();
            default -> Trust.in(provenBySite, "hintio has no entry for " + volume.mountType());
        };
    }

    /** Tested on Linux 6.1. It refuses RENAME_NOREPLACE, and each client appends at the size that it last saw. */
    private Trust nfs() {
        Trust trust = (has("lookupcache=none")
                        ? trusted(FRESH_NAMES, LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK)
                        : trusted(LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK))
                .with(LOCKS_REFRESH_BYTES, OPENS_REFRESH_BYTES, SHARES_INODE_NUMBERS, WRITES_HIDE_OTHERS);
        trust = volume.mountType().equals("nfs4") ? trust : trust.with(MISSES_QUICK_CHANGES);
        return unlessMountedWith(trust, "nolock", "local_lock=all", "local_lock=posix");
    }

    /**
     * Tested on Linux 6.1. A read goes by the cached size, and past that returns the negative distance to it
     * (fs/ceph/file.c, {@code ceph_sync_read}). Appenders overwrite each other.
     */
    private Trust kernelCephFs() {
        return trusted(FRESH_NAMES, LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK)
                .with(OPENS_REFRESH_BYTES, SHARES_INODE_NUMBERS, FAILS_PAST_CACHED_SIZE, HANGS_ON_RENAMED_LINKS);
    }

    /** Tested on Ceph 16. It accepts RENAME_NOREPLACE without passing it on, and appenders overwrite each other. */
    private Trust cephFuse() {
        return trusted(FRESH_NAMES, LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK)
                .with(OPENS_REFRESH_BYTES, SHARES_INODE_NUMBERS)
                .with(OF_LIBCEPHFS);
    }

    /**
     * Tested on Linux 6.1 with Samba 4.17. The client asks the server to replace at every rename, and not at a link
     * (fs/smb/client/smb2inode.c:307 and 346).
     */
    private Trust smb() {
        Trust trust = trusted(LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK)
                .with(CLOSES_LATE, IGNORES_MODES, RECHECKS_MISSING_NAMES);
        trust = has("cache=none") ? trust : trust.with(IGNORES_SHRINKING);
        return unlessMountedWith(has("serverino") ? trust.with(SHARES_INODE_NUMBERS) : trust, "nobrl");
    }

    /** Tested on GlusterFS 10.3. Two links of one name both succeed if their files lie on different bricks. */
    private Trust glusterFs() {
        return trusted(LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES)
                .with(SHARES_INODE_NUMBERS, CACHES_OUTSIDE_KERNEL, WRITES_HIDE_OTHERS);
    }

    /**
     * Read in Lustre 2.15.0. The server recalls cached names (llite/namei.c:388). Transfers hold extent locks, and an
     * append locks the whole file (llite/vvp_io.c:622). Byte-range locks go to the server under the handle's owner
     * (llite/file.c:4685). The server refuses a link to a taken name (mdt/mdt_reint.c:1459), and the client refuses
     * RENAME_NOREPLACE (llite/namei.c:2114).
     */
    private Trust lustre() {
        Trust trust = trusted(
                        FRESH_NAMES,
                        FRESH_BYTES,
                        LOCKS_BETWEEN_HOSTS,
                        LOCKS_BETWEEN_HANDLES,
                        EXCLUSIVE_LINK,
                        ATOMIC_APPEND)
                .with(SHARES_INODE_NUMBERS);
        return unlessMountedWith(trust, "localflock");
    }

    /**
     * Read in BeeGFS 8.3.1. By default a lock is the kernel's alone (FhgfsOpsFile.c:912). A global lock is the process's:
     * the server knows it by the process id, a refusal by the kernel is ignored (872 and 915), and closing any descriptor
     * drops it (671). The server refuses a link to a taken name (meta/source/storage/DirEntry.cpp:127), but the client may
     * be set to make a symbolic link instead (FhgfsOpsInode.c:1945). It refuses RENAME_NOREPLACE (2272).
     */
    private Trust beegFs() {
        Trust trust = trusted(LOCKS_BETWEEN_HOSTS, LOCKS_BETWEEN_HANDLES, EXCLUSIVE_LINK)
                .with(SHARES_INODE_NUMBERS);
        if (!has(BEEGFS_GLOBAL_LOCKS)) {
            trust = trust.without(LOCKS_BETWEEN_HOSTS, "the BeeGFS client does not have " + BEEGFS_GLOBAL_LOCKS);
        }
        if (!has(BEEGFS_LOCAL_LOCKS)) {
            trust = trust.without(
                    LOCKS_BETWEEN_HANDLES, "under " + BEEGFS_GLOBAL_LOCKS + " a lock belongs to the whole process");
        }
        return has(BEEGFS_HARD_LINKS)
                ? trust
                : trust.without(EXCLUSIVE_LINK, "the BeeGFS client may have sysCreateHardlinksAsSymlinks");
    }

    private Trust trusted(Property... known) {
        Set<Property> all = EnumSet.noneOf(Property.class);
        all.addAll(provenBySite);
        all.addAll(Set.of(known));
        return Trust.in(all, volume.mountType() + " is not known to give that");
    }

    /** These options keep locks within one host, whatever a site has proven on its other mounts of the type. */
    private Trust unlessMountedWith(Trust trust, String... localLockOptions) {
        for (String option : localLockOptions) {
            if (has(option)) {
                return trust.without(LOCKS_BETWEEN_HOSTS, "the mount has the option " + option);
            }
        }
        return trust;
    }

    private boolean has(String option) {
        return volume.options().contains(option);
    }
}
