package io.hintio.bridge.internal.libc;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.internal.posix.Devices;
import java.nio.file.Path;
import java.time.Instant;

/** A file's attributes, as the kernel gives them. */
public final class Stat {
    private static final int TYPE_MASK = 0xF000;
    private static final int REGULAR = 0x8000;
    private static final int DIRECTORY = 0x4000;
    private static final int LINK = 0xA000;

    /** {@code stat} implies this flag, and {@code statx} does not. */
    private static final int AT_NO_AUTOMOUNT = 0x800;

    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int AT_STATX_FORCE_SYNC = 0x2000;
    private static final int AT_STATX_DONT_SYNC = 0x4000;
    private static final int STATX_BASIC_STATS = 0x7FF;
    private static final int STAT_WORDS = 18;
    private static final int STATX_WORDS = 32;
    private static final byte[] NO_PATH = {0};

    private static volatile boolean lacksStatx;

    /** A {@code struct statx}. */
    private final long[] words;

    private Stat(long[] words) {
        this.words = words;
    }

    /** The attributes of an open file. */
    public static Stat of(int descriptor) {
        long[] stat = new long[STAT_WORDS];
        Linux.check(Libc.syscall(Linux.SYS_FSTAT, descriptor, stat));
        return ofOldForm(stat);
    }

    /** The attributes of a name, relative to an open directory or to {@code AT_FDCWD}. Blocks. */
    public static Stat at(int directory, byte[] name, boolean followsLink) {
        int flags = AT_NO_AUTOMOUNT | (followsLink ? 0 : Linux.AT_SYMLINK_NOFOLLOW);
        long[] words = new long[STATX_WORDS];
        long result;
        int tries = 0;
        if (!lacksStatx) {
            do {
                result = Libc.syscall(Linux.SYS_STATX, directory, name, flags, STATX_BASIC_STATS, words);
            } while (Linux.isWorthRepeating(result, tries++));
            if (result == 0) {
                return new Stat(words);
            }
            throwUnlessStatxIsRefused();
        }
        do {
            result = MoreLibc.syscall(Linux.SYS_FSTATAT, directory, name, words, flags);
        } while (Linux.isWorthRepeating(result, tries++));
        Linux.check(result);
        lacksStatx = true;
        return ofOldForm(words);
    }

    /** An open file's attributes as the client has cached them, which costs no round trip to a server. */
    public static Stat asCached(int descriptor) {
        long[] words = new long[STATX_WORDS];
        long flags = AT_EMPTY_PATH | AT_STATX_DONT_SYNC;
        return Libc.syscall(Linux.SYS_STATX, descriptor, NO_PATH, flags, STATX_BASIC_STATS, words) < 0
                ? of(descriptor)
                : new Stat(words);
    }

    /** An open file's attributes from its server, which then take the place of those that the client has cached. Blocks. */
    public static Stat fetched(int descriptor) {
        long[] words = new long[STATX_WORDS];
        if (fetch(descriptor, NO_PATH, words) == 0) {
            return new Stat(words);
        }
        throwUnlessStatxIsRefused();
        return of(descriptor);
    }

    /** Makes the client fetch a name's attributes. A failure is left for the call that follows to report. */
    public static void refetch(Path path) {
        fetch(Linux.AT_FDCWD, Linux.cString(path), new long[STATX_WORDS]);
    }

    private static long fetch(int descriptor, byte[] path, long[] words) {
        long flags = AT_EMPTY_PATH | AT_STATX_FORCE_SYNC;
        return Libc.syscall(Linux.SYS_STATX, descriptor, path, flags, STATX_BASIC_STATS, words);
    }

    /** Linux before 4.11 lacks the call, and old container profiles forbid it. */
    private static void throwUnlessStatxIsRefused() {
        int errno = Linux.lastError();
        if (errno != Errno.ENOSYS.number() && errno != Errno.EPERM.number()) {
            throw Linux.failure(errno);
        }
    }

    /** Converts a {@code struct stat}, whose mode, links, owner and group lie where the architecture has put them. */
    private static Stat ofOldForm(long[] stat) {
        long mode = Linux.ARM ? stat[2] : stat[3];
        long links = Linux.ARM ? stat[2] >>> 32 : stat[2];
        long owner = Linux.ARM ? stat[3] : stat[3] >>> 32;
        long group = Linux.ARM ? stat[3] >>> 32 : stat[4];
        long major = (stat[0] >>> 8) & 0xFFF;
        long minor = (stat[0] & 0xFF) | ((stat[0] >>> 12) & 0xFFF00);
        long[] words = new long[STATX_WORDS];
        words[2] = pair(links, owner);
        words[3] = pair(group, mode);
        words[4] = stat[1];
        words[5] = stat[6];
        System.arraycopy(stat, 9, words, 8, 2);
        System.arraycopy(stat, 11, words, 14, 2);
        words[17] = pair(major, minor);
        return new Stat(words);
    }

    private static long pair(long first, long second) {
        return (first & 0xFFFF_FFFFL) | (second << 32);
    }

    public int links() {
        return (int) words[2];
    }

    public int owner() {
        return (int) (words[2] >>> 32);
    }

    public int group() {
        return (int) words[3];
    }

    private int mode() {
        return (int) (words[3] >>> 32);
    }

    public int permissions() {
        return mode() & 07777;
    }

    public FileInfo.Kind kind() {
        return switch (mode() & TYPE_MASK) {
            case REGULAR -> FileInfo.Kind.FILE;
            case DIRECTORY -> FileInfo.Kind.DIRECTORY;
            case LINK -> FileInfo.Kind.LINK;
            default -> FileInfo.Kind.OTHER;
        };
    }

    public FileInfo.Identity identity() {
        return new FileInfo.Identity(Devices.number(words[17] & 0xFFFF_FFFFL, words[17] >>> 32), words[4]);
    }

    public long size() {
        return words[5];
    }

    public Instant accessed() {
        return timeAt(8);
    }

    public Instant modified() {
        return timeAt(14);
    }

    /** Some storage holds times that no {@code Instant} can. They become the nearest, as in the JDK. */
    private Instant timeAt(int word) {
        long second = words[word];
        if (second >= Instant.MAX.getEpochSecond()) {
            return Instant.MAX;
        }
        return second <= Instant.MIN.getEpochSecond()
                ? Instant.MIN
                : Instant.ofEpochSecond(second, words[word + 1] & 0xFFFF_FFFFL);
    }
}
