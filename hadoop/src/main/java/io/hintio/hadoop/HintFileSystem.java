package io.hintio.hadoop;

import io.hintio.HintIO;
import io.hintio.core.Hints;
import io.hintio.core.Stats;
import java.io.File;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.PathIOException;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of Hadoop's {@code file://}: set {@code fs.file.impl} to this class. Reads and writes go through
 * hintio under the site's hints. Each {@code fs.hintio.hint.KEY}, in the configuration or as an option of {@code
 * openFile}, {@code createFile} or {@code appendFile}, is a hint of the caller's.
 *
 * <p>It neither writes nor verifies {@code .crc} files. It hides old ones, and removes a file's old one whenever the
 * file changes, so that a stock reader still accepts the file.
 *
 * <p>An interrupt does not end a call, as with {@code java.io}: the call finishes and the flag stays set.
 */
public final class HintFileSystem extends LocalFileSystem {
    private final RawHintFileSystem raw;

    /** Uses the JVM's shared {@link HintIO}, which the environment sets up at the first open. */
    public HintFileSystem() {
        this(new RawHintFileSystem(SharedIO::get));
    }

    /** Uses an instance that the caller closes. Call {@link #initialize} next. */
    public HintFileSystem(HintIO io) {
        this(new RawHintFileSystem(() -> io));
    }

    private HintFileSystem(RawHintFileSystem raw) {
        super(raw);
        this.raw = raw;
    }

    /** The totals of the {@link HintIO} behind this file system. */
    public Stats stats() throws IOException {
        return raw.io().stats();
    }

    /** The driver, file system and hints that an open of this path would get. */
    public Hints hints(Path path) throws IOException {
        return raw.hints(path);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return raw.open(path, bufferSize);
    }

    @Override
    protected CompletableFuture<FSDataInputStream> openFileWithOptions(Path path, OpenFileParameters parameters) {
        return raw.openFileWithOptions(path, parameters);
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

    private FSDataOutputStream write(Path path, Creation creation) throws IOException {
        FSDataOutputStream out = raw.write(path, creation);
        try {
            removeChecksum(path);
            return out;
        } catch (IOException failure) {
            try (out) {
                throw failure;
            }
        }
    }

    @Override
    public boolean truncate(Path path, long newLength) throws IOException {
        boolean done = raw.truncate(path, newLength);
        removeChecksum(path);
        return done;
    }

    @Override
    public boolean rename(Path source, Path target) throws IOException {
        Path renamed = raw.move(source, target);
        if (!checksumOf(source).equals(pathToFile(renamed))) {
            removeChecksum(source);
        }
        removeChecksum(renamed);
        return true;
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        boolean deleted = raw.delete(path, recursive);
        if (deleted) {
            removeChecksum(path);
        }
        return deleted;
    }

    private void removeChecksum(Path path) throws IOException {
        File checksum = checksumOf(path);
        if (checksum.exists() && !checksum.delete() && checksum.exists()) {
            throw new PathIOException(checksum.getPath(), "cannot remove this outdated checksum file");
        }
    }

    private File checksumOf(Path path) {
        File file = pathToFile(path);
        return new File(file.getParentFile(), "." + file.getName() + ".crc");
    }

    @Override
    public Path getChecksumFile(Path file) {
        return Names.child(file.getParent(), "." + file.getName() + ".crc");
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return raw.exists(path);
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
        Copying.copy(this, source, target, overwrite);
        if (deleteSource) {
            Copying.removeSource(this, source);
        }
    }

    @Override
    public void copyToLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
        copyFromLocalFile(deleteSource, true, source, target);
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) throws IOException {
        return !capability.equalsIgnoreCase(CommonPathCapabilities.FS_CONCAT)
                && raw.hasPathCapability(path, capability);
    }

    /** Hadoop's own builder drops the options. */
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
