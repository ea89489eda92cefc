package io.hintio.bridge.internal.platform;

import com.sun.jna.Pointer;
import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.MoreLibc;
import io.hintio.bridge.internal.libc.PageCache;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.internal.text.Strerror;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.Namespace;
import io.hintio.spi.Volume;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Names, {@code statfs} and raw memory, for the adapter layer. */
public final class LinuxPlatform implements Platform {
    private static final int STATFS_WORDS = 15;
    private static final int MAX_STALE_RETRIES = 100;

    private final LinuxNamespace names = new LinuxNamespace();

    /** For the ServiceLoader. */
    public LinuxPlatform() {}

    @Override
    public void load() throws UnavailableException {
        Linux.require();
        NameCalls.bind();
        Strerror.install(new LibcTexts());
    }

    /** Not a lambda, which would lengthen every start. */
    private static final class LibcTexts implements IntFunction<String> {
        @Override
        public String apply(int errno) {
            return new Pointer(MoreLibc.strerror(errno)).getString(0, System.getProperty("sun.jnu.encoding"));
        }
    }

    @Override
    public Volume volumeOf(Path directory) {
        byte[] path = Linux.cString(directory);
        long[] statfs = new long[STATFS_WORDS];
        for (int tries = 0; Libc.statfs(path, statfs) < 0; tries++) {
            int errno = Linux.lastError();
            // NFS answers ESTALE until the client has looked the path up again.
            if ((errno != Errno.ESTALE.number() && errno != Errno.EINTR.number()) || tries == MAX_STALE_RETRIES) {
                throw Linux.failure(errno);
            }
        }
        String type = typeOf((int) statfs[0]);
        long device = Stat.at(Linux.AT_FDCWD, path, true).identity().device();
        return new Volume(type, statfs[1], device, type, Set.of());
    }

    private static String typeOf(int magic) {
        return switch (magic) {
            case 0xEF53 -> "ext4";
            case 0x58465342, 0x45584653 -> "xfs";
            case 0x01021994 -> "tmpfs";
            case 0x9123683E -> "btrfs";
            case 0x2FC12FC1 -> "zfs";
            case 0xF2F52010 -> "f2fs";
            case 0x794C7630 -> "overlay";
            case 0x9FA0 -> "proc";
            case 0x65735546 -> "fuse";
            case 0x6969 -> "nfs";
            case 0xFE534D42 -> "smb";
            case 0x00C36400 -> "ceph";
            case 0x19830326 -> "beegfs";
            case 0x0BD00BD0 -> "lustre";
            case 0x47504653 -> "gpfs";
            case 0xAAD7AAEA -> "panfs";
            default -> "0x" + Integer.toHexString(magic);
        };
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
    public Namespace names() {
        return names;
    }

    @Override
    public void close() {
        names.close();
    }

    @Override
    public ByteBuffer wrap(long address, int length) {
        return new Pointer(address).getByteBuffer(0, length);
    }
}
