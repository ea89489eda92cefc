package io.hintio.hadoop;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;
import org.apache.hadoop.fs.FsServerDefaults;
import org.apache.hadoop.fs.Path;

/**
 * Takes the place of {@code file://} for {@code FileContext}, which Spark's streaming checkpoints and Delta Lake's log
 * use: set {@code fs.AbstractFileSystem.file.impl} to this class. It works as {@link HintFileSystem} does. Of several
 * hosts that rename to one name without {@code OVERWRITE}, exactly one succeeds. It serves {@code cephfs:///} too.
 */
public final class HintFs extends DelegateToFileSystem {
    private final HintFileSystem fs;

    /** For Hadoop, which finds it by reflection. Uses the JVM's shared {@code HintIO}. */
    public HintFs(URI uri, Configuration conf) throws IOException, URISyntaxException {
        this(new HintFileSystem(new Storage(SharedIO::get), Scheme.of(uri)), uri, conf);
    }

    HintFs(HintFileSystem fs, URI uri, Configuration conf) throws IOException, URISyntaxException {
        super(uri, fs, conf, Scheme.of(uri).uri().getScheme(), false);
        this.fs = fs;
        fs.countInto(getStatistics());
    }

    @Override
    public int getUriDefaultPort() {
        return -1;
    }

    @Override
    public FsServerDefaults getServerDefaults(Path path) throws IOException {
        return fs.getServerDefaults(path);
    }

    /**
     * Accepts every name, and leaves it to the storage to refuse one. Hadoop's default is the rule of HDFS, which
     * refuses a colon.
     */
    @Override
    public boolean isValidName(String name) {
        return true;
    }

    @Override
    public void renameInternal(Path source, Path target) throws IOException {
        renameInternal(source, target, false);
    }

    /**
     * Takes a free name in one atomic step. Hadoop's own version first checks that the name is free and then renames,
     * so two hosts can both succeed.
     */
    @Override
    public void renameInternal(Path source, Path target, boolean overwrite) throws IOException {
        checkPath(source);
        checkPath(target);
        fs.renameStrictly(source, target, overwrite);
    }
}
