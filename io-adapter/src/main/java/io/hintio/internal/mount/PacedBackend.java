package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.spi.UnavailableException;
import io.hintio.spi.Backend;
import io.hintio.spi.DriverFile;
import io.hintio.spi.OpenRequest;
import io.hintio.spi.Volume;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A driver whose opens on one volume take turns. A flood of them would otherwise run ahead of every read and close,
 * and take all the threads and descriptors. The waiting ones are bounded by {@code HINTIO_MAX_QUEUED}.
 */
final class PacedBackend implements Backend {
    private final Backend backend;
    private final int maxInFlight;
    /** Guarded by this. Holds only the volumes with an open in flight. */
    private final Map<Volume, Line> lines = new HashMap<>();

    PacedBackend(Backend backend, int maxInFlight) {
        this.backend = backend;
        this.maxInFlight = maxInFlight;
    }

    @Override
    public Offer offer(OpenRequest request) throws UnavailableException {
        return new Turn(request, backend.offer(request));
    }

    @Override
    public void syncDirectory(Path directory) throws IOException {
        backend.syncDirectory(directory);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        backend.rename(from, to);
    }

    @Override
    public void delete(Path path) throws IOException {
        backend.delete(path);
    }

    @Override
    public void close() {
        backend.close();
    }

    private synchronized boolean enter(Turn turn) {
        Line line = lines.computeIfAbsent(turn.request.volume(), volume -> new Line());
        if (line.inFlight == maxInFlight) {
            line.waiting.add(turn);
            return false;
        }
        line.inFlight++;
        return true;
    }

    /** Gives up a place, and returns the open that has it now. */
    private synchronized @Nullable Turn leave(Volume volume) {
        Line line = requireNonNull(lines.get(volume));
        Turn next = line.waiting.poll();
        if (next == null && --line.inFlight == 0) {
            lines.remove(volume);
        }
        return next;
    }

    private static final class Line {
        final Queue<Turn> waiting = new ArrayDeque<>(1);
        int inFlight;
    }

    private final class Turn implements Offer {
        private final OpenRequest request;
        private final Offer offer;
        private final CompletableFuture<DriverFile> opened = new CompletableFuture<>();

        Turn(OpenRequest request, Offer offer) {
            this.request = request;
            this.offer = offer;
        }

        @Override
        public CompletionStage<DriverFile> open() {
            if (enter(this)) {
                take();
            }
            return opened;
        }

        @Override
        public void release() {
            offer.release();
        }

        private void take() {
            try {
                offer.open().whenComplete(this::ended);
            } catch (RuntimeException | OutOfMemoryError thrown) {
                ended(null, thrown);
            }
        }

        private void ended(@Nullable DriverFile file, @Nullable Throwable failure) {
            if (failure == null) {
                opened.complete(file);
            } else {
                opened.completeExceptionally(failure);
            }
            try {
                // Behind this file's first work, so that files are opened no faster than their loop takes them up.
                request.eventLoop().execute(this::passOn);
            } catch (RejectedExecutionException loopEnded) {
                passOn();
            }
        }

        private void passOn() {
            Turn next = leave(request.volume());
            if (next != null) {
                next.take();
            }
        }
    }
}
