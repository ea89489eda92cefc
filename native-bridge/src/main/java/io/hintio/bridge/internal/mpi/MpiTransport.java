package io.hintio.bridge.internal.mpi;

import io.hintio.bridge.internal.libc.Linux;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.group.internal.transport.Transport;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes every MPI call on one thread. It uses no call that blocks, since MPI's own waits spin on a core, which the rank's
 * other threads need. The thread sleeps between polls for a fraction of the time since something last happened, so a
 * wait grows by at most that fraction. An idle rank wakes a hundred times a second.
 */
final class MpiTransport implements Transport {
    private static final int QUIET_TIME_PER_NAP = 4;
    private static final long LONGEST_NAP_WAITING = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_NAP_IDLE = TimeUnit.MILLISECONDS.toNanos(10);

    /** A poll that takes this long has moved part of a transfer, although no request has ended. */
    private static final long WORKING_POLL_NANOS = TimeUnit.MICROSECONDS.toNanos(10);

    /** How long the last messages, such as the news of a break, get to leave. */
    private static final long FLUSH_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final World world;
    private final Thread thread = Thread.currentThread();
    /** This needs no limit of its own, since a member has a bounded number of calls and transfers in flight. */
    private final Queue<Runnable> commands = new ConcurrentLinkedQueue<>();

    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile boolean waiting;

    // MPI thread only.
    private final RequestTable requests;
    private @Nullable Listener listener;
    private @Nullable Frames frames;
    private int bulkTransfers;
    private long lastActivity = System.nanoTime();

    /** On the thread that started MPI, which must then call {@link #run}. */
    MpiTransport(World world) {
        this.world = world;
        this.requests = new RequestTable(world.abi());
    }

    @Override
    public int rank() {
        return world.rank();
    }

    @Override
    public int size() {
        return world.size();
    }

    @Override
    public void listen(Listener given) {
        submit(() -> {
            listener = given;
            frames = new Frames(world, requests, given);
        });
    }

    @Override
    public void send(int to, byte[] message) {
        submit(() -> Objects.requireNonNull(frames).send(to, message));
    }

    @Override
    public void sendBulk(int to, int tag, ByteBuffer source, Runnable done) {
        submit(() -> requests.start(
                "MPI_Issend",
                source,
                counted(done),
                request -> Mpi.MPI_Issend(
                        Linux.addressOf(source),
                        source.remaining(),
                        world.abi().byteType(),
                        to,
                        tag,
                        world.communicator(),
                        request)));
    }

    @Override
    public void receiveBulk(int from, int tag, ByteBuffer target, Runnable done) {
        submit(() -> requests.start(
                "MPI_Irecv",
                target,
                counted(done),
                request -> Mpi.MPI_Irecv(
                        Linux.addressOf(target),
                        target.remaining(),
                        world.abi().byteType(),
                        from,
                        tag,
                        world.communicator(),
                        request)));
    }

    @Override
    public void expecting(boolean waiting) {
        this.waiting = waiting;
    }

    @Override
    public CompletableFuture<Void> close(boolean together) {
        submit(() -> {
            try {
                shutDown(together);
                closed.complete(null);
            } catch (Throwable failure) {
                closed.completeExceptionally(failure);
            }
        });
        return closed;
    }

    void run() {
        while (!closed.isDone()) {
            try {
                turn();
            } catch (Throwable failure) {
                Objects.requireNonNull(listener)
                        .failed(
                                failure instanceof HintIOException known
                                        ? known
                                        : new HintIOException(
                                                ErrorClass.GROUP_BROKEN, failure.toString(), null, failure));
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Yielding leaves the core to the event loop, and nothing relies on it.
    private void turn() {
        Runnable command = commands.poll();
        if (command != null) {
            command.run();
            lastActivity = System.nanoTime();
            return;
        }
        long before = System.nanoTime();
        boolean ended = requests.poll();
        // Open MPI reports a request that ended during one poll only at the next, so a second poll follows at once.
        ended = ended || requests.poll();
        long now = System.nanoTime();
        long quiet = now - lastActivity;
        if (ended) {
            lastActivity = now;
        } else if (bulkTransfers > 0 && now - before > WORKING_POLL_NANOS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(
                    Math.min(quiet / QUIET_TIME_PER_NAP, waiting ? LONGEST_NAP_WAITING : LONGEST_NAP_IDLE));
        }
    }

    private void shutDown(boolean together) {
        long began = System.nanoTime();
        while (requests.size() > 1 && (together || System.nanoTime() - began < FLUSH_NANOS)) {
            pollOrNap();
        }
        if (together) {
            Objects.requireNonNull(frames).stop();
            while (requests.size() > 0) {
                pollOrNap();
            }
            world.finish();
        }
    }

    private void pollOrNap() {
        if (!requests.poll()) {
            LockSupport.parkNanos(LONGEST_NAP_WAITING);
        }
    }

    private Runnable counted(Runnable done) {
        bulkTransfers++;
        return () -> {
            bulkTransfers--;
            done.run();
        };
    }

    private void submit(Runnable command) {
        if (!closed.isDone()) {
            commands.add(command);
            LockSupport.unpark(thread);
        }
    }
}
