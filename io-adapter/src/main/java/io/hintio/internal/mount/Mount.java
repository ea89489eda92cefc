package io.hintio.internal.mount;

import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Chain;
import io.hintio.internal.runtime.Ending;
import io.hintio.internal.runtime.Loop;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

/**
 * The storage under one path prefix. Every call that may wait for that storage goes through it, so a server that hangs
 * holds up only its own mount's calls. Each {@code Mono} here signals on any thread.
 */
public final class Mount {
    private static final Logger LOG = Logs.of(Mount.class);
    private static final int USUAL_BLOCK_BYTES = 4096;

    private final MountEntry entry;
    private final Mounts mounts;
    private final MountQueue queue;
    private final MountCounters counters;
    private final boolean mounted;
    private final SharedCalls<Volume> statfs = new SharedCalls<>(this, NameCall.STATFS);
    final SharedCalls<Locator.Found> lookUps = new SharedCalls<>(this, NameCall.LOOKUP);
    private volatile Volume volume;
    private volatile Trust trust;

    Mount(MountEntry entry, Mounts mounts, Limits limits, MountCounters counters) {
        this.entry = entry;
        this.mounts = mounts;
        this.queue = new MountQueue(entry.pointText(), limits);
        this.counters = counters;
        this.volume = entry.volume();
        this.mounted = !entry.equals(MountEntry.unmounted(entry.type()));
        this.trust = mounted ? TrustTable.of(volume, mounts.siteTrust()) : TrustTable.KEPT_BY_DRIVER;
    }

    /** Queues a blocking call, and makes it when the mount gives it a turn. A null result is an empty {@code Mono}. */
    public <T> Mono<T> call(NameCall kind, Path path, Cancellation cancellation, Callable<@Nullable T> work) {
        return Mono.create(sink -> new QueuedNameCall<T>(this, kind, path, cancellation, sink) {
            @Override
            void begin() {
                WaitingCaller caller = cancellation.caller();
                Executor threads = caller == null ? mounts.pool() : caller.orElse(mounts.pool());
                Ending.of(() -> BlockingPool.call(threads, work), (result, failure) -> {
                    leave();
                    report(result, failure);
                });
            }
        }.submit());
    }

    /**
     * Makes a blocking call that completes or undoes earlier work, such as the rename at a close. Such a call is never
     * refused or cancelled, so the queue does not limit their number. The earlier work must do that.
     */
    public Mono<Void> finish(NameCall kind, Path path, BlockingPool.Task work) {
        return Mono.create(sink -> {
            MountCall call = new MountCall() {
                @Override
                protected void takeTurn() {
                    count(kind, 1);
                    mounts.pool()
                            .run(work)
                            .doOnTerminate(() -> queue.leave(this))
                            .subscribe(null, sink::error, sink::success);
                }

                @Override
                protected Path path() {
                    return path;
                }

                @Override
                protected String describe() {
                    return kind.word() + " " + path;
                }
            };
            if (queue.enter(call)) {
                call.takeTurn();
            }
        });
    }

    /**
     * Queues an open. When its turn comes it takes the driver's offer, and if it is refused or withdrawn it releases
     * the offer. The subscriber must not cancel, or the descriptor would be lost.
     */
    public Mono<DriverFile> open(OpenRequest request, Backend.Offer offer, Cancellation cancellation) {
        return Chain.from(Mono.create(sink -> new QueuedNameCall<DriverFile>(
                this, NameCall.OPEN, request.path(), cancellation, sink) {
            @Override
            void begin() {
                WaitingCaller caller = cancellation.caller();
                if (caller != null) {
                    offer.open(caller.orElse(mounts.pool())).whenComplete((file, failure) -> {
                        leave();
                        report(file, failure);
                    });
                    return;
                }
                offer.open().whenComplete((file, failure) -> {
                    Loop.guarded(() -> report(file, failure));
                    try {
                        // The turn is given up only after the loop has run this file's first work. Otherwise files
                        // could be opened faster than their loop uses and closes them.
                        request.eventLoop().execute(this::leave);
                    } catch (RejectedExecutionException loopEnded) {
                        leave();
                    }
                });
            }

            @Override
            void skip() {
                offer.release();
            }
        }.submit()));
    }

    /** Whether {@link #volume} has its block size, which the mount table lacks and only {@code statfs} gives. */
    boolean isMeasured() {
        return volume.blockSize() > 0;
    }

    /** Asks the storage for its volume, once in the life of the mount. */
    Mono<Mount> measure(Cancellation cancellation) {
        if (isMeasured()) {
            return Mono.just(this);
        }
        Path point = entry.pointPath();
        return statfs.call(point, cancellation, () -> isMeasured() ? volume : null, () -> askStorage(point))
                .thenReturn(this);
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
        counters.readBytes.add(read);
        counters.writtenBytes.add(written);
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

    /** False for a file system that only a driver can reach. */
    boolean isMounted() {
        return mounted;
    }

    MountEntry entry() {
        return entry;
    }
}
