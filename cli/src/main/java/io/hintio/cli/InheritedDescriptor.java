package io.hintio.cli;

import com.sun.jna.Function;
import com.sun.jna.LastErrorException;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.spi.LinkWalk;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A descriptor that the command was started with, named as {@code /dev/stdout} or {@code /dev/fd/3}. Opening such a
 * name again would lose the position and the append mode, which the caller's other programs share. So this class writes
 * to the inherited descriptor itself.
 */
final class InheritedDescriptor {
    private static final long FULL_PIPE_PAUSE_NANOS = 1_000_000;

    private final String name;
    private final int number;

    /**
     * The channel of standard output or standard error, which are the only descriptors that the JDK can write to;
     * otherwise null. It is never closed, since the descriptor is the caller's.
     */
    private final @Nullable FileChannel standard;

    private InheritedDescriptor(String name, int number) {
        this.name = name;
        this.number = number;
        this.standard = switch (number) {
            case 1 -> new FileOutputStream(FileDescriptor.out).getChannel();
            case 2 -> new FileOutputStream(FileDescriptor.err).getChannel();
            default -> null;
        };
    }

    static InheritedDescriptor standardOutput() {
        return new InheritedDescriptor("standard output", 1);
    }

    /**
     * The inherited descriptor that a name leads to, if any. Call this before the library starts, or a descriptor that
     * the library has opened could be taken for an inherited one.
     */
    static Optional<InheritedDescriptor> named(String name) {
        String own = "/dev/fd|/proc/" + ProcessHandle.current().pid() + "(/task/\\d+)?/fd";
        try {
            Path path = Path.of(name.replaceFirst("^[a-z0-9]+:(?=/dev/|/proc/)", ""))
                    .toAbsolutePath();
            for (int links = 0; links < LinkWalk.MAX_LINKS; links++) {
                Path parent = path.getParent();
                String last = String.valueOf(path.getFileName());
                if (parent != null
                        && last.matches("\\d{1,9}")
                        && parent.toRealPath().toString().matches(own)) {
                    if (!Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                        throw new HintIOException(Errno.EBADF).during("write", name);
                    }
                    return Optional.of(new InheritedDescriptor(name, Integer.parseInt(last)));
                }
                path = path.resolveSibling(Files.readSymbolicLink(path));
            }
            return Optional.empty();
        } catch (IOException | InvalidPathException noLink) {
            // Whatever else is wrong with the name is for its open to report.
            return Optional.empty();
        }
    }

    /** Whether a write failed because the reader has gone, as {@code head} does when it has seen enough. */
    static boolean readerLeft(Throwable failure) {
        return failure instanceof HintIOException known && known.errno().equals(Optional.of(Errno.EPIPE));
    }

    /** Writes all of a buffer. Blocks. */
    void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            // Another program may have made the descriptor non-blocking.
            if ((standard != null ? writeSome(standard, bytes) : writeSome(bytes)) == 0) {
                LockSupport.parkNanos(FULL_PIPE_PAUSE_NANOS);
            }
        }
    }

    private int writeSome(FileChannel channel, ByteBuffer bytes) {
        try {
            return channel.write(bytes);
        } catch (IOException failure) {
            throw failure(Errno.ofMessage(String.valueOf(failure.getMessage())), failure);
        }
    }

    private int writeSome(ByteBuffer bytes) {
        byte[] some = new byte[Math.min(bytes.remaining(), 1 << 16)];
        bytes.get(bytes.position(), some);
        try {
            NativeLong count = (NativeLong) NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                    .getFunction("write", Function.THROW_LAST_ERROR)
                    .invoke(NativeLong.class, new Object[] {number, some, new NativeLong(some.length)});
            bytes.position(bytes.position() + count.intValue());
            return count.intValue();
        } catch (LastErrorException failure) {
            if (failure.getErrorCode() == Errno.EAGAIN.number() || failure.getErrorCode() == Errno.EINTR.number()) {
                return 0;
            }
            throw failure(Errno.of(failure.getErrorCode()), failure);
        }
    }

    private HintIOException failure(Optional<Errno> errno, Exception cause) {
        return errno.map(HintIOException::new)
                .orElseGet(() -> new HintIOException(ErrorClass.IO, String.valueOf(cause.getMessage()), null, cause))
                .during("write", name);
    }
}
