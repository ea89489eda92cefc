package io.hintio.bridge.internal.libc;

import com.sun.jna.Pointer;
import io.hintio.core.Errno;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.Pin;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.ExtendedAttributes;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code statfs} and raw memory, for the adapter layer. */
public final class LinuxPlatform implements Platform {
    private static final int BLOCK_SIZE_OFFSET = 8;
    private static final int MAX_STALE_RETRIES = 100;
    private static final Map<Integer, String> TYPES = Map.ofEntries(
            Map.entry(0xEF53, "ext4"),
            Map.entry(0x58465342, "xfs"),
            Map.entry(0x45584653, "xfs"),
            Map.entry(0x01021994, "tmpfs"),
            Map.entry(0x9123683E, "btrfs"),
            Map.entry(0x2FC12FC1, "zfs"),
            Map.entry(0xF2F52010, "f2fs"),
            Map.entry(0x794C7630, "overlay"),
            Map.entry(0x9FA0, "proc"),
            Map.entry(0x65735546, "fuse"),
            Map.entry(0x6969, "nfs"),
            Map.entry(0xFE534D42, "smb"),
            Map.entry(0x00C36400, "ceph"),
            Map.entry(0x19830326, "beegfs"),
            Map.entry(0x0BD00BD0, "lustre"),
            Map.entry(0x47504653, "gpfs"),
            Map.entry(0xAAD7AAEA, "panfs"));

    /** For the ServiceLoader. */
    public LinuxPlatform() {}

    @Override
    public void load() throws UnavailableException {
        Linux.require();
    }

    @Override
    public Volume volumeOf(Path directory) throws IOException {
        Scratch scratch = Scratch.get();
        for (int tries = 0; Libc.statfs(Linux.cString(directory), scratch.address()) < 0; tries++) {
            int errno = Linux.lastError();
            // NFS answers ESTALE until the client has looked the path up again.
            if ((errno != Errno.ESTALE.number() && errno != Errno.EINTR.number()) || tries == MAX_STALE_RETRIES) {
                throw Linux.failure(errno);
            }
        }
        int magic = scratch.bytes().getInt(0);
        long blockSize = scratch.bytes().getLong(BLOCK_SIZE_OFFSET);
        long device = (Long) Files.getAttribute(directory, "unix:dev");
        return new Volume(TYPES.getOrDefault(magic, "0x" + Integer.toHexString(magic)), blockSize, device);
    }

    @Override
    public @Nullable MountWatch watchMounts() {
        return LinuxMountWatch.open();
    }

    @Override
    public @Nullable FileCache openCache(Path file) {
        // If the name has become a pipe's, a blocking open would wait for a writer.
        int descriptor = Libc.open(Linux.cString(file), Linux.O_RDONLY | Linux.O_NONBLOCK | Linux.O_CLOEXEC, 0);
        return descriptor < 0 ? null : new OpenCache(descriptor);
    }

    private record OpenCache(int descriptor) implements FileCache {
        @Override
        public void drop() {
            PageCache.drop(descriptor);
        }

        @Override
        public void close() {
            Libc.close(descriptor);
        }
    }

    @Override
    public boolean canPin() {
        return LinuxPin.isAvailable();
    }

    @Override
    public Pin pin(Path path, Pin.Kind kind) {
        return LinuxPin.of(path, kind);
    }

    @Override
    public ExtendedAttributes attributes() {
        return LinuxAttributes.CALLS;
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) {
        LinuxAttributes.setTimes(path, modified, accessed);
    }

    @Override
    public ByteBuffer wrap(long address, int length) {
        return new Pointer(address).getByteBuffer(0, length);
    }
}
