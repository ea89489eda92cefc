package io.hintio.internal.mount;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Scalars;
import io.hintio.internal.runtime.Loop;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each call to one mount is made, and notices when the mount has stalled. Any thread may use it.
 *
 * <p>The calls of open files go before calls about names. Otherwise a flood of opens would all run before the first
 * close, and use up the descriptors. Each file limits the number of its own calls, so this queue limits only the calls
 * about names.
 *
 * <p>A call may be {@linkplain #divert diverted} to another queue at any time. Its owner goes on using this one, which
 * passes the rest on.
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
    private volatile List<Detour> detours = List.of();

    MountQueue(String point, Limits limits) {
        this.point = point;
        this.limits = limits;
    }

    /** Whether an open file's call may be made at once. If not, it is given its turn later. */
    public boolean enter(MountCall call) {
        return queueFor(call).enterFileCall(call);
    }

    /** The queue that a new call belongs in. */
    MountQueue queueFor(MountCall call) {
        MountQueue queue = this;
        List<Detour> known = detours;
        for (int i = 0; i < known.size() && queue == this; i++) {
            if (known.get(i).applies(call.path())) {
                queue = known.get(i).mount().queue();
            }
        }
        // A call that is repeated may have been diverted the last time.
        if (queue != this || call.divertedTo != null) {
            call.divertedTo = queue;
        }
        return queue;
    }

    /** The queue that has the call. If that is this one, it stays so while the lock is held. */
    private MountQueue holderOf(MountCall call) {
        return requireNonNullElse(call.divertedTo, this);
    }

    private synchronized boolean enterFileCall(MountCall call) {
        if (!waitingFileCalls.isEmpty() || nameCallIsDue() || !limits.allowsAnotherThread(heldThreads)) {
            waitingFileCalls.add(call);
            return false;
        }
        takeThread(call);
        return true;
    }

    /** A call that had its turn has ended. */
    public void leave(MountCall call) {
        MountQueue holder;
        synchronized (this) {
            holder = holderOf(call);
            if (holder == this) {
                freeThread(call);
                if (waitingFileCalls.isEmpty() && waitingNameCalls.isEmpty()) {
                    return;
                }
            }
        }
        if (holder == this) {
            dispatch();
        } else {
            holder.leave(call);
        }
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

    public synchronized void unwatch(MountCall work) {
        inFlight.remove(work);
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
     * Counts one more unfinished call about a name, until {@link #release()}. Throws if the mount refuses new calls
     * because it is stalled or has too many.
     */
    synchronized void admit() {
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
    }

    synchronized void release() {
        unfinishedNameCalls--;
    }

    /** As {@link #release()}, for a call that has entered. */
    void release(MountCall call) {
        MountQueue holder;
        synchronized (this) {
            holder = holderOf(call);
            if (holder == this) {
                call.admitted = false;
                unfinishedNameCalls--;
                return;
            }
        }
        holder.release(call);
    }

    /** Whether an admitted call about a name may be made at once. If not, it is given its turn later. */
    synchronized boolean enterNameCall(QueuedNameCall<?> call) {
        call.admitted = true;
        if (!waitingNameCalls.isEmpty() || !mayStartNameCall()) {
            waitingNameCalls.add(call);
            return false;
        }
        takeThread(call);
        return true;
    }

    /** Takes a waiting call about a name out of the queue. Returns false if it has had its turn. */
    boolean withdraw(MountCall call) {
        MountQueue holder;
        synchronized (this) {
            holder = holderOf(call);
            if (holder == this) {
                return waitingNameCalls.remove(call);
            }
        }
        return holder.withdraw(call);
    }

    /**
     * Called on a timer. Gives the directories of the calls that are late, and those of the detours, which may have
     * ended. A call that stays in flight is given ever more seldom.
     */
    synchronized Set<Path> suspectDirectories() {
        Set<Path> directories = new HashSet<>();
        for (MountCall call = inFlight.first(); call != null; call = call.next) {
            Path path = call.path();
            if (path != null && ++call.age > 1 && Integer.bitCount(call.age) == 1) {
                // The parent of the mount's own point always lies on another mount, which says nothing about a link.
                boolean mayBeThePoint = point.endsWith("/" + path.getFileName());
                directories.add(mayBeThePoint ? path : requireNonNullElse(path.getParent(), path));
            }
        }
        detours.forEach(detour -> directories.add(detour.directory()));
        return directories;
    }

    boolean hasDetourAt(Path directory) {
        return detours.stream().anyMatch(detour -> detour.directory().equals(directory));
    }

    /**
     * Hands the calls that take these detours to the mounts that they lead to, from now on and those that are here
     * already. Only one thread at a time may divert calls, since it holds the locks of two queues.
     */
    void divert(List<Detour> found) {
        detours = List.copyOf(found);
        for (Detour detour : found) {
            MountQueue other = detour.mount().queue();
            synchronized (this) {
                synchronized (other) {
                    handOver(inFlight, detour, other, other.inFlight);
                    handOver(waitingNameCalls, detour, other, other.waitingNameCalls);
                    handOver(waitingFileCalls, detour, other, other.waitingFileCalls);
                }
            }
            other.dispatch();
        }
        dispatch();
    }

    private void handOver(CallList from, Detour detour, MountQueue other, CallList to) {
        for (MountCall call = from.first(), next; call != null; call = next) {
            next = call.next;
            if (!detour.applies(call.path())) {
                continue;
            }
            if (from == inFlight) {
                freeThread(call);
                other.takeThread(call);
            } else {
                from.remove(call);
                to.add(call);
            }
            if (call.admitted) {
                unfinishedNameCalls--;
                other.unfinishedNameCalls++;
            }
            call.divertedTo = other;
        }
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
            Loop.guarded(call::takeTurn);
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
        nameCallsInFlight += call instanceof QueuedNameCall ? 1 : 0;
        call.age = 0;
        heldThreads++;
        limits.threadTaken();
        watch(call);
    }

    private void freeThread(MountCall call) {
        nameCallsInFlight -= call instanceof QueuedNameCall ? 1 : 0;
        heldThreads--;
        limits.threadFreed();
        inFlight.remove(call);
        noteProgress();
    }
}
