package io.hintio.hadoop;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import io.hintio.hadoop.internal.commit.Attempt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * Makes Hadoop's statuses and listings. Each status costs one stat, and spells its path as Hadoop's own local file
 * system does.
 */
final class Statuses {
    private static final int HADOOP_BITS = 01777;

    private final RawHintFileSystem fs;
    private final Storage storage;
    private final long blockSize;

    Statuses(RawHintFileSystem fs, Storage storage, long blockSize) {
        this.fs = fs;
        this.storage = storage;
        this.blockSize = blockSize;
    }

    /** Examines a file, following links. */
    FileInfo stat(Path path) throws IOException {
        return stat(fs.local(path), path);
    }

    private FileInfo stat(java.nio.file.Path name, Path path) throws IOException {
        try {
            return storage.names().stat(name);
        } catch (HintIOException failure) {
            throw Failures.meansMissing(failure) ? Failures.missing(path, failure) : Failures.of(failure);
        }
    }

    FileStatus of(Path path) throws IOException {
        java.nio.file.Path name = fs.nameOf(path);
        OptionalLong staged = Attempt.stagedLength(name);
        return staged.isPresent()
                ? new StagedStatus(this, fs.qualified(name), staged.getAsLong(), blockSize)
                : of(stat(name, path));
    }

    boolean exists(Path path) throws IOException {
        java.nio.file.Path name = fs.nameOf(path);
        return Attempt.stagedLength(name).isPresent() || storage.find(name) != null;
    }

    FileStatus of(FileInfo file) {
        return of(file, file.kind() == FileInfo.Kind.DIRECTORY, null, fs.qualified(file.path()));
    }

    private FileStatus of(FileInfo file, boolean directory, @Nullable Path linkTarget, Path path) {
        return new FileStatus(
                file.size(),
                directory,
                1,
                blockSize,
                file.modified().toEpochMilli(),
                file.accessed().toEpochMilli(),
                new FsPermission((short) (file.permissions() & HADOOP_BITS)),
                file.owner(),
                file.group(),
                linkTarget,
                path);
    }

    /**
     * The status of a name that may be a link. As in Hadoop, a link's status has the attributes of its target, and the
     * path as the caller wrote it.
     */
    FileStatus ofName(Path path) throws IOException {
        java.nio.file.Path name = fs.local(path);
        FileInfo own = storage.findName(name);
        if (own == null || own.kind() != FileInfo.Kind.LINK) {
            return of(own != null ? own : stat(path));
        }
        Path target = new Path(
                null,
                null,
                Failures.checked(() -> storage.names().readLink(name)).toString());
        FileInfo found = storage.find(name);
        return found != null
                ? of(found, false, target, path)
                : new FileStatus(0, false, 0, 0, 0, 0, FsPermission.getDefault(), "", "", target, path);
    }

    /** Lists a directory. For any other kind of file, the list holds only that file's own status. */
    List<FileStatus> list(Path path) throws IOException {
        try {
            return statuses(storage.names().list(fs.local(path)));
        } catch (HintIOException failure) {
            if (!Failures.meansMissing(failure)) {
                throw Failures.of(failure);
            }
            FileInfo found = stat(path);
            if (found.kind() == FileInfo.Kind.DIRECTORY) {
                throw ofListing(failure);
            }
            return List.of(of(found));
        }
    }

    /** The entries of several directories, which are listed side by side. */
    List<FileStatus> listAll(List<Path> directories) throws IOException {
        List<FileInfo> entries = new ArrayList<>();
        try {
            SideBySide.map(directories, directory -> storage.names().list(fs.local(directory)))
                    .forEach(entries::addAll);
        } catch (HintIOException failure) {
            throw ofListing(failure);
        }
        return statuses(entries);
    }

    private static IOException ofListing(HintIOException failure) {
        return Failures.is(failure, Errno.EACCES) ? Failures.asTheJdk(failure) : Failures.of(failure);
    }

    /** Hadoop shows a link as what it leads to, and leaves out one that leads nowhere. */
    private List<FileStatus> statuses(List<FileInfo> entries) throws IOException {
        List<FileStatus> statuses = new ArrayList<>(entries.size());
        List<java.nio.file.Path> links = new ArrayList<>();
        for (FileInfo entry : entries) {
            if (entry.kind() == FileInfo.Kind.LINK) {
                links.add(entry.path());
            } else {
                statuses.add(ofEntry(entry));
            }
        }
        for (Optional<FileInfo> target : SideBySide.map(links, link -> Optional.ofNullable(storage.find(link)))) {
            if (target.isPresent()) {
                statuses.add(ofEntry(target.get()));
            }
        }
        return statuses;
    }

    private FileStatus ofEntry(FileInfo entry) throws IOException {
        OddNames.requireSpellable(entry.path());
        return of(entry);
    }
}
