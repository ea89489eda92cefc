package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Mono;

/** hintio's listing of a directory, taken a batch at a time, so that a large one needs little memory. */
final class ProviderDirectoryStream implements DirectoryStream<Path> {
    private static final int BATCH_ENTRIES = 1024;

    private final ProviderPath directory;
    private final Filter<? super Path> filter;
    private final Batches batches = new Batches();
    private final AtomicBoolean iteratorTaken = new AtomicBoolean();
    private volatile boolean open = true;

    // Guarded by this.
    private Iterator<Path> batch = Collections.emptyIterator();
    private boolean lastBatch;
    private @Nullable Path next;

    private ProviderDirectoryStream(ProviderPath directory, Filter<? super Path> filter) {
        this.directory = directory;
        this.filter = requireNonNull(filter);
    }

    /** Takes the first batch at once, which tells whether the directory can be read. */
    static DirectoryStream<Path> open(ProviderPath directory, Filter<? super Path> filter) throws IOException {
        ProviderDirectoryStream stream = new ProviderDirectoryStream(directory, filter);
        directory.io().names(directory.plain()).buffer(BATCH_ENTRIES).subscribe(stream.batches);
        try {
            stream.takeBatch();
            return stream;
        } catch (IOException failure) {
            throw JdkExceptions.is(failure, Errno.ENOTDIR)
                    ? JdkExceptions.retyped(failure, new NotDirectoryException(directory.toString()))
                    : failure;
        }
    }

    @Override
    public Iterator<Path> iterator() {
        if (!open || iteratorTaken.getAndSet(true)) {
            throw new IllegalStateException(open ? "the iterator was already taken" : "the stream is closed");
        }
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return peek() != null;
            }

            @Override
            public Path next() {
                return take();
            }
        };
    }

    @Override
    public void close() {
        open = false;
        batches.cancel();
    }

    private synchronized Path take() {
        Path entry = peek();
        if (entry == null) {
            throw new NoSuchElementException();
        }
        next = null;
        return entry;
    }

    private synchronized @Nullable Path peek() {
        try {
            while (next == null && open && (batch.hasNext() || !lastBatch)) {
                if (batch.hasNext()) {
                    Path entry = directory
                            .fileSystem()
                            .wrap(directory.plain().resolve(batch.next().getFileName()));
                    next = filter.accept(entry) ? entry : null;
                } else {
                    takeBatch();
                }
            }
            return next;
        } catch (IOException failure) {
            throw new DirectoryIteratorException(failure);
        }
    }

    private synchronized void takeBatch() throws IOException {
        List<Path> entries = requireNonNull(NameCalls.await(Mono.defer(batches::next), directory, null));
        batch = entries.iterator();
        lastBatch = entries.size() < BATCH_ENTRIES;
    }

    /** Asks for one batch at a time. After the last, and after a cancel, it gives empty ones. */
    private static final class Batches extends BaseSubscriber<List<Path>> {
        private final CompletableFuture<List<Path>> end = new CompletableFuture<>();
        private volatile CompletableFuture<List<Path>> wanted = new CompletableFuture<>();

        Mono<List<Path>> next() {
            CompletableFuture<List<Path>> batch = new CompletableFuture<>();
            wanted = batch;
            request(1);
            return Mono.fromFuture(batch.applyToEither(end, entries -> entries));
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {}

        @Override
        protected void hookOnNext(List<Path> entries) {
            wanted.complete(entries);
        }

        @Override
        protected void hookOnError(Throwable failure) {
            end.completeExceptionally(failure);
        }

        @Override
        protected void hookOnComplete() {
            end.complete(List.of());
        }

        @Override
        protected void hookOnCancel() {
            end.complete(List.of());
        }
    }
}
