package io.hintio.bridge.internal.libc;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.posix.PathBytes;
import io.hintio.core.spi.UnavailableException;
import io.netty.util.internal.PlatformDependent;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The constants that differ by architecture, and the conversions between Java and C. Loads without JNA. */
public final class Linux {
    private static final String ARCHITECTURE = System.getProperty("os.arch");
    private static final boolean ARM = ARCHITECTURE.equals("aarch64");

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
    public static final int AT_FDCWD = -100;

    public static final long SYS_IO_SETUP = ARM ? 0 : 206;
    public static final long SYS_IO_DESTROY = ARM ? 1 : 207;
    public static final long SYS_IO_GETEVENTS = ARM ? 4 : 208;
    public static final long SYS_IO_SUBMIT = ARM ? 2 : 209;
    public static final long SYS_RENAMEAT2 = ARM ? 276 : 316;
    public static final long SYS_STATX = ARM ? 291 : 332;
    public static final long SYS_FSTAT = ARM ? 80 : 5;
    public static final long SYS_PREADV2 = ARM ? 286 : 327;

    static final int STAT_MODE_OFFSET = ARM ? 16 : 24;
    static final int STAT_LINKS_OFFSET = ARM ? 20 : 16;

    /** The JDK's own choice, so that a name means the same file on every driver. */
    private static final Charset FILE_NAMES = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));

    private static final char UNSPELLABLE = '\uFFFD';

    private static final int F_GETFL = 3;
    private static final int F_SETFL = 4;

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
            LoadFailure failure = new LoadFailure(missing);
            LoadFailure.Finding finding = failure.ofMachine("jna.tmpdir")
                    .or(() ->
                            failure.find(Pattern.compile("ClassNotFoundException"), "add the jar net.java.dev.jna:jna"))
                    .orElseGet(() -> failure.unexplained("start Java with -Djna.debug_load=true to see each attempt"));
            throw new UnavailableException("JNA cannot be loaded: " + finding.error(), finding.remedy(), missing);
        }
        Scratch.get();
    }

    /** A path as a C string. */
    public static byte[] cString(Path path) {
        String text = path.toString();
        byte[] name = text.indexOf(UNSPELLABLE) < 0
                ? text.getBytes(FILE_NAMES)
                : PathBytes.of(path.toAbsolutePath()).getBytes(StandardCharsets.ISO_8859_1);
        return Arrays.copyOf(name, name.length + 1);
    }

    /** The address of a direct buffer's first byte. */
    public static long addressOf(ByteBuffer direct) {
        // Reading the field spares a native call on every transfer.
        return PlatformDependent.hasUnsafe()
                ? PlatformDependent.directBufferAddress(direct)
                : Pointer.nativeValue(Native.getDirectBufferPointer(direct));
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

    public static HintIOException failure(int errno) {
        return Errno.of(errno)
                .map(HintIOException::new)
                .orElseGet(() -> new HintIOException(ErrorClass.IO, "the system reports errno " + errno));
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
    public static long addStatusFlag(int descriptor, int flag) {
        return check(Libc.fcntl(descriptor, F_SETFL, check(Libc.fcntl(descriptor, F_GETFL, 0)) | flag));
    }
}
