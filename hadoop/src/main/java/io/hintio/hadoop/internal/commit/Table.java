package io.hintio.hadoop.internal.commit;

import io.hintio.core.FileInfo;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A job's output directory.
 *
 * @param path its qualified name
 * @param fileSystem the one that the job's own code gets for it
 */
public record Table(Path path, FileSystem fileSystem, Store store) {
    /** The class for {@code fs.file.impl}. It is named in text because its package depends on this one. */
    public static final String FILE_SYSTEM = "io.hintio.hadoop.HintFileSystem";

    /** Returns null if the path is on storage that hintio does not serve, such as HDFS. */
    public static @Nullable Table at(Path path, Configuration conf) throws IOException {
        FileSystem given = path.getFileSystem(conf);
        Store store = storeOf(given);
        // The choice must not depend on the class that serves file:// in this JVM. If a task and its driver chose
        // different committers, the task's files would be lost.
        if (store == null && "file".equals(given.getUri().getScheme())) {
            store = storeOf(ownFileSystem(conf));
        }
        return store == null ? null : new Table(given.makeQualified(path), given, store);
    }

    /** Whether the job's own writes go through hintio, and so can run behind their task. */
    public boolean isServedByHintio() {
        return storeOf(fileSystem) != null;
    }

    /** Whether a directory has this name, and not a link to one. */
    public boolean isPlainDirectory() throws IOException {
        return Failures.checked(() -> {
            FileInfo found = store.find(store.local(path));
            return found != null && found.kind() == FileInfo.Kind.DIRECTORY;
        });
    }

    private static @Nullable Store storeOf(FileSystem fileSystem) {
        if (fileSystem instanceof FilterFileSystem filter) {
            return storeOf(filter.getRawFileSystem());
        }
        return fileSystem instanceof Store.Source source ? source.store() : null;
    }

    private static FileSystem ownFileSystem(Configuration conf) throws IOException {
        try {
            FileSystem own = Class.forName(FILE_SYSTEM)
                    .asSubclass(FileSystem.class)
                    .getConstructor()
                    .newInstance();
            own.initialize(URI.create("file:///"), conf);
            return own;
        } catch (ReflectiveOperationException failure) {
            throw new IOException("cannot make " + FILE_SYSTEM, failure);
        }
    }
}
