package io.hintio.bridge.internal.platform;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.bridge.internal.libc.Stat;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.spi.Namespace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** An open directory. Its entries are read, and reached, through one descriptor. */
final class LinuxListing implements Namespace.Listing {
    /** As much as the C library asks for at a time. */
    private static final int BATCH_BYTES = 32 << 10;

    private static final int LENGTH_OFFSET = 16;
    private static final int NAME_OFFSET = 19;

    private final Path path;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Records of {@code struct linux_dirent64}, of which those from {@code next} to {@code end} are unread. */
    private final byte[] batch = new byte[BATCH_BYTES];

    private final OpenDirectory directory;
    private int next;
    private int end;

    /** Opens the directory at the place, whose entries get paths below {@code path}. Blocks. */
    LinuxListing(Path path, Place place) {
        this.path = path;
        this.directory = new OpenDirectory(place.open(Linux.O_RDONLY | Linux.O_DIRECTORY));
    }

    /** The place of an entry. It stays in this directory even if the directory's name becomes a link. */
    Place placeOf(Path entry) {
        directory.hold();
        return new Place(directory, entry.getFileName());
    }

    @Override
    public Namespace.@Nullable Entry next() {
        while (next < end || readBatch()) {
            int start = next + NAME_OFFSET;
            next += (batch[next + LENGTH_OFFSET] & 0xFF) | ((batch[next + LENGTH_OFFSET + 1] & 0xFF) << 8);
            int stop = start;
            while (batch[stop] != 0) {
                stop++;
            }
            boolean dots = stop - start <= 2 && batch[start] == '.' && batch[stop - 1] == '.';
            if (!dots) {
                return new Namespace.Entry(path.resolve(Linux.pathOf(Arrays.copyOfRange(batch, start, stop))), null);
            }
        }
        return null;
    }

    private boolean readBatch() {
        directory.hold();
        try {
            long length;
            int tries = 0;
            do {
                length = NameCalls.syscall(Linux.SYS_GETDENTS64, directory.descriptor, batch, batch.length);
            } while (Linux.isWorthRepeating(length, tries++));
            // A directory that has been deleted has no more entries.
            end = length < 0 && Linux.lastError() == Errno.ENOENT.number() ? 0 : (int) Linux.check(length);
            next = 0;
            return end > 0;
        } finally {
            directory.release();
        }
    }

    @Override
    public boolean isAt(Path other) {
        directory.hold();
        try {
            FileInfo.Identity named = new Place(other).stat().identity();
            // What the client has cached costs no round trip, but ceph-fuse caches another number for a snapshot.
            return named.equals(Stat.asCached(directory.descriptor).identity())
                    || named.equals(Stat.of(directory.descriptor).identity());
        } catch (HintIOException failure) {
            Errno errno = failure.errno().orElse(null);
            if (errno == Errno.ENOENT || errno == Errno.ENOTDIR) {
                return false;
            }
            throw failure;
        } finally {
            directory.release();
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            directory.release();
        }
    }
}
