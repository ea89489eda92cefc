package io.hintio.bridge.internal.beegfs;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Scratch;
import io.hintio.bridge.internal.striping.NewFile;
import io.hintio.bridge.internal.striping.Stripes;
import io.hintio.bridge.internal.striping.SystemCalls;
import io.hintio.core.Info;
import io.hintio.internal.runtime.DescriptorLayouts;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** Sets and reads layouts by the two ioctls of {@code beegfs_client.h}. A layout is chosen only by the creating call. */
record BeegfsLayouts(SystemCalls calls) implements DescriptorLayouts {
    private static final long MKFILE_STRIPEHINTS = 0x4018661BL;
    private static final int MKFILE_BYTES = 24;
    private static final int MKFILE_MODE_OFFSET = 8;
    private static final int MKFILE_TARGETS_OFFSET = 12;
    private static final int MKFILE_CHUNK_OFFSET = 16;

    private static final long GET_STRIPEINFO = 0x800C6619L;
    private static final int STRIPEINFO_BYTES = 12;
    private static final int STRIPEINFO_CHUNK_OFFSET = 4;
    private static final int STRIPEINFO_TARGETS_OFFSET = 8;

    /** What a directory has if nobody has set its pattern. */
    private static final Stripes STOCK = new Stripes(512 << 10, 4);

    @Override
    public boolean create(Path path, int permissions, Info striping) {
        Stripes asked = Stripes.askedFor(
                striping,
                unit -> Long.bitCount(unit) == 1 && unit >= Stripes.SMALLEST_BYTES && unit < 1L << Integer.SIZE,
                "on BeeGFS it must be a power of two from 64 KiB to 2 GiB");
        return !asked.keepsDirectorysShape()
                && new NewFile(calls, path, permissions)
                        .createInDirectory(directory ->
                                calls.ioctl(directory, MKFILE_STRIPEHINTS, request(path, permissions, asked)));
    }

    /**
     * One target for each host, if that is more than the directory's stock pattern gives. The client tells only a file's
     * pattern, so this makes an empty file and removes it at once.
     */
    @Override
    public Info suggest(Path path, int hosts) throws IOException {
        if (hosts <= STOCK.count() || Files.exists(path)) {
            return Info.empty();
        }
        Path probe = path.resolveSibling(
                ".hintio-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        int descriptor = calls.open(probe, Linux.O_WRONLY | Linux.O_CREAT | Linux.O_EXCL | Linux.O_CLOEXEC, 0600);
        try {
            Files.delete(probe);
            return read(descriptor).equals(STOCK.toInfo()) ? Stripes.onePerHost(hosts) : Info.empty();
        } finally {
            calls.close(descriptor);
        }
    }

    /** The name that the request points to follows it in the same buffer, and so lives as long. */
    private static ByteBuffer request(Path path, int permissions, Stripes asked) {
        byte[] name = Linux.cString(path.getName(path.getNameCount() - 1));
        Scratch memory = Scratch.allocate(MKFILE_BYTES + name.length);
        return memory.bytes()
                .putLong(0, memory.address() + MKFILE_BYTES)
                .putInt(MKFILE_MODE_OFFSET, permissions)
                .putInt(MKFILE_TARGETS_OFFSET, asked.count())
                .putInt(MKFILE_CHUNK_OFFSET, (int) asked.stripeBytes())
                .put(MKFILE_BYTES, name);
    }

    @Override
    public Info read(Path path) {
        // If the path is a FIFO, a blocking open would wait for a writer.
        int descriptor = calls.open(path, Linux.O_RDONLY | Linux.O_NONBLOCK | Linux.O_CLOEXEC, 0);
        try {
            return read(descriptor);
        } finally {
            calls.close(descriptor);
        }
    }

    @Override
    public Info read(int descriptor) {
        ByteBuffer answer = Scratch.allocate(STRIPEINFO_BYTES).bytes();
        calls.ioctl(descriptor, GET_STRIPEINFO, answer);
        return new Stripes(
                        Integer.toUnsignedLong(answer.getInt(STRIPEINFO_CHUNK_OFFSET)),
                        Short.toUnsignedInt(answer.getShort(STRIPEINFO_TARGETS_OFFSET)))
                .toInfo();
    }
}
