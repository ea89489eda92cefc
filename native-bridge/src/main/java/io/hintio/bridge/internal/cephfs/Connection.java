package io.hintio.bridge.internal.cephfs;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.spi.UnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one client of a {@code HintIO}, from its first use to the close. Its methods block.
 *
 * <p>The library cannot be interrupted, and some of its waits have no time limit. So this class connects and
 * disconnects on a separate thread, which it abandons when the time is up.
 */
final class Connection {
    /**
     * For this long after a failure to connect, calls get the same error at once. Otherwise a command that makes
     * several calls would wait for the timeout in each.
     */
    private static final long RETRY_AFTER_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final Duration FOR_EVER = Duration.ofDays(3650);

    private final Settings settings;
    private final Duration timeout;

    /**
     * Each call holds the read lock. The close takes the write lock and never releases it, since a later call would use
     * freed memory.
     */
    private final StampedLock inUse = new StampedLock();

    private final JvmExit exit = new JvmExit(this::sendAllAtExit);

    private volatile @Nullable Client connected;
    private volatile long failedAt;

    // Guarded by this.
    private @Nullable CompletableFuture<Client> attempt;
    private boolean closed;

    Connection(Settings settings) {
        Duration asked = settings.get(CephFsDriver.NAME, CephFsDriver.CONNECT_TIMEOUT);
        this.settings = settings;
        this.timeout = asked.isZero() || asked.compareTo(FOR_EVER) > 0 ? FOR_EVER : asked;
    }

    <T extends @Nullable Object> T call(Function<Client, T> work) {
        Client client = client();
        long stamp = inUse.tryReadLock();
        if (stamp == 0) {
            throw closedFailure();
        }
        try {
            T result = work.apply(client);
            if (exit.hasBegun()) {
                client.sendAll();
            }
            return result;
        } finally {
            inUse.unlockRead(stamp);
        }
    }

    void run(Consumer<Client> work) {
        call(client -> {
            work.accept(client);
            return true;
        });
    }

    private Client client() {
        Client known = connected;
        if (known != null) {
            return known;
        }
        try {
            known = currentAttempt().join();
        } catch (CompletionException failed) {
            // Each caller gets an exception of its own, which it may add to.
            throw failed.getCause() instanceof HintIOException shared ? shared.withReason(shared.reason()) : failed;
        }
        connected = known;
        return known;
    }

    private synchronized CompletableFuture<Client> currentAttempt() {
        if (closed) {
            throw closedFailure();
        }
        if (attempt == null
                || (attempt.isCompletedExceptionally() && System.nanoTime() - failedAt > RETRY_AFTER_NANOS)) {
            attempt = connect();
        }
        return attempt;
    }

    private CompletableFuture<Client> connect() {
        try {
            Library.load();
        } catch (UnavailableException missing) {
            throw new HintIOException(
                    ErrorClass.CONFIGURATION, missing.reason() + "; " + missing.remedy(), null, missing);
        }
        exit.watch();
        Mounting mounting = new Mounting(settings, timeout);
        CompletableFuture<Client> outcome = new CompletableFuture<>();
        onOwnThread(() -> {
            try {
                Client client = mounting.mount();
                if (!outcome.complete(client)) {
                    client.disconnect();
                }
            } catch (RuntimeException | Error failure) {
                outcome.completeExceptionally(failure);
            }
        });
        return outcome.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).exceptionallyCompose(failure -> {
            failedAt = System.nanoTime();
            return CompletableFuture.failedFuture(failure instanceof TimeoutException ? mounting.noAnswer() : failure);
        });
    }

    /** Other shutdown hooks may still use the client, so it stays connected. Their calls send their own changes. */
    private void sendAllAtExit() {
        if (connected != null) {
            CompletableFuture.runAsync(() -> run(client -> {}), Connection::onOwnThread)
                    .completeOnTimeout(null, timeout.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
    }

    /** Sends what is unsent and frees the client. Fails if the cluster does not answer in time. */
    void close() {
        CompletableFuture<Client> last;
        synchronized (this) {
            last = closed ? null : attempt;
            closed = true;
        }
        exit.stopWatching();
        if (last == null) {
            return;
        }
        CompletableFuture<Void> left = last.thenAcceptAsync(
                client -> {
                    inUse.asWriteLock().lock();
                    client.disconnect();
                },
                Connection::onOwnThread);
        try {
            left.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS).join();
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof TimeoutException) {
                throw Mounting.noAnswer(
                        settings,
                        "it is left in the background, and recent changes of times or permissions may be lost");
            }
            if (!last.isCompletedExceptionally()) {
                throw failed.getCause() instanceof HintIOException known ? known : failed;
            }
        }
    }

    private static void onOwnThread(Runnable task) {
        Thread thread = new Thread(task, "hintio-cephfs");
        thread.setDaemon(true);
        thread.start();
    }

    private static HintIOException closedFailure() {
        return new HintIOException(ErrorClass.CLOSED, "the connection to CephFS is closed");
    }
}
