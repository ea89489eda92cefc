package io.hintio.bridge.internal.libc;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.PathNames;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The constants that differ by architecture, and the conversions between Java and C. Loads without JNA. */
public final class Linux {
    private static final String ARCHITECTURE = System.getProperty("os.arch");
    static final boolean ARM = ARCHITECTURE.equals("aarch64");

    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0x40;
    public static final int O_EXCL = 0x80;
    public static final int O_NOCTTY = 0x100;
    public static final int O_TRUNC = 0x200;
    public static final int O_APPEND = 0x400;
    public static final int O_DIRECT = ARM ? 0x10000 : 0x4000;
    public static final int O_NOFOLLOW = ARM ? 0x8000 : 0x20000;
    public static final int O_CLOEXEC = 0x80000;

    public static final int O_NONBLOCK = 0x800;
    public static final int O_DIRECTORY = ARM ? 0x4000 : 0x10000;
    public static final int O_PATH = 0x200000;
    public static final int F_SETFL = 4;
    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;

    public static final long SYS_IO_SETUP = ARM ? 0 : 206;
    public static final long SYS_IO_DESTROY = ARM ? 1 : 207;
    public static final long SYS_IO_GETEVENTS = ARM ? 4 : 208;
    public static final long SYS_IO_SUBMIT = ARM ? 2 : 209;
    public static final long SYS_RENAMEAT2 = ARM ? 276 : 316;
    public static final long SYS_OPENAT2 = 437;
    public static final long SYS_STATX = ARM ? 291 : 332;
    public static final long SYS_FSTAT = ARM ? 80 : 5;
    public static final long SYS_FSTATAT = ARM ? 79 : 262;
    public static final long SYS_GETDENTS64 = ARM ? 61 : 217;
    public static final long SYS_PREADV2 = ARM ? 286 : 327;

    /** The JDK's own choice, so that a name means the same file on every driver. */
    public static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    private static final char UNSPELLABLE = '\uFFFD';

    private static final int MAX_INTERRUPTIONS = 100;
    private static final int F_GETFL = 3;

    private Linux() {}

    /** Loads JNA and the C library, or says why that cannot be done. Blocks. */
    public static void require() throws UnavailableException {
        String system = System.getProperty("os.name");
        if (!system.equals("Linux") || !(ARM || ARCHITECTURE.equals("amd64"))) {
            throw new UnavailableException(
                    "it needs Linux on x86-64 or aarch64, not " + system + " on " + ARCHITECTURE, "use the nio driver");
        }
        LinkageError missing = Jna.FAILURE;
        if (missing != null) {
            throw LoadFailure.ofJna(missing);
        }
    }

    /** A path as a C string. */
    public static byte[] cString(Path path) {
        byte[] name = PathNames.toBytes(path);
        return Arrays.copyOf(name, name.length + 1);
    }

    /** The path with these bytes, less any trailing or repeated slash. */
    public static Path pathOf(byte[] name) {
        String text = new String(name, FILE_NAMES);
        return text.indexOf(UNSPELLABLE) < 0 && Arrays.equals(text.getBytes(FILE_NAMES), name)
                ? Path.of(text)
                : PathNames.fromBytes(name);
    }

    /** The address of a direct buffer's first byte. */
    public static long addressOf(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    /** The errno of this thread's last call. */
    public static int lastError() {
        return Native.getLastError();
    }

    /** The result of a call that has just returned, unless it failed. */
    public static long check(long result) {
        if (result < 0) {
            throw failure(lastError());
        }
        return result;
    }

    /** Whether a signal has ended the call that has just returned, and not too many before it. */
    public static boolean isWorthRepeating(long result, int earlierTries) {
        return result < 0 && earlierTries < MAX_INTERRUPTIONS && lastError() == Errno.EINTR.number();
    }

    public static HintIOException failure(int errno) {
        Optional<Errno> known = Errno.of(errno);
        return known.isPresent()
                ? new HintIOException(known.get())
                : new HintIOException(ErrorClass.IO, "the system reports errno " + errno);
    }

    /**
     * Loads JNA and keeps the failure, if any. The JVM gives the real cause only to the first caller, and tells later
     * ones only that a class could not be initialised.
     */
    private static final class Jna {
        @SuppressWarnings("StaticAssignmentOfThrowable")
        static final @Nullable LinkageError FAILURE = load();

        private static @Nullable LinkageError load() {
            try {
                Libc.lseek(-1, 0, 0);
                return null;
            } catch (LinkageError missing) {
                return missing;
            }
        }
    }

    /** Switches on a flag of an open descriptor, such as {@code O_APPEND}. */
    public static void addStatusFlag(int descriptor, int flag) {
        check(MoreLibc.fcntl(descriptor, F_SETFL, check(MoreLibc.fcntl(descriptor, F_GETFL, 0)) | flag));
    }
}
