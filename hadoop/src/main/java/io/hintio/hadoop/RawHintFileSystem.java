package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;

import io.hintio.BlockingFile;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Hints;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.commit.Attempt;
import io.hintio.hadoop.internal.commit.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSLinkResolver;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystemPathHandle;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.PathHandle;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.LambdaUtils;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * The file system under {@link HintFileSystem}, for which a {@code .crc} file is a file like any other. It turns
 * Hadoop's paths and arguments into hintio's, and leaves each job to a class of its own.
 */
final class RawHintFileSystem extends RawLocalFileSystem implements Store.Source {
    private final Storage storage;
    private final Scheme scheme;
    private final Directories directories;
    private final Opens opens;
    private final Deletes deletes;
    private final Checksums kept;

    // Set by initialize.
    private CallerHints hints = new CallerHints(Map.of());
    private Statuses statuses;

    RawHintFileSystem(Storage storage, Scheme scheme) {
        this.storage = storage;
        this.scheme = scheme;
        this.directories = new Directories(storage);
        this.opens = new Opens(storage, directories);
        this.deletes = new Deletes(storage, directories);
        this.kept = Checksums.ignoredIn(storage);
        this.statuses = new Statuses(this, storage, 0);
        if (scheme != Scheme.FILE) {
            setWorkingDirectory(new Path(scheme.uri()));
        }
    }

