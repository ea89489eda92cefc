package io.hintio.spi;

import java.util.Set;

/**
 * The mounted storage under a path.
 *
 * @param type the kernel's name for it, such as {@code ext4}, {@code nfs} or {@code fuse}
 * @param blockSize the transfer size that it prefers
 * @param device its device number, or -1 if that is unknown
 * @param mountType the type in the mount table, which may say more, such as {@code nfs4} or {@code fuse.ceph-fuse}
 * @param options the options in the mount table, such as {@code nolock} or {@code vers=4.2}
 */
public record Volume(String type, long blockSize, long device, String mountType, Set<String> options) {
    private static final Set<String> LOCAL_TYPES = Set.of("ext4", "xfs", "tmpfs", "btrfs", "zfs", "f2fs", "overlay");

    /** Copies the options. */
    public Volume {
        options = Set.copyOf(options);
    }

    /** Whether it is known to answer from this machine, without asking a server. */
    public boolean isLocal() {
        return LOCAL_TYPES.contains(type);
    }
}
