package io.hintio.internal.tcp;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.group.internal.protocol.Secret;
import io.hintio.group.internal.transport.Roster;
import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What all connections of one rank share. Only {@link #execute} may be called off the loop. */
final class LocalRank {
    /** The scratch buffer is small, because any bulk data that a read puts in it has to be copied to its target. */
    private static final int SCRATCH_BYTES = 16 << 10;

    final Roster roster;
    final NetworkLoop loop;
    final Secret secret;
    /** How long a process that connects to this rank has to prove that it knows the secret. */
    final Duration handshakeDeadline;
    /**
     * How long the rank that this one connects to has to answer. That rank may be paused, which counts as a fault only
     * after the group's timeout.
     */
    final Duration answerDeadline;

    final ByteBuffer scratch = ByteBuffer.allocateDirect(SCRATCH_BYTES);

    private Transport.@Nullable Listener listener;

    LocalRank(Roster roster, NetworkLoop loop, Duration handshakeDeadline, Duration groupTimeout) {
        this.roster = roster;
        this.loop = loop;
        this.secret = new Secret(roster.secret());
        this.handshakeDeadline = handshakeDeadline;
        this.answerDeadline = groupTimeout.plus(handshakeDeadline);
    }

    void setListener(Transport.Listener given) {
        listener = given;
    }

    Transport.Listener listener() {
        return requireNonNull(listener);
    }

    /** Queues the task even on the loop's own thread, so that tasks keep their order and never run inside each other. */
    void execute(Runnable task) {
        try {
            loop.eventLoop().execute(() -> guarded(task));
        } catch (RejectedExecutionException ended) {
            Logs.of(LocalRank.class).debug("A task came after its group had closed", ended);
        }
    }

    Future<?> schedule(Duration delay, Runnable task) {
        return loop.eventLoop().schedule(() -> guarded(task), delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Breaks the group because this rank itself has failed, for example for lack of memory. */
    void failed(Throwable cause) {
        listener().failed(new HintIOException(ErrorClass.GROUP_BROKEN, cause.toString(), null, cause));
    }

    private void guarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            failed(thrown);
        }
    }
}
