package io.hintio.storage;

import io.hintio.testing.Guest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The runs in a guest of every test on real storage. The classes themselves make only their runs on ceph-fuse. */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class GuestsTest {
    @TempDir
    Path scratch;

    @TestFactory
    Stream<DynamicTest> nfs() throws IOException {
        return Guest.NFS.run(scratch, Path.of("target", "nfs-guest.log"));
    }

    @TestFactory
    Stream<DynamicTest> kernelCephFs() throws IOException {
        return Guest.KERNEL_CEPHFS.run(scratch, Path.of("target", "kernel-cephfs-guest.log"));
    }

    @TestFactory
    Stream<DynamicTest> smb() throws IOException {
        return Guest.SMB.run(scratch, Path.of("target", "smb-guest.log"));
    }

    @TestFactory
    Stream<DynamicTest> glusterFs() throws IOException {
        return Guest.GLUSTERFS.run(scratch, Path.of("target", "glusterfs-guest.log"));
    }
}
