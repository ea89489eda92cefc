package io.hintio.hadoop;

import io.hintio.core.HintIOException;
import io.vertx.core.Context;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.security.AccessControlException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Waits for hintio on Hadoop's threads. A wait outlasts an interrupt, which is kept for the caller: nothing is ever
 * cancelled, so no buffer is in use after the call that lent it, and no open file is lost.
 */
final class Blocking {
    private Blocking() {}

    static <T> T await(Mono<T> work) throws IOException {
        return await(start(work));
    }

    static void finish(Mono<Void> work) throws IOException {
        await(work.thenReturn(true));
    }

    /** Starts work that the caller will wait for later. */
    static <T> CompletableFuture<T> start(Mono<T> work) {
        refuseLoop();
        return work.toFuture();
    }

    private static void refuseLoop() {
        if (Context.isOnEventLoopThread() || Schedulers.isInNonBlockingThread()) {
            throw new IllegalStateException("Hadoop's file system API would block this event loop");
        }
    }

    static <T> T await(CompletableFuture<T> started) throws IOException {
        if (!started.isDone()) {
            refuseLoop();
        }
        try {
            return started.join();
        } catch (CompletionException failure) {
            throw checked(Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    /** The exception that Hadoop's callers expect for a failure of hintio's. */
    static IOException checked(Throwable cause) {
        if (!(cause instanceof HintIOException failure)) {
            return new IOException(cause);
        }
        String message = failure.getMessage();
        IOException checked = switch (failure.errorClass()) {
            case NO_SUCH_FILE, BAD_FILE -> new FileNotFoundException(message);
            case FILE_EXISTS -> new FileAlreadyExistsException(message);
            case ACCESS -> new AccessControlException(message);
            case END_OF_FILE -> new EOFException(message);
            default -> new IOException(message);
        };
        checked.initCause(failure);
        return checked;
    }
}
