package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountTableTest {
    @Test
    void listsTheMountsThatAPathCanReach() {
        List<MountEntry> mounts = MountTable.parse("""
                26 32 0:24 / /proc rw - proc proc rw
                32 2 254:1 / / rw,relatime shared:1 master:2 - ext4 /dev/vda1 rw
                40 32 0:50 / /my\\040home rw - autofs auto.home rw
                41 40 0:351 / /my\\040home ro - nfs4 server:/export rw,vers=4.2,local_lock=all
                50 32 0:60 / /data/covered rw - tmpfs tmpfs rw
                51 32 0:61 / /data rw - fuse.ceph-fuse ceph-fuse rw
                """);

        assertThat(mounts).extracting(MountEntry::point).containsExactlyInAnyOrder("/", "/proc", "/my home", "/data");
        assertThat(mounts)
                .filteredOn(MountEntry::holdsData)
                .extracting(MountEntry::volume)
                .containsExactly(
                        new Volume("ext4", -1, 0xFE01, "ext4", Set.of("rw", "relatime")),
                        new Volume("nfs", -1, 0x10005F, "nfs4", Set.of("ro", "rw", "vers=4.2", "local_lock=all")),
                        new Volume("fuse", -1, 61, "fuse.ceph-fuse", Set.of("rw")));
    }

    @ParameterizedTest
    @CsvSource({
        "nfs, nolock, nolock",
        "nfs, local_lock=all, local_lock=all",
        "nfs, local_lock=posix, local_lock=posix",
        "nfs, local_lock=flock,",
        "nfs, local_lock=none,",
        "lustre, localflock, localflock",
        "lustre, flock,",
        "beegfs, rw, tuneUseGlobalFileLocks",
        "beegfs, tuneUseGlobalFileLocks,",
        "ext4, nolock,"
    })
    void locksThatExcludeOnlyOneHostAreKnownByTheirCause(String type, String option, String cause) {
        String localLocks = TrustTable.of(new Volume(type, 4096, 1, type, Set.of(option)), SiteTrust.NONE)
                .localLocks();

        assertThat(localLocks).matches(cause == null ? "" : ".* " + cause);
    }

    @Test
    void beegfsLocksAreGlobalOnlyIfEveryClientSaysSo(@TempDir Path clients) throws IOException {
        assertThat(MountTable.beegfsLocksAreGlobal(clients)).isFalse();
        Files.writeString(
                Files.createDirectory(clients.resolve("one")).resolve("config"), "a = b\ntuneUseGlobalFileLocks = 1\n");
        assertThat(MountTable.beegfsLocksAreGlobal(clients)).isTrue();
        Files.writeString(
                Files.createDirectory(clients.resolve("two")).resolve("config"), "tuneUseGlobalFileLocks = 0\n");
        assertThat(MountTable.beegfsLocksAreGlobal(clients)).isFalse();
    }
}
