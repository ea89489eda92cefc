package io.hintio.internal.nio;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.OpenRequest.Flag;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Executor;

/** A FileChannel whose calls run on the blocking pool. */
final class NioFile implements DriverFile {
    private final FileChannel channel;
    private final Executor pool;
    private final Kind kind;
    private final long sizeAtOpen;
    private final boolean direct;

    private NioFile(FileChannel channel, Executor pool, BasicFileAttributes attributes, boolean direct) {
        this.channel = channel;
        this.pool = pool;
        this.kind = attributes.isRegularFile() ? Kind.REGULAR : takesOffsets(channel) ? Kind.DEVICE : Kind.PIPE;
        this.sizeAtOpen = attributes.size();
        this.direct = direct;
    }

    static DriverFile open(OpenRequest request, Executor pool) {
        try {
            FileChannel channel = openChannel(request);
            try {
                BasicFileAttributes attributes = Files.readAttributes(request.path(), BasicFileAttributes.class);
                if (attributes.isDirectory()) {
                    throw new HintIOException(Errno.EISDIR);
                }
                return new NioFile(channel, pool, attributes, request.has(Flag.DIRECT));
            } catch (IOException | RuntimeException failure) {
                try (channel) {
                    throw failure;
                }
            }
        } catch (IOException failure) {
            throw Failures.of(failure);
        } catch (UnsupportedOperationException noDirectIo) {
            throw new HintIOException(ErrorClass.IO, String.valueOf(noDirectIo.getMessage()), Errno.EINVAL, noDirectIo);
        }
    }

    private static FileChannel openChannel(OpenRequest request) throws IOException {
        Set<OpenOption> options = new HashSet<>();
        for (Flag flag : request.flags()) {
            switch (flag) {
                case READ -> options.add(StandardOpenOption.READ);
                case WRITE -> options.add(StandardOpenOption.WRITE);
                case CREATE -> options.add(StandardOpenOption.CREATE);
                case EXCLUSIVE -> options.add(StandardOpenOption.CREATE_NEW);
                case TRUNCATE -> options.add(StandardOpenOption.TRUNCATE_EXISTING);
                case DIRECT -> options.add(directOption());
                case NO_FOLLOW -> options.add(LinkOption.NOFOLLOW_LINKS);
                case LINK_FREE -> {}
            }
        }
        if (!request.path().getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return FileChannel.open(request.path(), options);
        }
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        // The constants are declared in the order of their bits, from the owner's read bit down.
        int bit = 0400;
        for (PosixFilePermission permission : PosixFilePermission.values()) {
            if ((request.permissions() & bit) == 0) {
                permissions.remove(permission);
            }
            bit >>= 1;
        }
        return FileChannel.open(request.path(), options, PosixFilePermissions.asFileAttribute(permissions));
    }

    /** Found by name, because it is in a module that a trimmed runtime may lack, and newer compilers warn of it. */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException missing) {
            throw new UnsupportedOperationException("this Java runtime has no direct I/O", missing);
        }
    }

    private static boolean takesOffsets(FileChannel channel) {
        try {
            return channel.position() >= 0;
        } catch (IOException illegalSeek) {
            return false;
        }
    }

    @Override
    public long sizeAtOpen() {
        return sizeAtOpen;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public void read(long offset, ByteBuffer target, Completion completion) {
        ByteBuffer own = target.duplicate();
        transfer(completion, () -> Math.max(0, kind == Kind.PIPE ? channel.read(own) : channel.read(own, offset)));
    }

    @Override
    public void write(long offset, ByteBuffer source, Completion completion) {
        ByteBuffer own = source.duplicate();
        transfer(completion, () -> kind == Kind.PIPE ? channel.write(own) : channel.write(own, offset));
    }

    private void transfer(Completion completion, BlockingPool.Primitive call) {
        BlockingPool.complete(pool, completion, () -> {
            try {
                return call.call();
            } catch (IOException failure) {
                // The JDK checks alignment itself, against the volume's block size, and gives no errno.
                if (direct && Failures.of(failure).errno().isEmpty()) {
                    throw new HintIOException(
                            ErrorClass.IO, String.valueOf(failure.getMessage()), Errno.EINVAL, failure);
                }
                throw failure;
            }
        });
    }

    @Override
    public void size(Completion completion) {
        BlockingPool.complete(pool, completion, channel::size);
    }

    @Override
    public void resize(long size, Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            if (size > channel.size()) {
                // FileChannel.truncate cannot grow a file.
                return channel.write(ByteBuffer.allocate(1), size - 1);
            }
            channel.truncate(size);
            return 0;
        });
    }

    @Override
    public void sync(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            channel.force(true);
            return 0;
        });
    }

    @Override
    public void close(Completion completion) {
        BlockingPool.complete(pool, completion, () -> {
            channel.close();
            return 0;
        });
    }
}
