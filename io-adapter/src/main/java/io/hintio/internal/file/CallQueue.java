package io.hintio.internal.file;

import io.hintio.core.HintIOException;
import io.hintio.internal.mount.MountCall;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Loop;
import io.hintio.spi.DriverFile;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Limits a file's calls in flight to its queue depth, so that one file cannot take all of its mount's threads or its
 * ring's entries. A call that needs a thread must also wait for its turn in the mount's queue.
 */
final class CallQueue {
    private final FileSpec spec;
    private final int depth;

    // Loop only.
    private final Queue<DriverCall> waiting = new ArrayDeque<>(1);
    private MountQueue mount;
    private boolean transfersOnThreads = true;
    private int inFlight;
    private @Nullable ThreadlessTransfers threadless;

    CallQueue(FileSpec spec) {
        this.spec = spec;
        this.depth = spec.driver().queueDepth();
        this.mount = spec.mount().queue();
    }

    /** Learns what kind of file the calls go to, before the first is made. */
    void serve(Descriptors descriptors) {
        DriverFile direct = descriptors.direct();
        transfersOnThreads =
                descriptors.buffered().transfersOnThreads() || (direct != null && direct.transfersOnThreads());
        if (descriptors.buffered().kind() == DriverFile.Kind.PIPE) {
            mount = spec.mount().pipeQueue();
        }
    }

    private ThreadlessTransfers threadless() {
        threadless = threadless != null ? threadless : new ThreadlessTransfers();
        return threadless;
    }

    /** Why a new operation must fail at once, or null. */
    @Nullable
    HintIOException refusal() {
        return mount.refusal();
    }

    void submit(DriverCall call) {
        if (waiting.isEmpty() && inFlight < depth) {
            enter(call);
        } else {
            waiting.add(call);
        }
    }

    void advance() {
        while (!waiting.isEmpty() && inFlight < depth) {
            enter(waiting.remove());
        }
    }

    private void enter(DriverCall call) {
        inFlight++;
        if (transfersOnThreads || !(call instanceof Transfer)) {
            call.turnOn = mount;
            if (!mount.enter(call)) {
                return;
            }
        } else if (threadless().count++ == 0) {
            threadless().name = call.name;
            mount.watch(threadless());
        }
        make(call);
    }

    void make(DriverCall call) {
        try {
            call.issue();
        } catch (Throwable thrown) {
            call.fail(Failures.of(thrown));
        }
    }

    /** From any thread. */
    void deliver(DriverCall completed) {
        Loop loop = spec.loop();
        if (loop.inLoop()) {
            // Defer it, so that no callback runs inside the driver's method. It also lets a batch of a ring's
            // completions enter the Vert.x context only once.
            loop.defer(completed);
        } else {
            loop.executeFairly(completed);
        }
    }

    void left(DriverCall call) {
        inFlight--;
        if (call.turnOn != null) {
            call.turnOn.leave(call);
            return;
        }
        mount.noteProgress();
        if (--threadless().count == 0) {
            mount.unwatch(threadless());
        }
    }

    /** Stands for all of the file's transfers on a ring, so that the mount's lock is not taken for each of them. */
    private final class ThreadlessTransfers extends MountCall {
        int count;
        String name = "";

        @Override
        protected void takeTurn() {
            throw new IllegalStateException("transfers that hold no thread never wait for a turn");
        }

        @Override
        protected String describe() {
            return name + " " + spec.name();
        }
    }
}
