package io.hintio.spi;

import java.util.Set;

/**
 * The mounted storage under a path.
 *
 * @param type the kernel's name for it, such as {@code ext4}, {@code nfs} or {@code fuse}
 * @param blockSize the transfer size that it prefers
 * @param device its device number, or -1 if that is unknown
 */
public record Volume(String type, long blockSize, long device) {
    private static final Set<String> LOCAL_TYPES = Set.of("ext4", "xfs", "tmpfs");

    /** Whether it is known to answer from this machine's caches without asking a server. */
    public boolean isLocal() {
        return LOCAL_TYPES.contains(type);
    }
}
