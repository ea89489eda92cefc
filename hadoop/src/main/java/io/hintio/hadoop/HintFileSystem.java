package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.core.Hints;
import io.hintio.core.Stats;
import java.io.IOException;
import java.net.URI;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Hadoop's {@code file://}: set {@code fs.file.impl} to this class. Reads and writes go through
 * hintio under the site's hints. Each {@code fs.hintio.hint.KEY}, in the configuration or as an option of {@code
 * openFile}, {@code createFile} or {@code appendFile}, is a hint of the caller's.
 *
 * <p>It writes and verifies {@code .crc} files as {@link LocalFileSystem} does, unless {@code fs.hintio.checksums} is
 * {@code verify} or {@code none}. As on HDFS, {@link #rename(Path, Path)} returns false if a file has the new name.
 *
 * <p>An interrupt does not end a call, as with {@code java.io}: the call finishes and the flag stays set.
 */
public final class HintFileSystem extends LocalFileSystem {
    private final Storage storage;
    private volatile Checksums checksums;

    /** Uses the JVM's shared {@link HintIO}, which the environment sets up at the first call. */
    public HintFileSystem() {
        this(new Storage(SharedIO::get), Scheme.FILE);
    }

    /** Uses an instance that the caller closes. Call {@link #initialize} next. */
    public HintFileSystem(HintIO io) {
        this(new Storage(() -> io), Scheme.FILE);
    }

    HintFileSystem(Storage storage, Scheme scheme) {
        // RawHintFileSystem cannot be linked on a Hadoop that is too old. Use Hadoop's own class there, so that
        // initialize is reached and can refuse that Hadoop with a message of one line.
        super(Host.isSupported() ? new RawHintFileSystem(storage, scheme) : new RawLocalFileSystem());
        this.storage = storage;
        this.checksums = Checksums.managedIn(storage);
    }

    /** Fails on a Hadoop that is older than 3.3.4, and on an unknown value of {@code fs.hintio.checksums}. */
    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        Host.requireSupported();
        super.initialize(uri, conf);
        setConf(conf);
        Checksums configured = checksums.under(conf, getBytesPerSum());
        setWriteChecksum(configured.writes());
        setVerifyChecksum(configured.verifies());
        checksums = configured;
        FileContextDefault.follow(conf);
    }

    @Override
    public synchronized void setWriteChecksum(boolean writeChecksum) {
        super.setWriteChecksum(writeChecksum);
        checksums = checksums.writing(writeChecksum);
    }

    @Override
    public synchronized void setVerifyChecksum(boolean verifyChecksum) {
        super.setVerifyChecksum(verifyChecksum);
        checksums = checksums.verifying(verifyChecksum);
    }

    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        Checksums.settle(raw().local(path));
        super.setPermission(path, permission);
    }

    @Override
    public void setOwner(Path path, String user, String group) throws IOException {
        Checksums.settle(raw().local(path));
        super.setOwner(path, user, group);
    }

    private RawHintFileSystem raw() {
        return (RawHintFileSystem) fs;
    }

    void countInto(Statistics totals) {
        raw().countInto(totals);
    }

    /** The totals of the {@link HintIO} behind this file system. */
    public Stats stats() throws IOException {
        return storage.io().stats();
    }

    /** The driver, file system and hints that an open of this path would get. */
    public Hints hints(Path path) throws IOException {
        return raw().hints(path);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return raw().read(path, checksums);
    }

    @Override
    protected CompletableFuture<FSDataInputStream> openFileWithOptions(Path path, OpenFileParameters parameters) {
        return raw().read(path, parameters, checksums);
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
    public FSDataOutputStream create(
            Path path,
            FsPermission permission,
            EnumSet<CreateFlag> flags,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress,
            Options.ChecksumOpt checksum)
            throws IOException {
        return write(path, new Creation(permission, flags, true, Map.of()));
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

    @Override
    public FSDataOutputStreamBuilder<?, ?> createFile(Path path) {
        return new OutputBuilder(this, path).create().overwrite(true);
    }

    @Override
    public FSDataOutputStreamBuilder<?, ?> appendFile(Path path) {
        return new OutputBuilder(this, path).append();
    }

    @Override
    @SuppressWarnings("deprecation") // FileContext still comes this way
    protected FSDataOutputStream primitiveCreate(
            Path path,
            FsPermission permission,
            EnumSet<CreateFlag> flags,
            int bufferSize,
            short replication,
            long blockSize,
            Progressable progress,
            Options.ChecksumOpt checksum)
            throws IOException {
        CreateFlag.validate(flags);
        if (!flags.contains(CreateFlag.CREATE)) {
            CreateFlag.validate(path, exists(path), flags);
        }
        return write(path, new Creation(permission, flags, true, Map.of()));
    }

    private FSDataOutputStream write(Path path, Creation creation) throws IOException {
        return raw().write(path, creation, checksums);
    }

    @Override
    public boolean truncate(Path path, long newLength) throws IOException {
        return raw().truncate(path, newLength, checksums);
    }

    /** Returns false if a file has the new name. Of several hosts that want one free name, exactly one gets it. */
    @Override
    public boolean rename(Path source, Path target) throws IOException {
        return raw().lenientRename(checksums).rename(raw().local(source), raw().local(target));
    }

    @Override
    @SuppressWarnings("deprecation") // FileUtil.rename still comes this way
    protected void rename(Path source, Path target, Options.Rename... options) throws IOException {
        renameStrictly(source, target, List.of(options).contains(Options.Rename.OVERWRITE));
    }

    void renameStrictly(Path source, Path target, boolean overwrite) throws IOException {
        raw().strictRename(checksums).rename(raw().local(source), raw().local(target), overwrite);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return raw().delete(path, recursive, checksums);
    }

    @Override
    public RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive) throws IOException {
        return raw().listFiles(path, recursive, entry -> !isChecksumFile(entry));
    }

    @Override
    public Path getChecksumFile(Path file) {
        return OddNames.child(file.getParent(), "." + file.getName() + ".crc");
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return raw().exists(path);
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
    public void copyFromLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
        copyFromLocalFile(deleteSource, true, source, target);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSource, boolean overwrite, Path source, Path target)
            throws IOException {
        new Copying(this, raw(), checksums, overwrite).copy(source, target, deleteSource);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSources, boolean overwrite, Path[] sources, Path target)
            throws IOException {
        new Copying(this, raw(), checksums, overwrite).copyAll(sources, target, deleteSources);
    }

    @Override
    public void copyToLocalFile(boolean deleteSource, Path source, Path target, boolean useRaw) throws IOException {
        new Copying(this, raw(), useRaw ? checksums.writing(false) : checksums, true)
                .copy(source, target, deleteSource);
    }

    @Override
    public void copyToLocalFile(Path source, Path target, boolean copyChecksum) throws IOException {
        copyToLocalFile(false, source, target, !copyChecksum);
    }

    @Override
    public void copyToLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
        copyFromLocalFile(deleteSource, true, source, target);
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) throws IOException {
        return !capability.equalsIgnoreCase(CommonPathCapabilities.FS_CONCAT)
                && raw().hasPathCapability(path, capability);
    }

    /** Passes the caller's options on as hints. Hadoop's own builder would drop them. */
    private static final class OutputBuilder extends FSDataOutputStreamBuilder<FSDataOutputStream, OutputBuilder> {
        private final HintFileSystem fileSystem;

        OutputBuilder(HintFileSystem fileSystem, Path path) {
            super(fileSystem, path);
            this.fileSystem = fileSystem;
        }

        @Override
        public OutputBuilder getThisBuilder() {
            return this;
        }

        @Override
        public FSDataOutputStream build() throws IOException {
            CallerHints.rejectUnknown(getMandatoryKeys(), Set.of(), getPath());
            return fileSystem.write(
                    getPath(), new Creation(getPermission(), getFlags(), isRecursive(), CallerHints.in(getOptions())));
        }
    }
}
