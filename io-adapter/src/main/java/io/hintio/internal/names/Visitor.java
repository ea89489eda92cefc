package io.hintio.internal.names;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Namespace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a {@link TreeWalk} does with each entry. Its methods block. */
interface Visitor<T> {
    /** The entries' paths, which need no call. */
    Visitor<Path> PATHS = new Visitor<>() {
        @Override
        public boolean needsCall(Namespace.Entry entry) {
            return false;
        }

        @Override
        public Visit<Path> visit(Namespace namespace, Namespace.Listing directory, Namespace.Entry entry) {
            return new Visit<>(entry.path(), false);
        }
    };

    /** Deletes each entry. It tries to delete it as a file and descends on {@code EISDIR}, which saves a stat. */
    Visitor<Void> DELETE = new Visitor<>() {
        @Override
        public Visit<Void> visit(Namespace namespace, Namespace.Listing directory, Namespace.Entry entry)
                throws IOException {
            try {
                namespace.deleteFile(directory, entry.path());
                return new Visit<>(null, false);
            } catch (IOException | HintIOException failure) {
                if (Failures.is(failure, Errno.EISDIR)) {
                    return new Visit<>(null, true);
                }
                throw failure;
            }
        }

        @Override
        public boolean deletes() {
            return true;
        }
    };

    /**
     * What became of one entry.
     *
     * @param result what the subscriber gets, if anything
     * @param descend whether the entry is a directory to walk
     */
    record Visit<T>(@Nullable T result, boolean descend) {}

    /** The entries' attributes, of one directory or of the whole tree. */
    static Visitor<FileInfo> attributes(boolean recursive) {
        return new Visitor<>() {
            @Override
            public boolean needsCall(Namespace.Entry entry) {
                return entry.info() == null;
            }

            @Override
            public Visit<FileInfo> visit(Namespace namespace, Namespace.Listing directory, Namespace.Entry entry)
                    throws IOException {
                FileInfo info = entry.info() != null ? entry.info() : namespace.stat(directory, entry.path());
                return new Visit<>(info, recursive && info.kind() == FileInfo.Kind.DIRECTORY);
            }
        };
    }

    Visit<T> visit(Namespace namespace, Namespace.Listing directory, Namespace.Entry entry) throws IOException;

    /** Whether visiting this entry needs a call to the storage. If not, the visit runs on the walk's thread. */
    default boolean needsCall(Namespace.Entry entry) {
        return true;
    }

    /** Whether each directory is to be deleted after its entries. */
    default boolean deletes() {
        return false;
    }
}
