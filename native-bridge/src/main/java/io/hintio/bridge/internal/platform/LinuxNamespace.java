package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Libc;
import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.nio.JdkFileLock;
import io.hintio.internal.nio.KernelNameCache;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The names of mounted storage, through the kernel's own calls, which give the true errno in every locale. Each call
 * first finds its {@link Place}. It repeats after {@code EINTR} only if making it twice does no harm.
 */
final class LinuxNamespace implements Namespace {
    private static final int AT_REMOVEDIR = 0x200;
    private static final int RENAME_NOREPLACE = 1;
    private static final int W_OK = 2;
    private static final int UNCHANGED = -1;
    private static final int ACCESS_BITS = 0777;
    private static final int PATH_MAX = 4096;

    private static final byte[] ROOT = {'/', 0};

    private final Tops tops = new Tops();

    @Override
    public void refuseLinksBelow(Path directory) {
        tops.add(directory);
    }

    @Override
    public <T> T reach(Path path, PathWork<T> work) throws IOException {
        if (tops.isEmpty()) {
            return work.on(path);
        }
        try (Place place = tops.of(path)) {
            return work.on(place.reached());
        }
    }

    @Override
    public FileInfo stat(Path path) {
        try (Place place = tops.of(path)) {
            return infoOf(path, place.stat());
        }
    }

    @Override
    public FileInfo stat(Listing parent, Path entry) {
        try (Place place = placeOf(parent, entry)) {
            return infoOf(entry, place.stat());
        }
    }

    /** Leaves the links to the kernel. One such as {@code /dev/stdin} may lead to a pipe, which has no path. */
    @Override
    public FileInfo statTarget(Path path) {
        try (Place place = tops.targetOf(path)) {
            Stat found = Stat.at(place.directory, place.name, !place.refusesLink());
            if (place.refusesLink() && found.kind() == FileInfo.Kind.LINK) {
                throw new HintIOException(Errno.ELOOP);
            }
            return infoOf(path, found);
        }
    }

    private static FileInfo infoOf(Path path, Stat found) {
        return new FileInfo(
                path,
                found.kind(),
                found.size(),
                found.modified(),
                found.accessed(),
                found.permissions(),
                AccountNames.USERS.nameOf(found.owner()),
                AccountNames.GROUPS.nameOf(found.group()),
                found.identity(),
                found.links());
    }

    @Override
    public Listing list(Path directory) {
        return openDirectory(directory, place -> new LinuxListing(directory, place));
    }

    @Override
    public Listing list(Listing parent, Path entry) {
        try (Place place = placeOf(parent, entry)) {
            return new LinuxListing(entry, place);
        }
    }

    /** The kernel refuses a link with {@code ENOTDIR}, which tells the user less than {@code ELOOP}. */
    private <T> T openDirectory(Path directory, Function<Place, T> open) {
        try (Place place = tops.targetOf(directory)) {
            try {
                return open.apply(place);
            } catch (HintIOException failure) {
                boolean isLink = place.refusesLink()
                        && Failures.is(failure, Errno.ENOTDIR)
                        && place.stat().kind() == FileInfo.Kind.LINK;
                throw isLink ? new HintIOException(Errno.ELOOP) : failure;
            }
        }
    }

    private static Place placeOf(Listing parent, Path entry) {
        return ((LinuxListing) parent).placeOf(entry);
    }

    @Override
    public void createDirectory(Path directory, int permissions) {
        try (Place place = tops.of(directory)) {
            Linux.check(NameCalls.mkdirat(place.directory, place.name, permissions & ACCESS_BITS));
        }
        // mkdir would ignore the setuid and setgid bits.
        if (permissions > ACCESS_BITS) {
            setPermissions(directory, stat(directory).permissions() | (permissions & 07000));
        }
    }

    @Override
    public void deleteFile(Path path) {
        delete(tops.of(path), 0);
    }

    @Override
    public void deleteFile(Listing parent, Path entry) {
        delete(placeOf(parent, entry), 0);
    }

    @Override
    public void deleteDirectory(Path directory) {
        delete(tops.of(directory), AT_REMOVEDIR);
    }

    @Override
    public void deleteDirectory(Listing parent, Path entry) {
        delete(placeOf(parent, entry), AT_REMOVEDIR);
    }

    private static void delete(Place place, int flags) {
        try (place) {
            Linux.check(NameCalls.unlinkat(place.directory, place.name, flags));
        }
    }

    @Override
    public void rename(Path from, Path to) {
        try (Place source = tops.of(from);
                Place target = tops.of(to)) {
            Linux.check(NameCalls.renameat(source.directory, source.name, target.directory, target.name));
        }
    }

    @Override
    public boolean renameIfAbsent(Path from, Path to) {
        try (Place source = tops.of(from);
                Place target = tops.of(to)) {
            long result = NameCalls.syscall(
                    Linux.SYS_RENAMEAT2,
                    source.directory,
                    source.name,
                    target.directory,
                    target.name,
                    RENAME_NOREPLACE);
            if (result == 0) {
                return true;
            }
            int errno = Linux.lastError();
            boolean intoItself = to.startsWith(from);
            if ((errno == Errno.EINVAL.number() && !intoItself)
                    || errno == Errno.ENOSYS.number()
                    || errno == Errno.EOPNOTSUPP.number()) {
                return false;
            }
            throw Linux.failure(errno);
        }
    }

