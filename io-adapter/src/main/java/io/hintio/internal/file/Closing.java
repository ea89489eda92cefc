package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.mount.Trait;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.ProcessLocks;
import io.hintio.internal.runtime.WaitingCaller;
import io.hintio.spi.DriverFile;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** Ends a file: waits for what is in flight, frees the descriptors whatever happens, and reports the first failure. */
public final class Closing {
    private final OpenFile file;
    private final boolean durable;
    private final MonoSink<Void> closed;
    private @Nullable HintIOException failure;

    private Closing(OpenFile file, boolean durable, MonoSink<Void> closed) {
        this.file = file;
        this.closed = closed;
        this.durable = durable;
    }

    /**
     * Closes the file at subscription, which must happen once. Cancel does not stop it. With {@code durable} it syncs
     * first, and fails if any write failed or was cancelled and was not repeated.
     */
    public static Mono<Void> close(OpenFile file, boolean durable) {
        return Mono.create(sink -> {
            Closing closing = new Closing(file, durable, sink);
            if (!closing.closeOnCallersThread()) {
                file.inOrder(closing::begin);
            }
        });
    }

    /**
     * Closes the file on the thread of the caller that waits for the close. Returns false if no caller waits, or if the
     * close involves more than freeing one descriptor. The loop must then do it.
     */
    private boolean closeOnCallersThread() {
        WaitingCaller caller = file.closer();
        LoneCalls lone = file.loneCallsIfAny();
        if (caller == null || lone == null || durable) {
            return false;
        }
        file.refuseNewCalls();
        Optional<FileInfo.Identity> identity = file.descriptors().buffered().identity();
        ProcessLocks.Close close = lone.mayCloseHere() && !mustDropCache() && !file.cacheRefresh.holdsDescriptor()
                ? ProcessLocks.tryBeginClose(identity)
                : null;
        if (close == null) {
            return false;
        }
        caller.orElse(file.resources().blocking()).execute(() -> {
            file.appendTurn().forgetCallersLock();
            try {
                lone.closeHere();
            } catch (Throwable thrown) {
                noteClose(Failures.of(thrown));
            }
            close.end();
            finish();
        });
        return true;
    }

    private void begin() {
        file.beginClosing();
        LoneCalls lone = file.loneCallsIfAny();
        if (lone == null) {
            file.schedule.whenSettled(this::settled);
        } else {
            lone.whenEnded(() -> file.loop().run(() -> file.schedule.whenSettled(this::settled)));
        }
    }

    private void settled() {
        note(file.faults.atClose(durable));
        if (!file.hasDescriptors()) {
            finish();
        } else if (durable && failure == null) {
            Sync.flushToStorage(file, (ignored, failed) -> {
                note(failed);
                closeDescriptors();
            });
        } else {
            closeDescriptors();
        }
    }

    /**
     * Whether the close must drop this host's cached pages of the file. On some storage, the pages that this host wrote
     * can hide bytes that another host wrote. A later reader on this host may take no lock, and would then get the old
     * bytes.
     */
    private boolean mustDropCache() {
        FileSpec spec = file.spec();
        boolean othersMayWrite = spec.ranks() > 1 || !spec.has(Mode.REPLACE);
        return othersMayWrite
                && spec.cacheMayGoStale()
                && spec.mount().trust().has(Trait.WRITES_HIDE_OTHERS)
                && file.counters().movedBytes(true) > 0;
    }

    private void closeDescriptors() {
        if (mustDropCache()) {
            // Ignore a failed refresh. If something is wrong with the file, closing the descriptors reports it.
            CacheRefresh.inKernel(file, (ignored, failed) -> closeEach());
        } else {
            closeEach();
        }
    }

    private void closeEach() {
        file.appendTurn().forgetCallersLock();
        Iterator<DriverFile> all = file.descriptors().all().iterator();
        if (file.cacheRefresh.holdsDescriptor()) {
            file.cacheRefresh.close((ignored, failed) -> closeRest(all));
        } else {
            closeRest(all);
        }
    }

    private void closeRest(Iterator<DriverFile> rest) {
        if (!rest.hasNext()) {
            finish();
            return;
        }
        ControlCall.close(file, rest.next(), (ignored, failed) -> {
            noteClose(failed);
            closeRest(rest);
        });
    }

    /** Notes a failed close, except for {@code EINTR}: Linux has freed the descriptor even if it reports that. */
    private void noteClose(@Nullable HintIOException failed) {
        note(failed == null || Failures.is(failed, Errno.EINTR) ? null : failed);
    }

    private void note(@Nullable HintIOException failed) {
        if (failed != null && failure == null) {
            // Keep a copy of the exception. Another subscriber got the original, and may be adding suppressed
            // exceptions to it.
            HintIOException named = Failures.during("close", file.spec().name(), failed);
            failure = named.withReason(named.reason());
        } else if (failed != null && failure != null) {
            failure.addSuppressed(failed);
        }
    }

    private void finish() {
        if (failure == null) {
            closed.success();
        } else {
            closed.error(failure);
        }
    }
}
