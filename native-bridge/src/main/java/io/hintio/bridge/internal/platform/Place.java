package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A name as the kernel's {@code *at} calls take it: a whole path, or an entry of a directory that this holds open. */
final class Place implements AutoCloseable {
    static final String DESCRIPTORS = "/proc/self/fd";

    private static final long RESOLVE_NO_SYMLINKS = 4;

    final int directory;
    final byte[] name;
    private final Path path;
    private final @Nullable OpenDirectory held;

    /** A path that the kernel follows as it is. */
    Place(Path path) {
        this.directory = Linux.AT_FDCWD;
        this.name = Linux.cString(path);
        this.path = path;
        this.held = null;
    }

    /** Takes over one hold on the directory. */
    Place(OpenDirectory held, Path entry) {
        this.directory = held.descriptor;
        this.name = Linux.cString(entry);
        this.path = entry;
        this.held = held;
    }

    /** Whether no call may follow a link of this name. */
    boolean refusesLink() {
        return held != null;
    }

    /** A path to the same name, for a call that takes no directory. It is valid until the close. */
    Path reached() {
        return held == null ? path : pathOf(directory).resolve(path);
    }

    /** A path that leads to whatever the descriptor has open. */
    static Path pathOf(int descriptor) {
        return Path.of(DESCRIPTORS, Integer.toString(descriptor));
    }

    /** The attributes of the name itself. */
    Stat stat() {
        return Stat.at(directory, name, false);
    }

    /** Opens it, and gives the descriptor. */
    int open(int flags) {
        int all = flags | Linux.O_CLOEXEC | (refusesLink() ? Linux.O_NOFOLLOW : 0);
        int descriptor;
        int tries = 0;
        do {
            descriptor = NameCalls.openat(directory, name, all);
        } while (Linux.isWorthRepeating(descriptor, tries++));
        return (int) Linux.check(descriptor);
    }

    /** Opens a directory whose name may have several components, none of them a link. Gives -1 if that fails. */
    int openWithoutLinks() {
        long[] how = {Linux.O_PATH | Linux.O_DIRECTORY | Linux.O_CLOEXEC, 0, RESOLVE_NO_SYMLINKS};
        return (int) NameCalls.syscall(Linux.SYS_OPENAT2, directory, name, how, (long) how.length * Long.BYTES);
    }

    @Override
    public void close() {
        if (held != null) {
            held.release();
        }
    }
}
