package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Work;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The storage under one path prefix. Every call that may wait for that storage goes through it, so a server that hangs
 * holds up only its own mount's calls.
 */
public final class Mount {
    private static final Logger LOG = Logs.of(Mount.class);
    private static final int USUAL_BLOCK_BYTES = 4096;

    private final MountEntry entry;
    private final Mounts mounts;
    private final MountQueue queue;
    private final MountCounters counters;
    private volatile Volume volume;
    private volatile Trust trust;

    volatile Drivers.@Nullable ForNames driverForNames;

    Mount(MountEntry entry, Mounts mounts, Limits limits, MountCounters counters) {
        this.entry = entry;
        this.mounts = mounts;
        this.queue = new MountQueue(entry.pointText(), limits);
        this.counters = counters;
        this.volume = entry.volume();
        boolean mounted = !entry.equals(MountEntry.unmounted(entry.type()));
        this.trust = mounted ? TrustTable.of(volume, mounts.siteTrust()) : TrustTable.ofUnmounted(volume);
    }

    /**
     * Makes a call about a name on this thread, which must be one that may block. It is never refused or cancelled, so
     * use it only to complete or undo earlier work, such as the rename at a close. New work goes through
     * {@link Caller#call}.
     */
    public <T extends @Nullable Object> T finish(NameCall kind, Path path, Work<T> work) {
        counters.count(kind, 1);
        MountCall watched = new WatchedCall(kind, path);
        // The flag would close any FileChannel that the work uses.
        boolean interrupted = Thread.interrupted();
        queue.watch(watched);
        try {
            return work.run();
        } catch (IOException failure) {
            throw Failures.of(failure);
        } finally {
            queue.unwatch(watched);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** As {@link #finish}, without a result. */
    public void finishChange(NameCall kind, Path path, Work.Task work) {
        finish(kind, path, work);
    }

    /** Whether {@link #volume} has its block size, which the mount table lacks and only {@code statfs} gives. */
    boolean isMeasured() {
        return volume.blockSize() > 0;
    }

    /** Asks the storage for its volume, once in the life of the mount. */
    void measure(Caller caller) {
        if (!isMeasured()) {
            Path point = entry.pointPath();
            caller.moveTo(queue, NameCall.STATFS, point);
            synchronized (this) {
                if (!isMeasured()) {
                    caller.call(this, NameCall.STATFS, point, () -> askStorage(point));
                }
            }
        }
    }

    private Volume askStorage(Path point) {
        try {
            Volume told = mounts.statfs(point);
            setVolume(told.type(), told.blockSize(), told.device());
        } catch (IOException | HintIOException failure) {
            // The call that needed the volume will report what is wrong with the storage.
            LOG.debug("statfs of {} failed", point, failure);
            assumeVolume();
        }
        return volume;
    }

    void assumeVolume() {
        setVolume(volume.type(), USUAL_BLOCK_BYTES, volume.device());
    }

    private void setVolume(String type, long blockSize, long device) {
        volume = new Volume(type, blockSize > 0 ? blockSize : USUAL_BLOCK_BYTES, device, entry.type(), entry.options());
        if (entry.type().equals(MountEntry.UNKNOWN_TYPE)) {
            trust = TrustTable.of(volume, mounts.siteTrust());
        }
    }

    /** Counts extra calls that were made within one call's turn, and so did not pass through the queue. */
    public void count(NameCall kind, int calls) {
        counters.count(kind, calls);
    }

    /** Adds what a file moved, once it is closed. */
    public void countBytes(long read, long written) {
        counters.countBytes(read, written);
    }

    public Volume volume() {
        return volume;
    }

    public Trust trust() {
        return trust;
    }

    /** How long a call may wait for another host to give up its claim of a name. */
    public Duration lockTimeout() {
        return mounts.lockTimeout();
    }

    public MountQueue queue() {
        return queue;
    }

    /** The queue for a pipe's calls. They wait for another program and not for this storage, and may do so for ever. */
    public MountQueue pipeQueue() {
        return mounts.pipeQueue();
    }

    /** The mount point, or the prefix of a file system that is not mounted. */
    public String point() {
        return entry.pointText();
    }

    MountEntry entry() {
        return entry;
    }
}
