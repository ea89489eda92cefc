package io.hintio.internal.mount;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Scalars;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.internal.threads.BlockingPool;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each call to one mount is made, and notices when the mount has stalled. Any thread may use it.
 *
 * <p>The calls of open files go before calls about names. Otherwise a flood of opens would all run before the first
 * close, and use up the descriptors. Each file limits the number of its own calls, so this queue limits only the calls
 * about names.
 */
public final class MountQueue {
    private final String point;
    private final Limits limits;

    // Guarded by this.
    private final CallList waitingFileCalls = new CallList();
    private final CallList waitingNameCalls = new CallList();
    private final CallList inFlight = new CallList();
    private int heldThreads;
    private int nameCallsInFlight;
    private int unfinishedNameCalls;
    private boolean dispatching;
    private long quietSince;

    private volatile boolean progressed;
    private volatile boolean stalled;

    MountQueue(String point, Limits limits) {
        this.point = point;
        this.limits = limits;
    }

    /** Whether an open file's call may be made at once. If not, it is given its turn later. */
    public synchronized boolean enter(MountCall call) {
        if (!waitingFileCalls.isEmpty() || nameCallIsDue() || !limits.allowsAnotherThread(heldThreads)) {
            waitingFileCalls.add(call);
            return false;
        }
        takeThread(call);
        return true;
    }

    /** A call that had its turn has ended. */
    public void leave(MountCall call) {
        synchronized (this) {
            freeThread(call);
            if (waitingFileCalls.isEmpty() && waitingNameCalls.isEmpty()) {
                return;
            }
        }
        dispatch();
    }

    /**
     * Runs work on one of this queue's threads, as an open file's call. It is never refused or cancelled, so whoever asks
     * must limit the amount. {@code then} gets the outcome on that thread, after the turn.
     */
    public <T extends @Nullable Object> void execute(
            String operation, Object name, Work<T> work, BiConsumer<@Nullable T, @Nullable Throwable> then) {
        MountCall call = new MountCall() {
            @Override
            protected void takeTurn() {
                try {
                    pool().execute(this::run);
                } catch (RuntimeException noThread) {
                    end(null, noThread);
                }
            }

            private void run() {
                T result;
                try {
                    result = work.run();
                } catch (Throwable failure) {
                    end(null, failure);
                    return;
                }
                end(result, null);
            }

            private void end(@Nullable T result, @Nullable Throwable failure) {
                leave(this);
                then.accept(result, failure);
            }

            @Override
            protected String describe() {
                return operation + " " + name;
            }
        };
        if (enter(call)) {
            call.takeTurn();
        }
    }

    /** The threads for calls that have their turn. */
    public BlockingPool pool() {
        return limits.pool();
    }

    /**
     * Includes work that holds no thread, such as a file's transfers on a ring, in the check for stalls until
     * {@link #unwatch}.
     */
    public synchronized void watch(MountCall work) {
        if (inFlight.isEmpty()) {
            progressed = true;
        }
        inFlight.add(work);
    }

    /** The work has ended, so the storage has answered. */
    public synchronized void unwatch(MountCall work) {
        inFlight.remove(work);
        progressed = true;
        stalled = false;
    }

    /** The storage has answered a call, which ends a stall. */
    public void noteProgress() {
        if (!progressed) {
            synchronized (this) {
                progressed = true;
                stalled = false;
            }
        }
    }

    /** Why a new call must fail at once, or null if it may wait. */
    public @Nullable HintIOException refusal() {
        return stallFailure("nothing was started");
    }

    @Nullable
    HintIOException stallFailure(String consequence) {
        if (!stalled || !limits.failsOnStall()) {
            return null;
        }
        return new HintIOException(
                ErrorClass.IO, stallText() + ", so " + consequence + " (HINTIO_ON_STALL=fail)", Errno.ETIMEDOUT, null);
    }

