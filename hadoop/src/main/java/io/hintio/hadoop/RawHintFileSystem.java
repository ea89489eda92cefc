package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystemPathHandle;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.PathHandle;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.LambdaUtils;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The file system under {@link HintFileSystem}, for which a {@code .crc} file is a file like any other. */
final class RawHintFileSystem extends UnixFileSystem {
    private final Supplier<HintIO> io;
    private final BackgroundCloses closes = new BackgroundCloses();
    private CallerHints hints = new CallerHints(Map.of());

    RawHintFileSystem(Supplier<HintIO> io) {
        this.io = io;
    }

    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        super.initialize(uri, conf);
        hints = new CallerHints(CallerHints.in(conf));
    }

    HintIO io() throws IOException {
        try {
            return io.get();
        } catch (HintIOException misconfigured) {
            throw new IOException("hintio cannot start: " + misconfigured.getMessage(), misconfigured);
        }
    }

    Hints hints(Path path) throws IOException {
        return Blocking.await(io().hints(pathToFile(path).getPath(), hints.with(Map.of())));
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return read(path, hints.with(Map.of()));
    }

    @Override
    public FSDataInputStream open(PathHandle handle, int bufferSize) throws IOException {
        LocalFileSystemPathHandle local = new LocalFileSystemPathHandle(handle.bytes());
        Path path = new Path(local.getPath());
        local.verify(getFileStatus(path));
        return open(path, bufferSize);
    }

    @Override
    protected CompletableFuture<FSDataInputStream> openFileWithOptions(Path path, OpenFileParameters parameters) {
        CallerHints.rejectUnknown(
                parameters.getMandatoryKeys(), Options.OpenFileOptions.FS_OPTION_OPENFILE_STANDARD_OPTIONS, path);
        return LambdaUtils.eval(new CompletableFuture<>(), () -> read(path, hints.forReading(parameters.getOptions())));
    }

    private FSDataInputStream read(Path path, Info info) throws IOException {
        ReadBuffers buffers = Blocking.await(opening(path, Mode.READ, info).map(ReadBuffers::new));
        return new FSDataInputStream(new HintInputStream(buffers, statistics, closes));
    }

    /**
     * Hadoop's files have one writer, and their bytes never change once written. That is all that UNIQUE_OPEN is relied
     * on for, and it spares NFS a lock around every call.
     */
    private Mono<ParallelFile> opening(Path path, Modes modes, Info info) throws IOException {
        return io().open(pathToFile(path).getPath(), modes.and(Mode.UNIQUE_OPEN), info);
    }

    @Override
    public FSDataOutputStream create(
            Path path, boolean overwrite, int bufferSize, short replication, long blockSize, Progressable progress)
            throws IOException {
        return write(path, Creation.of(null, overwrite, true));
    }

    @Override
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        return write(path, Creation.of(permission, overwrite, true));
    }

    @Override
    public FSDataOutputStream createNonRecursive(
            Path path,
            FsPermission permission,
            boolean overwrite,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        return write(path, Creation.of(permission, overwrite, false));
    }

    @Override
    public FSDataOutputStream createNonRecursive(
            Path path,
            FsPermission permission,
            EnumSet<CreateFlag> flags,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress)
            throws IOException {
        return write(path, new Creation(permission, flags, false, Map.of()));
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
        return write(path, Creation.APPEND);
    }

    FSDataOutputStream write(Path path, Creation creation) throws IOException {
        Info info = hints.with(creation.hints());
        if (creation.appendsTo(pathToFile(path))) {
            ParallelFile file = Blocking.await(opening(path, Mode.WRITE, info));
            return stream(file, file.sizeAtOpen(), creation);
        }
        ParallelFile file = openNew(path, creation, info);
        FSDataOutputStream out = stream(file, 0, creation);
        try {
            applyPermission(path, creation.permission(), file);
            return out;
        } catch (IOException failure) {
            try (out) {
                throw failure;
            }
        }
    }

    private FSDataOutputStream stream(ParallelFile file, long offset, Creation creation) {
        boolean syncsAtClose = creation.flags().contains(CreateFlag.SYNC_BLOCK);
        return new FSDataOutputStream(new HintOutputStream(file, offset, syncsAtClose), statistics, offset);
    }

    /** Looks at the directories only after the open has failed, which it seldom does. */
    private ParallelFile openNew(Path path, Creation creation, Info info) throws IOException {
        try {
            return Blocking.await(opening(path, creation.creatingModes(), info));
        } catch (FileNotFoundException failure) {
            if (pathToFile(path).isDirectory()) {
                throw new FileAlreadyExistsException(path + " is a directory");
            }
            if (!creation.makesParents()) {
                throw failure;
            }
            mkdirs(makeQualified(path).getParent());
            return Blocking.await(opening(path, creation.creatingModes(), info));
        }
    }

    /** Sets the mode that Hadoop would, unless that is only its default and the hint file_perm has set one. */
    private void applyPermission(Path path, @Nullable FsPermission asked, ParallelFile file) throws IOException {
        FsPermission umask = FsPermission.getUMask(getConf());
        FsPermission byDefault = FsPermission.getFileDefault().applyUMask(umask);
        FsPermission wanted = asked == null ? byDefault : asked.applyUMask(umask);
        boolean hinted = file.hints()
                .get("file_perm")
                .filter(hint -> hint.source() != Hint.Source.DEFAULT && hint.status() == Hint.Status.APPLIED)
                .isPresent();
        if (!hinted || wanted.toShort() != byDefault.toShort()) {
            setMode(path, wanted.toShort());
        }
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
        move(source, target);
        return true;
    }

    /** Renames as Hadoop does, and gives the new name, which is inside the target if that is a directory in use. */
    Path move(Path source, Path target) throws IOException {
        File from = pathToFile(source);
        closes.awaitBefore(io(), from);
        if (from.renameTo(pathToFile(target))) {
            return target;
        }
        Path inside = Names.child(target, from.getName());
        if (from.isFile() && from.renameTo(pathToFile(inside))) {
            return inside;
        }
        // Another volume, a missing parent, or a directory to merge with.
        Path copy = Copying.copy(this, source, target, true);
        Copying.removeSource(this, source);
        return copy;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        closes.awaitBefore(io(), pathToFile(path));
        return pathToFile(path).delete() || super.delete(path, recursive);
    }

    @Override
    public FileStatus @Nullable [] globStatus(Path pattern) throws IOException {
        return globStatus(pattern, path -> true);
    }

    @Override
    public FileStatus @Nullable [] globStatus(Path pattern, PathFilter filter) throws IOException {
        return ColonGlob.match(this, pattern, filter);
    }

    @Override
    public void close() throws IOException {
        closes.awaitAll();
        super.close();
    }
}
