package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;

import io.hintio.BlockingFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.PathIOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What becomes of the {@code .crc} file beside each file. Even where none is written or verified, one that exists moves
 * with its file, and goes when the content changes. Otherwise a later reader would refuse a healthy file.
 *
 * @param managed false for the raw file system, to which a {@code .crc} file is a file like any other
 * @param chunkBytes how many bytes each sum of a new file covers
 */
record Checksums(Storage storage, boolean managed, boolean writes, boolean verifies, int chunkBytes) {
    static final String KEY = "fs.hintio.checksums";

    private static final Logger LOG = LoggerFactory.getLogger(Checksums.class);

    /**
     * The checksum files that are being created or moved behind their callers, with the names of their data. It serves the
     * whole JVM, because a program may create a file through one file system and rename it through another.
     */
    private static final Map<SideBySide.Started<?>, List<Path>> UNDER_WAY = new ConcurrentHashMap<>();

    static Checksums ignoredIn(Storage storage) {
        return new Checksums(storage, false, false, false, SumFormat.USUAL_CHUNK_BYTES);
    }

    static Checksums managedIn(Storage storage) {
        return new Checksums(storage, true, true, true, SumFormat.USUAL_CHUNK_BYTES);
    }

    /** These, turned down as far as the configuration asks. */
    Checksums under(Configuration conf, int bytesPerSum) throws IOException {
        String level = conf.getTrimmed(KEY, "all");
        return switch (level.toLowerCase(Locale.ROOT)) {
            case "all" -> new Checksums(storage, managed, writes, verifies, bytesPerSum);
            case "verify" -> new Checksums(storage, managed, false, verifies, bytesPerSum);
            case "none" -> new Checksums(storage, managed, false, false, bytesPerSum);
            default -> throw new IOException(KEY + " is \"" + level + "\"; it must be all, verify or none");
        };
    }

    Checksums writing(boolean wanted) {
        return new Checksums(storage, managed, wanted, verifies, chunkBytes);
    }

    Checksums verifying(boolean wanted) {
        return new Checksums(storage, managed, writes, wanted, chunkBytes);
    }

    boolean isChecksumFile(Path file) {
        String name = String.valueOf(file.getFileName());
        return managed && name.startsWith(".") && name.endsWith(".crc");
    }

    /** Creates the file's checksum file: on a local disk at once, and on a server while the caller goes on. */
    SumWriter create(Path file, boolean local, Failures.Call<@Nullable BlockingFile> creation) throws IOException {
        SideBySide.Started<@Nullable BlockingFile> started = SideBySide.start(local, creation);
        if (local) {
            started.join();
        } else {
            noteUnderWay(started, List.of(file));
        }
        return new SumWriter(started, chunkBytes);
    }

    private static void noteUnderWay(SideBySide.Started<?> call, List<Path> files) {
        UNDER_WAY.put(call, files);
        call.future().whenComplete((value, failure) -> UNDER_WAY.remove(call));
    }

    /** Waits until this file, or each file below this directory, has got or lost the checksum file that it is about to. */
    static void settle(Path name) {
        if (!UNDER_WAY.isEmpty()) {
            UNDER_WAY.forEach((call, files) -> {
                for (Path file : files) {
                    if (file.startsWith(name) || checksumOf(file).equals(name)) {
                        call.await();
                    }
                }
            });
        }
    }

    /** Opens the file's checksum file. Like Hadoop, it gives null if there is none or it may not be read. */
    @Nullable
    SumReader open(Path file, Info info, boolean local) throws IOException {
        try {
            BlockingFile sums =
                    BlockingFile.openUnbuffered(storage.io(), checksumOf(file), Mode.READ.and(Mode.UNIQUE_OPEN), info);
            return new SumReader(sums, file, local);
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.EISDIR)
                    || (Failures.is(failure, Errno.EACCES) && storage.findName(checksumOf(file)) != null)) {
                LOG.warn("{} is read unverified: {}", file, failure.getMessage());
            } else if (!Failures.meansMissing(failure)) {
                throw Failures.of(failure);
            }
            return null;
        }
    }

    /** Removes the checksum of a file whose content changes, or that has been deleted or renamed. */
    void outdate(Path file) throws IOException {
        if (!managed) {
            return;
        }
        Path checksum = checksumOf(file);
        HintIOException failure = Failures.attempt(() -> storage.names().delete(checksum));
        if (failure == null || Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ENAMETOOLONG, Errno.EISDIR)) {
            return;
        }
        if (storage.findName(checksum) != null) {
            throw new PathIOException(checksum.toString(), "cannot remove this outdated checksum file", failure);
        }
    }

    /**
     * Moves the checksum after its file. It cannot go first, since only the host that gets the name may touch that name's
     * checksum. A failure is only logged: a caller such as Iceberg would take it for a commit that did not happen, and
     * delete the files that the commit names.
     */
    void follow(Path source, Path target) {
        if (!managed || source.equals(target) || target.equals(checksumOf(source))) {
            return;
        }
        try {
            HintIOException failure =
                    Failures.attempt(() -> storage.names().rename(checksumOf(source), checksumOf(target)));
            if (failure != null) {
                outdate(target);
                if (!Failures.is(failure, Errno.ENOENT)) {
                    outdate(source);
                }
            }
        } catch (IOException failure) {
            LOG.error("{} was renamed to {}, but not its checksum file", source, target, failure);
        }
    }

    /** As {@link #follow}, while the caller goes on. Only for a caller that is sure to {@link #settle} the source. */
    void followLater(Path source, Path target) {
        SideBySide.Started<Path> move = SideBySide.start(false, () -> {
            follow(source, target);
            return target;
        });
        noteUnderWay(move, List.of(source, target));
    }

    /**
     * Removes the target's checksum if the target is no longer the file that was renamed to it. When two hosts replace
     * one name, the last to move a checksum need not be the last to move its file.
     */
    void confirm(FileInfo renamed, Path target) throws IOException {
        if (managed) {
            FileInfo now = storage.findName(target);
            if (now == null || !now.identity().equals(renamed.identity())) {
                outdate(target);
            }
        }
    }

    /** Gives a copy on other storage the checksum of its original. */
    void copy(Path original, Path copy) throws IOException {
        FileInfo sums = managed ? storage.findName(checksumOf(original)) : null;
        if (sums != null && sums.kind() == FileInfo.Kind.FILE) {
            FaithfulCopy.make(storage, sums.path(), checksumOf(copy));
        }
    }
}
