package io.hintio;

import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.internal.blocking.BufferedFile;
import io.hintio.internal.blocking.OpenWriters;
import io.hintio.internal.open.Handle;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Flushes and closes a {@link BlockingFile} that was garbage collected without a close. The streams of {@code java.io} lose no
 * bytes in that case, and programs that were written for them rely on it.
 */
record DroppedFile(Handle handle, @Nullable BufferedFile buffers, OpenWriters writers, AtomicBoolean closing)
        implements Runnable {
    @Override
    public void run() {
        if (closing.get()) {
            forget();
            return;
        }
        String name = handle.session().file().spec().name();
        Logs.of(BlockingFile.class).warn("{} was dropped without a close", Printable.of(name));
        CompletableFuture<Void> flushed = buffers != null && buffers.isDirty()
                ? writers.flush(List.of(buffers))
                : CompletableFuture.completedFuture(null);
        flushed.thenRun(() -> {
            forget();
            handle.closeLater(false).exceptionally(failure -> {
                writers.lost(failure);
                return null;
            });
        });
    }

    private void forget() {
        if (buffers != null) {
            writers.remove(buffers);
        }
    }
}