    /**
     * Whether a call about a name may be made at once. If not, it is given its turn later. Throws if the mount refuses
     * new calls because it is stalled or has too many.
     */
    synchronized boolean enterNameCall(QueuedMethod<?> call) {
        HintIOException refusal = refusal();
        if (refusal != null) {
            throw refusal;
        }
        if (unfinishedNameCalls >= limits.maxQueued()) {
            throw new HintIOException(
                    ErrorClass.OVERLOADED,
                    limits.maxQueued() + " opens and other calls about names are unfinished on the mount " + point
                            + " (HINTIO_MAX_QUEUED)");
        }
        unfinishedNameCalls++;
        if (!waitingNameCalls.isEmpty() || !mayStartNameCall()) {
            waitingNameCalls.add(call);
            return false;
        }
        takeThread(call);
        return true;
    }

    /** Takes a waiting call about a name out of the queue. Returns false if it has had its turn. */
    synchronized boolean withdraw(QueuedMethod<?> call) {
        boolean waited = waitingNameCalls.remove(call);
        unfinishedNameCalls -= waited ? 1 : 0;
        return waited;
    }

    /** Called on a timer. Whether a call with a path has just been found in flight for the second time. */
    synchronized boolean hasNewLateCall() {
        boolean late = false;
        for (MountCall call = inFlight.first(); call != null; call = call.next) {
            late |= call.usesPath() && ++call.age == 2;
        }
        return late;
    }

    boolean isStalled() {
        return stalled;
    }

    synchronized boolean isIdle() {
        return inFlight.isEmpty();
    }

    /** Called on a timer. Gives a warning at the moment that the mount counts as stalled, and otherwise null. */
    synchronized @Nullable String checkForStall(long now) {
        MountCall oldest = inFlight.first();
        if (oldest == null || progressed) {
            progressed = false;
            quietSince = now;
            return null;
        }
        if (stalled || now - quietSince < limits.stallTimeout().toNanos()) {
            return null;
        }
        stalled = true;
        return stallText() + "; the oldest is " + oldest.describe()
                + (limits.failsOnStall() ? ". New calls there fail until one ends" : ". Calls there go on waiting");
    }

    private String stallText() {
        return "the mount " + point + " is stalled: no call has ended for "
                + Scalars.formatDuration(limits.stallTimeout());
    }

    /**
     * Starts the waiting calls that may run now. A call that fails as it starts comes back here, so only one thread
     * dispatches at a time, in a loop, to avoid deep recursion.
     */
    private void dispatch() {
        synchronized (this) {
            if (dispatching) {
                return;
            }
            dispatching = true;
        }
        for (MountCall call = nextToStart(); call != null; call = nextToStart()) {
            Failures.guarded(call::takeTurn);
        }
    }

    private synchronized @Nullable MountCall nextToStart() {
        MountCall call = mayStartNameCall() ? waitingNameCalls.first() : null;
        if (call != null) {
            waitingNameCalls.remove(call);
        } else if (limits.allowsAnotherThread(heldThreads)) {
            call = waitingFileCalls.first();
        }
        if (call == null) {
            dispatching = false;
            return null;
        }
        waitingFileCalls.remove(call);
        takeThread(call);
        return call;
    }

    private boolean mayStartNameCall() {
        return nameCallsInFlight < limits.maxNameCalls()
                && (waitingFileCalls.isEmpty() || nameCallsInFlight == 0)
                && limits.allowsAnotherThread(heldThreads);
    }

    /**
     * Whether the next free thread must go to a call about a name. One such call may always be in flight, so that busy
     * files cannot starve them.
     */
    private boolean nameCallIsDue() {
        return nameCallsInFlight == 0 && !waitingNameCalls.isEmpty() && heldThreads > 0;
    }

    private void takeThread(MountCall call) {
        nameCallsInFlight += call instanceof QueuedMethod ? 1 : 0;
        call.age = 0;
        heldThreads++;
        limits.threadTaken();
        watch(call);
    }

    private void freeThread(MountCall call) {
        if (call instanceof QueuedMethod) {
            nameCallsInFlight--;
            unfinishedNameCalls--;
        }
        heldThreads--;
        limits.threadFreed();
        unwatch(call);
    }
}
