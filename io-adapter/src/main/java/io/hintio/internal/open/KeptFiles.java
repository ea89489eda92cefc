package io.hintio.internal.open;

import io.hintio.core.FileInfo;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Locking;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.Resources;
import io.hintio.internal.mount.Location;
import io.hintio.internal.threads.Waiting;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The descriptors that read-only opens share under {@code hintio_keep_open}. A descriptor stops being shared when its
 * time is up, and at once when hintio itself writes, renames or deletes the file. Any thread may use this class.
 */
public final class KeptFiles {
    private static final Logger LOG = Logs.of(KeptFiles.class);

    private static final Locking SHARED =
            Locking.none("the descriptor, which locks belong to, is shared under hintio_keep_open");

    private final Resources resources;
    private final ScheduledExecutorService timer;

    // Guarded by this.
    private final Map<Key, Kept> kept = new LinkedHashMap<>();
    private final Set<OpenFile> writers = new HashSet<>();
    private final Set<Kept> unclosed = new HashSet<>();

    /** Opens may share descriptors only if all of these are equal. */
    private record Key(Path path, String fileSystem, String driver, boolean direct) {}

    public KeptFiles(Resources resources, ScheduledExecutorService timer) {
        this.timer = timer;
        this.resources = resources;
    }

    public static boolean serves(OpenPlan plan) {
        return plan.call().has(Mode.READ)
                && !plan.call().has(Mode.DELETE_ON_CLOSE)
                && !plan.call().has(Mode.NO_FOLLOW)
                && !plan.hints().get(HintTable.HINTIO_KEEP_OPEN).isZero();
    }

    /** Gives a file that uses the descriptors kept for this name, or null if none are open. Does not block. */
    synchronized @Nullable OpenFile borrow(OpenPlan plan) {
        Kept shared = find(plan);
        if (shared == null || shared.file == null) {
            return null;
        }
        shared.users++;
        return lend(plan, shared.file, shared);
    }

    /** As {@link #borrow}, but waits for an open that is under way, or else calls {@code open} to make the descriptors. */
    OpenFile share(OpenPlan plan, Supplier<OpenFile> open) {
        Kept shared;
        boolean first;
        synchronized (this) {
            first = find(plan) == null;
            if (first && kept.size() >= HintTable.MAX_KEPT_OPEN) {
                kept.values().iterator().next().end();
            }
            shared = kept.computeIfAbsent(keyOf(plan), key -> new Kept(key, plan.location()));
            shared.users++;
        }
        if (first) {
            shared.open(open, plan.hints().get(HintTable.HINTIO_KEEP_OPEN));
        }
        return lend(plan, Waiting.join(shared.owner), shared);
    }

    private @Nullable Kept find(OpenPlan plan) {
        Kept known = kept.get(keyOf(plan));
        // Each caller's own hint says how old a descriptor may be.
        if (known != null
                && System.nanoTime() - known.openedAt
                        > plan.hints().get(HintTable.HINTIO_KEEP_OPEN).toNanos()) {
            known.end();
            return null;
        }
        return known;
    }

    private static Key keyOf(OpenPlan plan) {
        return new Key(
                plan.location().path(),
                plan.location().fileSystem().name(),
                plan.hints().get(HintTable.HINTIO_DRIVER),
                plan.hints().get(HintTable.DIRECT_READ));
    }

    private OpenFile lend(OpenPlan plan, OpenFile owner, Kept shared) {
        OpenCall call = plan.call();
        FileSpec own = owner.spec();
        return OpenFile.of(
                new FileSpec(
                        call.name().text(), call.modes(), 1, own.location(), own.driver(), own.transfers(), SHARED),
                resources,
                plan.hints(),
                owner.descriptors().shared(shared::removeUser));
    }

    /**
     * Stops sharing the descriptors of this name and of every name below it. It also stops sharing every name that was
     * reached through a link, since the link may have led through the changed name.
     */
    public synchronized void nameChanged(Location changed) {
        endIf(shared -> !shared.location.isLinkFree() || shared.location.real().startsWith(changed.real()));
    }

    /** While a file is open for changes, nobody shares a descriptor of it. */
    synchronized void writerOpened(OpenFile writer) {
        writers.add(writer);
        endIf(shared -> shared.isChangedBy(writer));
    }

    /** Stops sharing the writer's file, and any name reached through a link: the close may have renamed or deleted. */
    synchronized void writerClosed(OpenFile writer) {
        writers.remove(writer);
        endIf(shared -> shared.isChangedBy(writer) || !shared.location.isLinkFree());
    }

    /** Ends all sharing, and completes when the descriptors are closed. Their users must have closed before. */
    synchronized CompletableFuture<Void> close() {
        endIf(shared -> true);
        return CompletableFuture.allOf(
                unclosed.stream().map(shared -> shared.closed).toArray(CompletableFuture<?>[]::new));
    }

    private void endIf(Predicate<Kept> condition) {
        if (!kept.isEmpty()) {
            kept.values().stream().filter(condition).toList().forEach(Kept::end);
        }
    }

    /** One name's descriptors. Its state is guarded by the enclosing instance. */
    private final class Kept {
        final CompletableFuture<OpenFile> owner = new CompletableFuture<>();
        final long openedAt = System.nanoTime();
        private final Key key;
        private final CompletableFuture<Void> closed = new CompletableFuture<>();
        Location location;
        private @Nullable OpenFile file;
        private @Nullable Future<?> expiry;
        private int users;
        private boolean ended;

        Kept(Key key, Location location) {
            this.key = key;
            this.location = location;
            unclosed.add(this);
        }

        void open(Supplier<OpenFile> open, Duration keepFor) {
            OpenFile opened;
            try {
                opened = open.get();
            } catch (RuntimeException | Error failure) {
                synchronized (KeptFiles.this) {
                    end();
                }
                noteClosed();
                owner.completeExceptionally(failure);
                return;
            }
            synchronized (KeptFiles.this) {
                file = opened;
                location = opened.spec().location();
                if (ended || !opened.isRegular() || writers.stream().anyMatch(this::isChangedBy)) {
                    end();
                } else {
                    expiry = timer.schedule(this::expire, keepFor.toNanos(), TimeUnit.NANOSECONDS);
                }
            }
            owner.complete(opened);
        }

        boolean isChangedBy(OpenFile writer) {
            Optional<FileInfo.Identity> written =
                    writer.hasDescriptors() ? writer.descriptors().buffered().identity() : Optional.empty();
            return location.real().equals(writer.spec().location().real())
                    || (file != null
                            && written.isPresent()
                            && written.equals(file.descriptors().buffered().identity()));
        }

        private void expire() {
            synchronized (KeptFiles.this) {
                end();
            }
        }

        void removeUser() {
            synchronized (KeptFiles.this) {
                users--;
                closeIfUnused();
            }
        }

        void end() {
            ended = true;
            kept.remove(key, this);
            if (expiry != null) {
                expiry.cancel(false);
            }
            closeIfUnused();
        }

        private void closeIfUnused() {
            OpenFile unused = file;
            if (ended && users == 0 && unused != null) {
                file = null;
                new SoloSession(unused, null).closeLater(false, failure -> {
                    if (failure != null) {
                        LOG.debug("Closing a file that was only read failed", failure);
                    }
                    noteClosed();
                });
            }
        }

        private void noteClosed() {
            synchronized (KeptFiles.this) {
                unclosed.remove(this);
            }
            closed.complete(null);
        }
    }
}
