package io.hintio.bridge.internal.beegfs;

import com.sun.jna.Pointer;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A BeeGFS with 8 targets, which behaves as its client's {@code FhgfsOpsIoctl.c} does. The files are ordinary ones. */
final class StandIn implements SystemCalls {
    private static final int TARGETS = 8;

    Pattern ofDirectory = new Pattern(512 << 10, 4, 0);

    final Map<Path, Pattern> patterns = new HashMap<>();
    final Map<Integer, Path> descriptors = new HashMap<>();

    /** The files and directories of which a descriptor was closed, which drops the process's locks on them. */
    final List<Path> closed = new ArrayList<>();

    /** Above the kernel's numbers. */
    private int lastDescriptor = 1 << 30;

    record Pattern(int chunk, int targets, int mode) {}

    @Override
    public int open(Path path, int flags, int permissions) {
        if ((flags & Linux.O_CREAT) != 0) {
            try {
                Files.createFile(path);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        descriptors.put(++lastDescriptor, path);
        return lastDescriptor;
    }

    @Override
    public void ioctl(int descriptor, long request, ByteBuffer argument) {
        Path path = descriptors.containsKey(descriptor) ? descriptors.get(descriptor) : ofDriver(descriptor);
        if (request == 0x4018661BL && Files.isDirectory(path)) {
            create(path.resolve(new Pointer(argument.getLong(0)).getString(0)), argument);
        } else if (request == 0x800C6619L) {
            Pattern pattern = patterns.getOrDefault(path, ofDirectory);
            argument.putInt(0, 1).putInt(4, pattern.chunk).putShort(8, (short) pattern.targets);
        } else {
            throw new HintIOException(Errno.ENOTTY);
        }
    }

    private static Path ofDriver(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void create(Path path, ByteBuffer argument) {
        int targets = (int) Math.min(Integer.toUnsignedLong(argument.getInt(12)), TARGETS);
        int chunk = argument.getInt(16);
        if (chunk != 0 && (Integer.bitCount(chunk) != 1 || Integer.toUnsignedLong(chunk) < 65536)) {
            throw new HintIOException(Errno.EINVAL);
        }
        if (Files.exists(path)) {
            throw new HintIOException(Errno.EEXIST);
        }
        try {
            Files.createFile(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        patterns.put(
                path,
                new Pattern(
                        chunk == 0 ? ofDirectory.chunk : chunk,
                        targets == 0 ? ofDirectory.targets : targets,
                        argument.getInt(8)));
    }

    @Override
    public void close(int descriptor) {
        closed.add(descriptors.remove(descriptor));
    }

    @Override
    public Optional<byte[]> getAttribute(Path path, String name) {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    @Override
    public void setAttribute(int descriptor, String name, byte[] value) {
        throw new HintIOException(Errno.EOPNOTSUPP);
    }

    @Override
    public int pageBytes() {
        return 4096;
    }
}
