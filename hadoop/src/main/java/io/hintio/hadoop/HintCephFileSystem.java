package io.hintio.hadoop;

import io.hintio.HintIO;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.FsStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code cephfs:///} paths with no mount, and otherwise works as {@link HintFileSystem} does. Hadoop finds it on
 * the class path, so it needs no setting.
 *
 * <p>It is no {@code LocalFileSystem}, because Hadoop's own code opens the paths of those with {@code java.io}.
 */
public final class HintCephFileSystem extends FilterFileSystem {
    /** Uses the JVM's shared {@link HintIO}, which the environment sets up at the first call. */
    public HintCephFileSystem() {
        super(new HintFileSystem(new Storage(SharedIO::get), Scheme.CEPHFS));
    }

    /** Uses an instance that the caller closes. Call {@link #initialize} next. */
    public HintCephFileSystem(HintIO io) {
        super(new HintFileSystem(new Storage(() -> io), Scheme.CEPHFS));
    }

    @Override
    public String getScheme() {
        return Scheme.CEPHFS.uri().getScheme();
    }

    /** Fails if the URI names a host, since Ceph's own configuration names the cluster. */
    @Override
    public void initialize(URI uri, Configuration conf) throws IOException {
        if (uri.getAuthority() != null) {
            throw new IOException(uri + " names a host. Write cephfs:///PATH, and name the cluster in CEPH_CONF");
        }
        super.initialize(uri, conf);
        FileContextDefault.addCephFs();
    }

    @Override
    public boolean exists(Path path) throws IOException {
        return fs.exists(path);
    }

    @Override
    public RemoteIterator<LocatedFileStatus> listFiles(Path path, boolean recursive) throws IOException {
        return fs.listFiles(path, recursive);
    }

    @Override
    public FileStatus @Nullable [] globStatus(Path pattern) throws IOException {
        return fs.globStatus(pattern);
    }

    @Override
    public FileStatus @Nullable [] globStatus(Path pattern, PathFilter filter) throws IOException {
        return fs.globStatus(pattern, filter);
    }

    /** Hadoop's answer for a file system that does not know its size. */
    @Override
    public FsStatus getStatus(Path path) {
        return new FsStatus(Long.MAX_VALUE, 0, Long.MAX_VALUE);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
        copyFromLocalFile(deleteSource, true, source, target);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSource, boolean overwrite, Path source, Path target)
            throws IOException {
        copyFromLocalFile(deleteSource, overwrite, new Path[] {source}, target);
    }

    @Override
    public void copyFromLocalFile(boolean deleteSources, boolean overwrite, Path[] sources, Path target)
            throws IOException {
        FileUtil.copy(FileSystem.getLocal(getConf()), sources, this, target, deleteSources, overwrite, getConf());
    }

    @Override
    public void copyToLocalFile(boolean deleteSource, Path source, Path target) throws IOException {
        copyToLocalFile(deleteSource, source, target, false);
    }

    @Override
    public Path startLocalOutput(Path output, Path localDraft) {
        return localDraft;
    }

    @Override
    public void completeLocalOutput(Path output, Path localDraft) throws IOException {
        moveFromLocalFile(localDraft, output);
    }
}
