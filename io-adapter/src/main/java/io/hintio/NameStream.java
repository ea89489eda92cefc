package io.hintio;

import io.hintio.core.HintIOException;
import io.hintio.internal.names.DirectoryReader;
import io.hintio.internal.names.Walk;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A directory's entries for a caller that blocks. The directory is closed as soon as its last entry has been read. */
final class NameStream implements DirectoryStream<Path> {
    private final Sessions sessions;
    private final NameMethod<?> method;
    private final DirectoryReader reader;

    // Guarded by this.
    private Iterator<Path> batch = Collections.emptyIterator();
    private boolean iterated;
    private boolean directoryClosed;

    private NameStream(Sessions sessions, NameMethod<?> method, DirectoryReader reader) {
        this.sessions = sessions;
        this.method = method;
        this.reader = reader;
    }

    /** Reads the first entries, so that a directory which cannot be listed fails here. */
    static DirectoryStream<Path> open(Instance instance, NameMethod<?> method, Walk<Path> walk) {
        NameStream stream = new NameStream(instance.sessions, method, instance.trees.open(walk));
        stream.readBatch();
        return stream;
    }

    private synchronized void readBatch() {
        try {
            sessions.enter();
            try {
                batch = reader.read().iterator();
            } finally {
                sessions.leave();
            }
        } catch (HintIOException failure) {
            throw Failures.after(this::closeDirectory, method.named(failure));
        }
        if (reader.isExhausted()) {
            closeDirectory();
        }
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (iterated) {
            throw new IllegalStateException("the stream is closed, or has given its iterator");
        }
        iterated = true;
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return hasEntry();
            }

            @Override
            public Path next() {
                return nextEntry();
            }
        };
    }

    private synchronized boolean hasEntry() {
        if (!batch.hasNext() && !directoryClosed) {
            Waiting.refuseLoop();
            readBatch();
        }
        return batch.hasNext();
    }

    private synchronized Path nextEntry() {
        if (!hasEntry()) {
            throw new NoSuchElementException();
        }
        return batch.next();
    }

    @Override
    public synchronized void close() {
        iterated = true;
        batch = Collections.emptyIterator();
        closeDirectory();
    }

    private void closeDirectory() {
        if (directoryClosed) {
            return;
        }
        directoryClosed = true;
        if (reader.isMounted()) {
            reader.close();
            return;
        }
        try {
            sessions.enter();
        } catch (HintIOException closed) {
            // The driver's close frees the directory.
            return;
        }
        try {
            reader.close();
        } finally {
            sessions.leave();
        }
    }
}