    @Override
    public void createLink(Path link, Path existing) {
        try (Place name = tops.of(link);
                Place file = tops.of(existing)) {
            Linux.check(NameCalls.linkat(file.directory, file.name, name.directory, name.name, 0));
        }
    }

    @Override
    public void createSymbolicLink(Path link, Path target) {
        try (Place place = tops.of(link)) {
            Linux.check(NameCalls.symlinkat(Linux.cString(target), place.directory, place.name));
        }
    }

    @Override
    public Optional<Path> readLink(Path path) throws IOException {
        try (Place place = tops.of(path)) {
            byte[] room = new byte[PATH_MAX];
            long length = NameCalls.readlinkat(place.directory, place.name, room, room.length);
            if (length < 0 && Linux.lastError() == Errno.EINVAL.number()) {
                return Optional.empty();
            }
            byte[] stored = Arrays.copyOf(room, (int) Linux.check(length));
            Path target = Linux.pathOf(stored);
            // Only the JDK can make a path that keeps a trailing or a repeated slash.
            boolean exact = Linux.cString(target).length == stored.length + 1;
            return Optional.of(exact ? target : Files.readSymbolicLink(place.reached()));
        }
    }

    @Override
    public void setPermissions(Path path, int permissions) {
        try (Target target = Target.at(tops.targetOf(path))) {
            int result;
            int tries = 0;
            do {
                result = NameCalls.chmod(target.path, permissions);
            } while (Linux.isWorthRepeating(result, tries++));
            Linux.check(result);
        }
    }

    @Override
    public void checkWritable(Path path) {
        try (Target target = Target.at(tops.targetOf(path))) {
            Linux.check(NameCalls.access(target.path, W_OK));
        }
    }

    @Override
    public void setTimes(Path path, Instant modified, Instant accessed) {
        long[] times = {accessed.getEpochSecond(), accessed.getNano(), modified.getEpochSecond(), modified.getNano()};
        try (Place place = tops.of(path)) {
            Linux.check(NameCalls.utimensat(place.directory, place.name, times, Linux.AT_SYMLINK_NOFOLLOW));
        }
    }

    @Override
    public void setOwner(Path path, String owner, String group) {
        try (Place place = tops.of(path)) {
            changeOwner(place, UNCHANGED, AccountNames.GROUPS.numberOf(group));
            changeOwner(place, AccountNames.USERS.numberOf(owner), UNCHANGED);
        }
    }

    private static void changeOwner(Place place, int owner, int group) {
        int result;
        int tries = 0;
        do {
            result = NameCalls.fchownat(place.directory, place.name, owner, group, Linux.AT_SYMLINK_NOFOLLOW);
        } while (Linux.isWorthRepeating(result, tries++));
        Linux.check(result);
    }

    @Override
    public List<String> attributeNames(Path path) {
        try (Place place = tops.of(path)) {
            return LinuxAttributes.names(place);
        }
    }

    @Override
    public byte[] getAttribute(Path path, String name) {
        try (Place place = tops.of(path)) {
            return LinuxAttributes.get(place, name);
        }
    }

    @Override
    public void setAttribute(Path path, String name, byte[] value) {
        try (Place place = tops.of(path)) {
            LinuxAttributes.set(place, name, value);
        }
    }

    @Override
    public void removeAttribute(Path path, String name) {
        try (Place place = tops.of(path)) {
            LinuxAttributes.remove(place, name);
        }
    }

    @Override
    public void syncDirectory(Path directory) {
        int descriptor = openDirectory(directory, place -> place.open(Linux.O_RDONLY | Linux.O_DIRECTORY));
        try {
            int result;
            int tries = 0;
            do {
                result = Libc.fsync(descriptor);
            } while (Linux.isWorthRepeating(result, tries++));
            Linux.check(result);
        } finally {
            Libc.close(descriptor);
        }
    }

    /** Only hintio's own lock files are locked this way, so links need not be refused. */
    @Override
    public Optional<Closeable> tryLock(Path file, int permissions) throws IOException {
        return JdkFileLock.tryLock(this, file, permissions);
    }

    @Override
    public void refresh(Path path, Doubt doubt) {
        try (Place place = tops.of(path)) {
            if (doubt == Doubt.MAY_HAVE_CHANGED) {
                // As KernelNameCache confirms a name, but with no exception for the refusal that always follows.
                NameCalls.linkat(Linux.AT_FDCWD, ROOT, place.directory, place.name, 0);
                return;
            }
            Path reached = place.reached();
            Path parent = reached.getParent();
            if (parent != null) {
                // On an NFS mount with the option nocto, no call of the JDK fetches the attributes of the mount's top
                // directory.
                Stat.refetch(parent);
            }
            KernelNameCache.refresh(reached, doubt);
        } catch (HintIOException failure) {
            Logs.of(LinuxNamespace.class).debug("The directory of {} cannot be reached", path, failure);
        }
    }

    /** Frees the tops. */
    void close() {
        tops.close();
    }
}
