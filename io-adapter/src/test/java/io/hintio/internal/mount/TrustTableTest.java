package io.hintio.internal.mount;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.Settings;
import io.hintio.spi.Volume;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrustTableTest {
    @ParameterizedTest
    @ValueSource(strings = {"fuse.juicefs", "fuse", "fuse.sshfs", "fuse.s3fs", "gpfs", "gfs2", "9p", "unknown"})
    void storageWithNoEntryIsTrustedWithNothing(String type) {
        Trust trust = trust(type, "rw", "");

        assertThat(Property.values()).noneMatch(trust::has);
        assertThat(trust.has(Trait.OPENS_REFRESH_BYTES)).isFalse();
        assertThat(trust.has(Trait.LOCKS_REFRESH_BYTES)).isFalse();
        assertThat(trust.describe()).isEqualTo("nothing: hintio has no entry for " + type);
        assertThat(trust.localLocks()).contains(type);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ext4", "ext2", "xfs", "tmpfs", "overlay", "vfat", "squashfs", "fuseblk"})
    void storageOfOneHostIsTrustedWithEverything(String type) {
        assertThat(Property.values()).allMatch(trust(type, "rw", "")::has);
    }

    @Test
    void aSiteAddsToTheEntryOfOneTypeOnly() {
        String site = "gpfs=fresh-names+exclusive-link, fuse.glusterfs = atomic-append,gpfs=FRESH-BYTES";

        assertThat(trust("gpfs", "rw", site).describe()).isEqualTo("fresh-names+fresh-bytes+exclusive-link");
        assertThat(trust("fuse.glusterfs", "rw", site).describe())
                .isEqualTo(trust("fuse.glusterfs", "rw", "").describe() + "+atomic-append");
        assertThat(trust("fuse.other", "rw", site).describe()).startsWith("nothing");
    }

    @Test
    void aMountOptionOutweighsTheSitesWord() {
        assertThat(trust("nfs", "nolock", "nfs=locks-between-hosts").localLocks())
                .contains("nolock");
        assertThat(trust("cifs", "nobrl", "cifs=locks-between-hosts").localLocks())
                .contains("nobrl");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gpfs", "gpfs=", "=fresh-names", "gpfs=fresh", "gpfs=fresh-names+", "a=b=fresh-names"})
    void aSettingThatCannotBeReadIsRefused(String site) {
        assertThatThrownBy(() -> trust("gpfs", "rw", site)).hasMessageContaining("HINTIO_TRUST=" + site);
    }

    private static Trust trust(String mountType, String option, String site) {
        Volume volume = new MountEntry(1, 0, "/mnt", mountType, "", "0:50", Set.of(option)).volume();
        return TrustTable.of(volume, Settings.of(Map.of("HINTIO_TRUST", site)).get(SiteTrust.SETTING));
    }
}
