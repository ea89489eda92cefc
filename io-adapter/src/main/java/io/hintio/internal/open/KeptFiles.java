package io.hintio.internal.open;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.file.Closing;
import io.hintio.internal.file.Descriptors;
import io.hintio.internal.file.FileSpec;
import io.hintio.internal.file.Locking;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.mount.Cancellation;
import io.hintio.internal.mount.Location;
import io.hintio.internal.runtime.Ending;
import io.hintio.internal.runtime.Resources;
import io.hintio.spi.DriverFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;

/**
 * The descriptors that read-only opens share under {@code hintio_keep_open}. A descriptor stops being shared when its
 * time is up, and at once when hintio itself writes, renames or deletes the file. Any thread may use this class.
 */
public final class KeptFiles {
    private static final Logger LOG = Logs.of(KeptFiles.class);

    private static final Locking SHARED =
            Locking.none("the descriptor, which locks belong to, is shared under hintio_keep_open");

    private final Resources resources;

    // Guarded by this.
    private final Map<Key, Kept> kept = new LinkedHashMap<>();
    private final Set<OpenFile> writers = new HashSet<>();
    private final Set<Kept> unclosed = new HashSet<>();

    /** Opens may share descriptors only if all of these are equal. */
    private record Key(Path path, String fileSystem, String driver, boolean direct) {}

    public KeptFiles(Resources resources) {
        this.resources = resources;
    }

    static boolean serves(OpenPlan plan) {
        return plan.call().has(Mode.READ)
                && !plan.call().has(Mode.DELETE_ON_CLOSE)
                && !plan.call().has(Mode.NO_FOLLOW)
                && !plan.hints().get(HintTable.HINTIO_KEEP_OPEN).isZero();
    }

    /**
     * Gives the caller a file that uses the descriptors kept for this name. If there are none, it calls {@code open} to
     * make them.
     */
    Mono<SoloSession> share(OpenPlan plan, Function<OpenCall, Mono<SoloSession>> open) {
        MergedHints hints = plan.hints();
        Key key = new Key(
                plan.location().path(),
                plan.location().fileSystem().name(),
                hints.get(HintTable.HINTIO_DRIVER),
                hints.get(HintTable.DIRECT_READ));
        Kept shared;
        boolean first;
        synchronized (this) {
            Kept known = kept.get(key);
            // Each caller's own hint says how old a descriptor may be.
            if (known != null
                    && System.nanoTime() - known.openedAt
                            > hints.get(HintTable.HINTIO_KEEP_OPEN).toNanos()) {
                known.end();
            }
            first = !kept.containsKey(key);
            if (first && kept.size() >= HintTable.MAX_KEPT_OPEN) {
                kept.values().iterator().next().end();
            }
            shared = kept.computeIfAbsent(key, absent -> new Kept(key, plan.location()));
            shared.addUser(plan);
        }
        if (first) {
            Ending.of(
                    () -> open.apply(plan.call().cancelledBy(shared.cancellation)),
                    (session, failure) -> shared.opened(session, failure, hints.get(HintTable.HINTIO_KEEP_OPEN)));
        }
        CompletableFuture<OpenFile> awaited = shared.owner.copy();
        plan.call().cancellation().listen(() -> {
            if (awaited.completeExceptionally(Cancellation.failure())) {
                shared.giveUp();
            }
        });
        return Mono.fromFuture(awaited, true).map(owner -> new SoloSession(borrow(plan, owner, shared), null));
    }

    private OpenFile borrow(OpenPlan plan, OpenFile owner, Kept shared) {
        OpenCall call = plan.call();
        FileSpec own = owner.spec();
        Descriptors real = owner.descriptors();
        DriverFile direct = real.direct() == null ? null : new SharedDescriptor(real.direct(), own.loop(), () -> {});
        return OpenFile.of(
                new FileSpec(
                        call.name().text(),
                        call.modes(),
                        1,
                        own.location(),
                        own.driver(),
                        own.transfers(),
                        SHARED,
                        call.loop()),
                resources,
                plan.hints(),
                new Descriptors(
                        real.path(),
                        new SharedDescriptor(real.buffered(), own.loop(), shared::removeUser),
                        direct,
                        true,
                        real.refused()));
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
    synchronized Mono<Void> close() {
        endIf(shared -> true);
        return Mono.fromFuture(
                CompletableFuture.allOf(
                        unclosed.stream().map(shared -> shared.closed).toArray(CompletableFuture<?>[]::new)),
                true);
    }

    private void endIf(Predicate<Kept> condition) {
        if (!kept.isEmpty()) {
            kept.values().stream().filter(condition).toList().forEach(Kept::end);
        }
    }

    /** One name's descriptors. Its state is guarded by the enclosing instance. */
    private final class Kept {
        final CompletableFuture<OpenFile> owner = new CompletableFuture<>();
        final Cancellation cancellation = new Cancellation();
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

        /**
         * Adds a user of these descriptors. One that joins an unfinished open waits for the mount like any other
         * caller, so it is refused in the same cases: when the mount is stalled or too many callers wait.
         */
        void addUser(OpenPlan plan) {
            HintIOException refusal =
                    users > 0 && file == null ? plan.mount().queue().refusal() : null;
            if (refusal != null) {
                throw refusal;
            }
            if (file == null && users >= resources.maxQueued()) {
                throw new HintIOException(
                        ErrorClass.OVERLOADED, users + " opens of this name are unfinished (HINTIO_MAX_QUEUED)");
            }
            users++;
        }

        void opened(@Nullable SoloSession session, @Nullable Throwable failure, Duration keepFor) {
            if (session == null) {
                synchronized (KeptFiles.this) {
                    end();
                }
                noteClosed();
                owner.completeExceptionally(requireNonNull(failure));
                return;
            }
            OpenFile opened = session.file();
            synchronized (KeptFiles.this) {
                file = opened;
                location = opened.spec().location();
                if (ended
                        || opened.descriptors().buffered().kind() != DriverFile.Kind.REGULAR
                        || writers.stream().anyMatch(this::isChangedBy)) {
                    end();
                } else {
                    expiry = opened.loop().eventLoop().schedule(this::expire, keepFor.toNanos(), TimeUnit.NANOSECONDS);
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

        /** A user has cancelled its wait. An open that nobody waits for is withdrawn. */
        void giveUp() {
            boolean unwanted;
            synchronized (KeptFiles.this) {
                unwanted = users == 1 && file == null;
                if (unwanted) {
                    end();
                }
                removeUser();
            }
            if (unwanted) {
                cancellation.cancel();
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
                unused.loop()
                        .execute(() -> Ending.of(() -> Closing.close(unused, false), (nothing, failure) -> {
                            if (failure != null) {
                                LOG.debug("Closing a file that was only read failed", failure);
                            }
                            noteClosed();
                        }));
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
