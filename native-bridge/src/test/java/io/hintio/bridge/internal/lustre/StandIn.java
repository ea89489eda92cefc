package io.hintio.bridge.internal.lustre;

import io.hintio.bridge.internal.lustre.Lov.Part;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Lustre with 8 targets whose own default is one stripe of 1 MiB. It behaves as {@code lod_qos.c} and {@code
 * llite/xattr.c} do. The files themselves are ordinary ones.
 */
final class StandIn implements SystemCalls {
    static final int TARGETS = 8;
    private static final int DEFAULT_SIZE = 1 << 20;
    private static final int CHOSEN_TARGET = 5;

    /** The default of every directory below the mount point; null if there is none. */
    Lov directoryDefault;

    /** The default of the mount point; null if there is none. */
    Lov rootDefault;

    Errno rootFailure;

    byte[] rawAnswer;
    Errno setFailure;
    int pageBytes = 4096;
    final Map<Path, Lov> layouts = new HashMap<>();

    private final Map<Integer, Path> descriptors = new HashMap<>();
    private int lastDescriptor;

    @Override
    public int open(Path path, int flags, int permissions) {
        if (Files.exists(path)) {
            throw new HintIOException(Errno.EEXIST);
        }
        try {
            Files.createFile(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if ((flags & 0x2100) != 0x2100) {
            layoutOf(path);
        }
        descriptors.put(++lastDescriptor, path);
        return lastDescriptor;
    }

    @Override
    public void ioctl(int descriptor, long request, ByteBuffer argument) {
        if (request != 0x4008669AL) {
            throw new HintIOException(Errno.ENOTTY);
        }
        if (!set(descriptors.get(descriptor), Lov.decode(argument))) {
            throw new HintIOException(Errno.EEXIST);
        }
    }

    /** A file that has a layout keeps it, and the call still succeeds. */
    @Override
    public void setAttribute(int descriptor, String name, byte[] value) {
        requireLov(name);
        set(descriptors.get(descriptor), Lov.decode(ByteBuffer.wrap(value)));
    }

    @Override
    public Optional<byte[]> getAttribute(Path path, String name) {
        requireLov(name);
        if (isMountPoint(path)) {
            if (rootFailure != null) {
                throw new HintIOException(rootFailure);
            }
            return Optional.ofNullable(rootDefault).map(Lov::encode);
        }
        return Files.isDirectory(path)
                ? Optional.ofNullable(directoryDefault).map(Lov::encode)
                : Optional.of(rawAnswer != null ? rawAnswer : layoutOf(path).encode());
    }

    private static boolean isMountPoint(Path path) {
        try (Stream<String> mounts = Files.lines(Path.of("/proc/self/mounts"))) {
            return mounts.anyMatch(line -> line.contains(" " + path + " "));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void requireLov(String name) {
        if (!name.equals("lustre.lov")) {
            throw new HintIOException(Errno.EOPNOTSUPP);
        }
    }

    /** An open without the delay flag, which is the driver's, gives a file its directory's layout. */
    private Lov layoutOf(Path path) {
        return layouts.computeIfAbsent(
                path, it -> placed(directoryDefault == null ? Lov.plain(0, 0) : directoryDefault));
    }

    private boolean set(Path path, Lov asked) {
        if (setFailure != null) {
            throw new HintIOException(setFailure);
        }
        for (Part part : asked.parts()) {
            long size = part.size() == 0 ? DEFAULT_SIZE : Integer.toUnsignedLong(part.size());
            boolean aligned = size % (64 << 10) == 0 && (part.end() == Lov.EOF || part.end() % size == 0);
            if (!aligned && (part.flags() & Lov.EXTENSION) == 0) {
                throw new HintIOException(Errno.EINVAL);
            }
        }
        return layouts.putIfAbsent(path, placed(asked)) == null;
    }

    /** Zeros take the file system's default and not the directory's. Only the first component gets its objects now. */
    private static Lov placed(Lov asked) {
        return new Lov(
                asked.composite(), asked.parts().stream().map(StandIn::placed).toList());
    }

    private static Part placed(Part part) {
        boolean now = part.start() == 0;
        int count = part.count() == 0 && part.pattern() != Lov.ON_MDT ? 1 : part.count();
        boolean overstriped = (part.pattern() & Lov.OVERSTRIPED) != 0;
        return new Part(
                part.start(),
                part.end(),
                part.flags() | (now ? Lov.INSTANTIATED : 0),
                part.pattern(),
                part.size() == 0 ? DEFAULT_SIZE : part.size(),
                now && !overstriped ? Math.min(count, TARGETS) : count,
                part.first() == Lov.ALL ? CHOSEN_TARGET : part.first(),
                part.pool());
    }

    @Override
    public void close(int descriptor) {
        descriptors.remove(descriptor);
    }

    @Override
    public int pageBytes() {
        return pageBytes;
    }

    boolean allClosed() {
        return descriptors.isEmpty();
    }
}
