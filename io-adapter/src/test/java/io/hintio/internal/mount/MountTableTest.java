package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
        "beegfs, tuneUseGlobalFileLocks, a lock belongs to the whole process",
        "ext4, nolock,"
    })
    void locksThatExcludeOnlyOneHostAreKnownByTheirCause(String type, String option, String cause) {
        String localLocks = TrustTable.of(new Volume(type, 4096, 1, type, Set.of(option)), SiteTrust.NONE)
                .localLocks();

        assertThat(localLocks).matches(cause == null ? "" : ".* " + cause);
    }

    /** Each client is two digits: its {@code tuneUseGlobalFileLocks} and its {@code sysCreateHardlinksAsSymlinks}. */
    @ParameterizedTest
    @CsvSource({
        "00, locks-between-handles+exclusive-link",
        "10, locks-between-hosts+exclusive-link",
        "01, locks-between-handles",
        "10 11, locks-between-hosts",
        "00 10, exclusive-link",
        "'', ''"
    })
    void beegfsIsTrustedWithWhatAllItsClientsAreSetToGive(String settings, String trusted, @TempDir Path clients)
            throws IOException {
        for (String client : settings.isEmpty() ? new String[0] : settings.split(" ", -1)) {
            Files.writeString(
                    Files.createDirectory(clients.resolve(client)).resolve("config"),
                    "logLevel = 3\ntuneUseGlobalFileLocks = " + client.charAt(0) + "\nsysCreateHardlinksAsSymlinks = "
                            + client.charAt(1) + "\n");
        }
        Volume volume = new Volume("beegfs", 4096, 1, "beegfs", MountTable.beegfsOptions(clients));

        Trust trust = TrustTable.of(volume, SiteTrust.NONE);

        assertThat(Property.words(
                        Stream.of(Property.values()).filter(trust::has).toList()))
                .isEqualTo(trusted);
    }
}