    @Override
    public URI getUri() {
        // The superclass's constructor asks before the field is set.
        return scheme == null ? super.getUri() : scheme.uri();
    }

    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        super.initialize(uri, conf);
        hints = new CallerHints(CallerHints.in(conf));
        statuses = new Statuses(this, storage, getDefaultBlockSize(new Path(uri)));
    }

    /** The streams' bytes go to these totals from now on. */
    void countInto(Statistics totals) {
        statistics = totals;
    }

    @Override
    public Store store() {
        return new CommitStore(this, storage, directories);
    }

    /** hintio's name for the path. If a task is writing there behind its back, its files first get their names. */
    java.nio.file.Path local(Path path) throws IOException {
        java.nio.file.Path name = nameOf(path);
        Attempt attempt = Attempt.owning(name);
        if (attempt != null) {
            attempt.reveal();
        }
        return name;
    }

    /** hintio's name for the path, with no effect on the files of a task. */
    java.nio.file.Path nameOf(Path path) throws IOException {
        checkPath(path);
        Path absolute = path.isAbsolute() ? path : new Path(getWorkingDirectory(), path);
        return scheme.toName(absolute.toUri().getPath());
    }

    Path qualified(java.nio.file.Path name) {
        return scheme.toPath(name);
    }

    /** Gives the copy that a move has made, and its checksum file, the access of its source. */
    void keepAccess(Path source, Path copy) throws IOException {
        java.nio.file.Path original = storage.behindLinks(local(source));
        FaithfulCopy.keepAccess(storage, original, storage.behindLinks(local(copy)));
        java.nio.file.Path sums = checksumOf(local(copy));
        if (storage.findName(sums) != null) {
            FaithfulCopy.keepAccess(storage, original, sums);
        }
    }

    Hints hints(Path path) throws IOException {
        java.nio.file.Path file = nameOf(path);
        Info info = hints.with(Map.of());
        return Failures.checked(() -> storage.names().hints(file, info));
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return read(path, kept);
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
        return read(path, parameters, kept);
    }

    FSDataInputStream read(Path path, Checksums checksums) throws IOException {
        return read(path, hints.with(Map.of()), null, checksums);
    }

    CompletableFuture<FSDataInputStream> read(Path path, OpenFileParameters parameters, Checksums checksums) {
        CallerHints.rejectUnknown(parameters.getMandatoryKeys(), CallerHints.STANDARD_READ_OPTIONS, path);
        return LambdaUtils.eval(
                new CompletableFuture<>(),
                () -> read(path, hints.forReading(parameters.getOptions()), parameters.getStatus(), checksums));
    }

    private FSDataInputStream read(Path path, Info info, @Nullable FileStatus given, Checksums checksums)
            throws IOException {
        Opens.Reading opened = opens.forReading(local(path), info, checksums);
        BlockingFile file = opened.file();
        // Trusting the length in the caller's status saves a round trip at the end of the file. Do not trust it if it
        // differs from the length at the open, or if it is 0, as a pipe's is. On a local disk there is no need to,
        // since asking costs next to nothing.
        boolean lengthIsFinal =
                !file.isLocal() && given != null && given.getLen() > 0 && given.getLen() == file.sizeAtOpen();
        HintInputStream.Seeks seeks =
                checksums.managed() ? HintInputStream.Seeks.WITHIN_THE_FILE : HintInputStream.Seeks.ANYWHERE;
        return new FSDataInputStream(
                new HintInputStream(new FileBytes(file, lengthIsFinal), opened.sums(), seeks, statistics));
    }

    @Override
    public FSDataOutputStream create(
            Path path, boolean overwrite, int bufferSize, short replication, long blockSize, Progressable progress)
            throws IOException {
        return write(path, Creation.of(null, overwrite, true), kept);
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
        return write(path, Creation.of(permission, overwrite, true), kept);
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
        return write(path, Creation.of(permission, overwrite, false), kept);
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
        return write(path, new Creation(permission, flags, false, Map.of()), kept);
    }

    @Override
    public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) throws IOException {
        return write(path, Creation.APPEND, kept);
    }

    FSDataOutputStream write(Path path, Creation creation, Checksums checksums) throws IOException {
        Info info = hints.with(creation.hints());
        OutputStream staged = stage(nameOf(path), creation, info, checksums);
        if (staged != null) {
            return new FSDataOutputStream(staged, statistics);
        }
        HintOutputStream out = opens.forWriting(local(path), creation, info, umask(), checksums);
        return new FSDataOutputStream(out, statistics, creation.appends() ? out.sizeAtOpen() : 0);
    }

    /** Begins a file that is written behind its task, or returns null if this is no such file. */
    private @Nullable OutputStream stage(java.nio.file.Path name, Creation creation, Info info, Checksums checksums)
            throws IOException {
        Attempt attempt = creation.appends() || !creation.makesParents() ? null : Attempt.owning(name);
        if (attempt == null) {
            return null;
        }
        // Its place has a name that no file has ever had, so no old checksum can lie beside it.
        Checksums fresh = checksums.writes() ? checksums : kept;
        return attempt.create(
                name, checksums.writes(), place -> opens.forWriting(place, creation.inPlace(), info, umask(), fresh));
    }

    @Override
    public boolean truncate(Path path, long newLength) throws IOException {
        return truncate(path, newLength, kept);
    }

    boolean truncate(Path path, long newLength, Checksums checksums) throws IOException {
        FileInfo found = statuses.stat(path);
        if (found.kind() == FileInfo.Kind.DIRECTORY) {
            throw new IOException("Cannot truncate a directory (=" + path + ")");
        }
        if (newLength < 0 || newLength > found.size()) {
            throw new IllegalArgumentException(
                    "Cannot truncate " + path + " to a negative or larger file size. Current size: " + found.size()
                            + ", truncate size: " + newLength + ".");
        }
        try (BlockingFile file = opens.existing(found.path(), Mode.WRITE, hints.with(Map.of()))) {
            Checksums.settle(found.path());
            checksums.outdate(found.path());
            file.setSize(newLength);
            return true;
        } catch (HintIOException failure) {
            throw Failures.of(failure);
        }
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return statuses.of(path);
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
        FileStatus status = statuses.ofName(path);
        if (status.isSymlink()) {
            status.setSymlink(FSLinkResolver.qualifySymlinkTarget(getUri(), status.getPath(), status.getSymlink()));
        }
        return status;
    }

    @Override
    public Path getLinkTarget(Path path) throws IOException {
        return statuses.ofName(path).getSymlink();
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return statuses.exists(path);
    }

    /** Whether {@code path} is the same file as {@code other} or lies below it, also through links. */
    boolean leadsInto(Path path, Path other) throws IOException {
        return storage.leadsInto(local(path), statuses.stat(other));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return statuses.list(path).toArray(FileStatus[]::new);
    }

    @Override
    public RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive) throws IOException {
        return listFiles(path, recursive, any -> true);
    }

    RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive, PathFilter visible) throws IOException {
        return new FileTree(this, statuses, path, recursive, visible);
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
    public boolean mkdirs(Path path) throws IOException {
        return mkdirs(path, null);
    }

    @Override
    public boolean mkdirs(@Nullable Path path, @Nullable FsPermission permission) throws IOException {
        if (path == null) {
            throw new IllegalArgumentException("mkdirs path arg is null");
        }
        int usual = directoryMode();
        int mode = permission == null ? usual : permission.applyUMask(umask()).toShort();
        return directories.make(local(path), mode, usual) != Directories.Outcome.REFUSED;
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
        return lenientRename(kept).rename(local(source), local(target));
    }

    @Override
    @SuppressWarnings("deprecation") // FileContext and FileUtil.rename still come this way
    protected void rename(Path source, Path target, Options.Rename... options) throws IOException {
        strictRename(kept).rename(local(source), local(target), List.of(options).contains(Options.Rename.OVERWRITE));
    }

    LenientRename lenientRename(Checksums checksums) {
        return new LenientRename(storage, moves(checksums), directories, checksums, this::directoryMode);
    }

    StrictRename strictRename(Checksums checksums) {
        return new StrictRename(storage, moves(checksums), checksums, this::directoryMode);
    }

    private Moves moves(Checksums checksums) {
        return new Moves(storage, directories, deletes, checksums);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return delete(path, recursive, kept);
    }

    boolean delete(Path path, boolean recursive, Checksums checksums) throws IOException {
        return deletes.delete(local(path), recursive, checksums);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSource, boolean overwrite, Path source, Path target)
            throws IOException {
        new Copying(this, this, kept, overwrite).copy(source, target, deleteSource);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSources, boolean overwrite, Path[] sources, Path target)
            throws IOException {
        new Copying(this, this, kept, overwrite).copyAll(sources, target, deleteSources);
    }

    @Override
    public void copyToLocalFile(boolean deleteSource, Path source, Path target, boolean useRaw) throws IOException {
        copyFromLocalFile(deleteSource, true, source, target);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        Attributes.setMode(storage, statuses.stat(path), permission.toShort());
    }

    @Override
    public void setOwner(Path path, @Nullable String user, @Nullable String group) throws IOException {
        if (user == null && group == null) {
            throw new IOException("neither a user nor a group was given for " + path);
        }
        Attributes.setOwner(storage, statuses.stat(path), user, group);
    }

    @Override
    public void setTimes(Path path, long modified, long accessed) throws IOException {
        Attributes.setTimes(storage, local(path), modified, accessed);
    }

    @Override
    public void createSymlink(Path target, Path link, boolean createParent) throws IOException {
        if (!FileSystem.areSymlinksEnabled()) {
            throw new UnsupportedOperationException("Symlinks not supported");
        }
        String named = target.toUri().getScheme();
        if (named != null && !named.equals(getUri().getScheme())) {
            throw new IOException("Unable to create symlink to non-local file system: " + target);
        }
        if (createParent) {
            mkdirs(link.getParent());
        }
        java.nio.file.Path name = local(link);
        java.nio.file.Path stored = OddNames.local(target.toUri().getPath());
        Failures.run(() -> storage.names().createSymbolicLink(name, stored));
    }

    private FsPermission umask() {
        return FsPermission.getUMask(getConf());
    }

    int directoryMode() {
        return FsPermission.getDirDefault().applyUMask(umask()).toShort();
    }
}
