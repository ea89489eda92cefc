package io.hintio.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real server, with the options that its two clients mount it with. Most exist only inside a {@link Guest}. */
public enum Storage {
    CEPHFS,
    /** With the kernel's page cache, which keeps what another client has changed. */
    CEPHFS_CACHED,
    /** Through the {@code cephfs} driver on both clients. */
    CEPHFS_UNMOUNTED,
    /** Through the {@code cephfs} driver on one client, and a mount on the other. */
    CEPHFS_UNMOUNTED_ON_A,
    CEPHFS_UNMOUNTED_ON_B,
    KERNEL_CEPHFS,
    SMB,
    GLUSTERFS,
    NFS4("vers=4.2"),
    NFS3("vers=3"),
    /** The clients ask the server as seldom as they can be made to. */
    NFS4_NOCTO("vers=4.2,nocto,actimeo=3600"),
    NFS3_NOCTO("vers=3,nocto,actimeo=3600"),
    NFS4_POSITIVE("vers=4.2,lookupcache=positive"),
    /** An NFS 4 client ignores this option. */
    NFS3_LOCAL_LOCK("vers=3,local_lock=all"),
    NFS3_NOLOCK("vers=3,nolock"),
    NFS3_NOLOCK_ON_A("vers=3,nolock", "vers=3"),
    NFS3_NOLOCK_ON_B("vers=3", "vers=3,nolock");

    private final List<String> options;

    Storage(String... optionsOfBothOrEach) {
        options = List.of(optionsOfBothOrEach);
    }

    public boolean isNfs() {
        return !options.isEmpty();
    }

    /** Where it exists, if not on this machine itself. */
    Optional<Guest> guest() {
        return switch (this) {
            case KERNEL_CEPHFS -> Optional.of(Guest.KERNEL_CEPHFS);
            case SMB -> Optional.of(Guest.SMB);
            case GLUSTERFS -> Optional.of(Guest.GLUSTERFS);
            default -> isNfs() ? Optional.of(Guest.NFS) : Optional.empty();
        };
    }

    /** Whether client 0 or 1 goes through the {@code cephfs} driver. */
    public boolean isUnmounted(int client) {
        return this == CEPHFS_UNMOUNTED || this == (client == 0 ? CEPHFS_UNMOUNTED_ON_A : CEPHFS_UNMOUNTED_ON_B);
    }

    /** The NFS mount options of client 0 or 1. */
    public String options(int client) {
        return options.get(client % options.size());
    }

    /** A new, empty directory. Skips the test if the machine cannot run the server. */
    public SharedDirectory directory() {
        return switch (this) {
            case CEPHFS, CEPHFS_UNMOUNTED, CEPHFS_UNMOUNTED_ON_A, CEPHFS_UNMOUNTED_ON_B -> CephFs.directory();
            case CEPHFS_CACHED -> CephFs.directoryWithPageCache();
            case KERNEL_CEPHFS -> below(Path.of("/run/ceph"));
            case SMB -> below(Path.of("/run/smb"));
            case GLUSTERFS -> below(Path.of("/run/glusterfs"));
            default ->
                new SharedDirectory(
                                Path.of("/run/nfs", mountName(0)),
                                Path.of("/run/nfs", mountName(1)),
                                Path.of("/run/export"))
                        .fresh();
        };
    }

    private static SharedDirectory below(Path mounts) {
        return new SharedDirectory(mounts.resolve("a"), mounts.resolve("b"), mounts.resolve("truth")).fresh();
    }

    String mountName(int client) {
        return this + "-" + "ab".charAt(client);
    }

    /** All, or those that {@code -Dstorage} lists. */
    static Stream<Storage> wanted() {
        String names = System.getProperty("storage", "");
        return names.isEmpty()
                ? Stream.of(values())
                : Stream.of(names.split(",")).map(Storage::valueOf);
    }
}
