package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** A directory's entries as paths of this provider, less those that the caller's filter refuses. */
final class Listing implements DirectoryStream<Path> {
    private final ProviderPath directory;
    private final DirectoryStream<Path> plain;
    private final Filter<? super Path> filter;

    Listing(ProviderPath directory, DirectoryStream<Path> plain, Filter<? super Path> filter) {
        this.directory = directory;
        this.plain = plain;
        this.filter = filter;
    }

    static Listing open(ProviderPath directory, Filter<? super Path> filter) throws IOException {
        requireNonNull(filter);
        try {
            return new Listing(directory, directory.names().names(directory.plain()), filter);
        } catch (HintIOException failure) {
            throw JdkExceptions.is(failure, Errno.ENOTDIR)
                    ? JdkExceptions.retyped(failure, new NotDirectoryException(directory.toString()))
                    : JdkExceptions.ofName(failure, directory, null);
        }
    }

    @Override
    public Iterator<Path> iterator() {
        return new Entries(plain.iterator());
    }

    @Override
    public void close() throws IOException {
        try {
            plain.close();
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, directory, null);
        }
    }

    private final class Entries implements Iterator<Path> {
        private final Iterator<Path> names;

        // Guarded by this.
        private @Nullable Path next;

        Entries(Iterator<Path> names) {
            this.names = names;
        }

        @Override
        public synchronized boolean hasNext() {
            try {
                while (next == null) {
                    Path name = nextName();
                    if (name == null) {
                        return false;
                    }
                    Path entry = directory.fileSystem().wrap(directory.plain().resolve(name));
                    next = filter.accept(entry) ? entry : null;
                }
                return true;
            } catch (IOException failure) {
                throw new DirectoryIteratorException(failure);
            }
        }

        @Override
        public synchronized Path next() {
            Path entry = hasNext() ? next : null;
            if (entry == null) {
                throw new NoSuchElementException();
            }
            next = null;
            return entry;
        }

        private @Nullable Path nextName() throws IOException {
            try {
                return names.hasNext() ? names.next().getFileName() : null;
            } catch (NoSuchElementException closedMeanwhile) {
                return null;
            } catch (HintIOException failure) {
                throw JdkExceptions.ofName(failure, directory, null);
            }
        }
    }
}
