package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import java.util.Iterator;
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
        return Mono.create(sink -> file.inOrder(new Closing(file, durable, sink)::begin));
    }

    private void begin() {
        file.beginClosing();
        file.schedule.whenSettled(this::settled);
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

    /** A later reader on this host may take no lock, so it must not find pages that lack another host's bytes. */
    private void closeDescriptors() {
        FileSpec spec = file.spec();
        boolean othersMayWrite = spec.ranks() > 1 || !spec.has(Mode.REPLACE);
        if (othersMayWrite
                && spec.mount().coherence().writesHideOthers()
                && file.counters().movedBytes(true) > 0) {
            // If the file is in trouble, the close itself reports that.
            CacheRefresh.ifNeeded(file, (ignored, failed) -> closeEach());
        } else {
            closeEach();
        }
    }

    private void closeEach() {
        closeRest(file.descriptors().all().iterator());
    }

    private void closeRest(Iterator<DriverFile> rest) {
        if (!rest.hasNext()) {
            finish();
            return;
        }
        ControlCall.close(file, rest.next(), (ignored, failed) -> {
            // Linux has freed the descriptor when it reports an interrupted close.
            note(failed == null || Failures.is(failed, Errno.EINTR) ? null : failed);
            closeRest(rest);
        });
    }

    private void note(@Nullable HintIOException failed) {
        if (failed != null && failure == null) {
            // A copy, since the original went to another subscriber, which may be adding to it.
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
