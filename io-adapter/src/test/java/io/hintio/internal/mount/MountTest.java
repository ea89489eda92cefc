package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class MountTest {
    @Test
    void listsTheVisibleMountsThatHoldData() {
        List<Mount> mounts = Mount.parse("""
                32 2 254:1 / / rw,relatime shared:1 master:2 - ext4 /dev/vda1 rw
                26 32 0:24 / /proc rw - proc proc rw
                36 27 0:32 / /sys/fs/cgroup rw - tmpfs tmpfs rw
                40 32 0:50 / /my\\040home rw - autofs auto.home rw
                41 40 0:51 / /my\\040home rw - nfs4 server:/export rw,vers=4.2
                """);

        assertThat(mounts)
                .containsExactly(
                        new Mount("/", "ext4", "/dev/vda1", "254:1"),
                        new Mount("/my home", "nfs4", "server:/export", "0:51"));
        assertThat(mounts.get(1).volume().type()).isEqualTo("nfs");
    }
}
