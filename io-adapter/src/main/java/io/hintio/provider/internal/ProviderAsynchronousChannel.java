package io.hintio.provider.internal;

import static io.hintio.provider.internal.ProviderFileChannel.requireNotNegative;
import static java.util.Objects.requireNonNull;

import io.hintio.ParallelFile;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileLock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * An {@link AsynchronousFileChannel} whose reads and writes are a {@link ParallelFile}'s: unbuffered, and with no
 * thread of the executor waiting for them. Handlers run on the executor, so they may block.
 */
final class ProviderAsynchronousChannel extends AsynchronousFileChannel {
    private static final Executor DEFAULT_EXECUTOR = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "provider-completion");
        thread.setDaemon(true);
        return thread;
    });

    private final ChannelFile file;
    private final ParallelFile transfers;
    private final Executor executor;

    ProviderAsynchronousChannel(ChannelFile file, @Nullable Executor executor) {
        this.file = file;
        this.transfers = file.unbuffered();
        this.executor = executor == null ? DEFAULT_EXECUTOR : executor;
    }

    @Override
    public CompletableFuture<Integer> read(ByteBuffer target, long position) {
        requireNotNegative("position", position);
        file.requireReadable();
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only");
        }
        int atEnd = target.hasRemaining() ? -1 : 0;
        return start(transfers.read(position, target).map(count -> count == 0 ? atEnd : count.intValue()));
    }

    @Override
    public <A> void read(
            ByteBuffer target, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        requireNonNull(handler);
        tell(handler, attachment, read(target, position));
    }

    @Override
    public CompletableFuture<Integer> write(ByteBuffer source, long position) {
        requireNotNegative("position", position);
        file.requireWritable();
        return start(transfers
                .write(position, requireNonNull(source))
                .delayUntil(count -> file.options.sync ? transfers.sync() : Mono.empty())
                .map(Long::intValue));
    }

    @Override
    public <A> void write(
            ByteBuffer source, long position, A attachment, CompletionHandler<Integer, ? super A> handler) {
        requireNonNull(handler);
        tell(handler, attachment, write(source, position));
    }

    @Override
    public CompletableFuture<FileLock> lock(long position, long size, boolean shared) {
        if (!isOpen()) {
            return CompletableFuture.failedFuture(new ClosedChannelException());
        }
        ProviderLock lock = new ProviderLock(this, file, position, size, shared);
        CompletableFuture<FileLock> result = new CompletableFuture<>();
        try {
            executor.execute(() -> acquire(lock, result));
        } catch (RejectedExecutionException refused) {
            file.removeLock(lock);
            throw refused;
        }
        return result;
    }

    private static void acquire(ProviderLock lock, CompletableFuture<FileLock> result) {
        try {
            if (lock.acquireUnless(result::isCancelled) != null && !result.complete(lock)) {
                lock.release();
            }
        } catch (IOException | RuntimeException failure) {
            result.completeExceptionally(failure);
        }
    }

    @Override
    public <A> void lock(
            long position, long size, boolean shared, A attachment, CompletionHandler<FileLock, ? super A> handler) {
        requireNonNull(handler);
        tell(handler, attachment, lock(position, size, shared));
    }

    @Override
    public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
        file.requireOpen();
        return new ProviderLock(this, file, position, size, shared).tryAcquire();
    }

    @Override
    public long size() throws IOException {
        file.requireOpen();
        return file.size();
    }

    @Override
    public AsynchronousFileChannel truncate(long size) throws IOException {
        requireNotNegative("size", size);
        file.requireWritable();
        file.requireOpen();
        file.truncate(size);
        return this;
    }

    @Override
    public void force(boolean metadata) throws IOException {
        file.requireOpen();
        file.force();
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /**
     * Starts a transfer. Cancelling the result does not stop it. The JDK's own channel does not stop a transfer that
     * has begun either.
     */
    private CompletableFuture<Integer> start(Mono<Integer> transfer) {
        if (!isOpen()) {
            return CompletableFuture.failedFuture(new ClosedChannelException());
        }
        CompletableFuture<Integer> result = new CompletableFuture<>();
        transfer.onErrorMap(HintIOException.class, JdkExceptions::ofChannel)
                .subscribe(result::complete, result::completeExceptionally);
        return result;
    }

    private <V, A> void tell(CompletionHandler<V, ? super A> handler, A attachment, CompletableFuture<V> outcome) {
        outcome.whenComplete((value, failure) -> {
            Runnable telling = () -> {
                if (failure == null) {
                    handler.completed(value, attachment);
                } else {
                    handler.failed(failure, attachment);
                }
            };
            try {
                executor.execute(telling);
            } catch (RejectedExecutionException refused) {
                // The call has been made, and its caller would otherwise wait for ever.
                DEFAULT_EXECUTOR.execute(telling);
            }
        });
    }
}
