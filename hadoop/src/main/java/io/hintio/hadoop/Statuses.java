package io.hintio.hadoop;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Makes Hadoop's statuses and listings. Each status costs one stat, and spells its path as Hadoop's own local file
 * system does.
 */
final class Statuses {
    private static final int HADOOP_BITS = 01777;

    private final RawHintFileSystem fs;
    private final BlockingNames storage;
    private final long blockSize;

    Statuses(RawHintFileSystem fs, BlockingNames storage, long blockSize) {
        this.fs = fs;
        this.storage = storage;
        this.blockSize = blockSize;
    }

    /** Examines a file, following links. */
    FileInfo stat(Path path) throws IOException {
        HintIO io = storage.io();
        try {
            return requireNonNull(io.await(io.stat(fs.local(path))));
        } catch (HintIOException failure) {
            throw Failures.meansMissing(failure) ? Failures.missing(path, failure) : Failures.of(failure);
        }
    }

    /**
     * Builds the status's path exactly as Hadoop does, because Spark's file streams remember a file by that path's
     * text.
     */
    FileStatus of(FileInfo file) {
        Path path = new Path(file.path().toString()).makeQualified(fs.getUri(), fs.getWorkingDirectory());
        return of(file, file.kind() == FileInfo.Kind.DIRECTORY, null, path);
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
        Path target = new Path(null, null, storage.get(io -> io.readLink(name)).toString());
        FileInfo found = storage.find(name);
        return found != null
                ? of(found, false, target, path)
                : new FileStatus(0, false, 0, 0, 0, 0, FsPermission.getDefault(), "", "", target, path);
    }

    /** Lists a directory. For any other kind of file, the list holds only that file's own status. */
    List<FileStatus> list(Path path) throws IOException {
        HintIO io = storage.io();
        try {
            return statuses(requireNonNull(io.await(entries(io, fs.local(path)))));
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
        HintIO io = storage.io();
        List<Mono<List<FileInfo>>> listings = new ArrayList<>();
        for (Path directory : directories) {
            listings.add(entries(io, fs.local(directory)));
        }
        try {
            return statuses(requireNonNull(io.await(Flux.mergeSequential(listings)
                    .flatMapIterable(entries -> entries)
                    .collectList())));
        } catch (HintIOException failure) {
            throw ofListing(failure);
        }
    }

    /** Hadoop shows a link as what it leads to, and leaves out one that leads nowhere. */
    private static Mono<List<FileInfo>> entries(HintIO io, java.nio.file.Path directory) {
        return io.list(directory)
                .flatMap(entry -> entry.kind() == FileInfo.Kind.LINK
                        ? io.stat(entry.path()).onErrorComplete(Failures::meansMissing)
                        : Mono.just(entry))
                .collectList();
    }

    private static IOException ofListing(HintIOException failure) {
        return Failures.is(failure, Errno.EACCES) ? Failures.asTheJdk(failure) : Failures.of(failure);
    }

    private List<FileStatus> statuses(List<FileInfo> entries) throws IOException {
        List<FileStatus> statuses = new ArrayList<>(entries.size());
        for (FileInfo entry : entries) {
            OddNames.requireSpellable(entry.path());
            statuses.add(of(entry));
        }
        return statuses;
    }
}
