package io.hintio.internal.tcp;

import static java.util.Objects.requireNonNull;

import io.hintio.internal.reactive.Loops;
import io.netty.channel.IoEventLoop;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The event loop that serves one rank's sockets. The ranks of a JVM share a Vert.x, which lives as long as any of them.
 * They do not use the loops of a {@code HintIO}, because a group may outlive it, and must answer other ranks even while
 * its loops are busy.
 */
final class NetworkLoop {
    private static final int MAX_LOOPS = 4;

    private static @Nullable Loops shared;
    private static int borrowers;

    private final IoEventLoop eventLoop;

    private NetworkLoop(IoEventLoop eventLoop) {
        this.eventLoop = eventLoop;
    }

    /** Blocks while the first borrower's Vert.x starts. */
    static synchronized NetworkLoop borrow() {
        if (shared == null) {
            shared = Loops.create(Math.min(MAX_LOOPS, Runtime.getRuntime().availableProcessors()), Optional.empty());
        }
        borrowers++;
        return new NetworkLoop((IoEventLoop) shared.loopFor(null).eventLoop());
    }

    IoEventLoop eventLoop() {
        return eventLoop;
    }

    /**
     * Ends the loan; call it only once. The last borrower stops the loops, and its result completes when they have
     * stopped.
     */
    CompletionStage<Void> giveBack() {
        synchronized (NetworkLoop.class) {
            if (--borrowers > 0) {
                return CompletableFuture.completedFuture(null);
            }
            Loops last = requireNonNull(shared);
            shared = null;
            return last.close();
        }
    }
}
