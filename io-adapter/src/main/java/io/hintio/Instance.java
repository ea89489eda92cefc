package io.hintio;

import static java.util.Objects.requireNonNullElseGet;

import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.core.Settings;
import io.hintio.core.spi.Component;
import io.hintio.internal.blocking.OpenWriters;
import io.hintio.internal.file.CancelledWriters;
import io.hintio.internal.file.Resources;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.MountQueue;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.Trees;
import io.hintio.internal.open.Handle;
import io.hintio.internal.open.KeptFiles;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.partner.LocalFileSystem;
import io.hintio.internal.partner.LocalFiles;
import io.hintio.internal.report.StatsSummary;
import io.hintio.internal.runtime.ExitHook;
import io.hintio.internal.threads.Waiting;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The parts of a started {@link HintIO}. It builds the layers from the bottom up, and shuts them down. */
final class Instance {
    /** A server that hangs must not keep the JVM from ending. */
    private static final long EXIT_PATIENCE_SECONDS = 60;

    final Site site;
    final Locator locator;
    final HintSource hints;
    final NameOperations names;
    final Trees trees;
    final Opener opener;
    final Sessions sessions;
    final OpenWriters writers;
    final MountQueue cleanups;

    /** What gives up each open of a group that is under way. It might wait for ranks that never come. */
    final Queue<Runnable> groupOpens = new ConcurrentLinkedQueue<>();

    private final Settings settings;
    private final ExitHook exitHook = new ExitHook("hintio-exit", this::atExit);
    private final AtomicBoolean closeBegun = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final CompletableFuture<Void> closedOrStalled = closed.copy();
    private volatile @Nullable LocalFiles local;

    // Guarded by this.
    private boolean watchesForExit;

    /** Blocks while it loads the components and starts the drivers. */
    Instance(Settings settings, @Nullable Vertx vertx, List<Component> components) {
        this.settings = settings;
        site = new Site(settings, vertx, components);
        Resources resources = site.resources;
        locator = new Locator(site.fileSystems, site.mounts, site.drivers);
        hints = new HintSource(settings, locator, site.mounts);
        KeptFiles kept = new KeptFiles(resources, site.mounts.timer());
        names = new NameOperations(locator, site.drivers, hints, kept::nameChanged);
        trees = new Trees(names, locator, site.mounts.nameCallsInFlight());
        opener = new Opener(locator, site.drivers, hints, resources, kept);
        sessions = new Sessions(resources, site.mounts, kept, settings);
        writers = new OpenWriters(resources.blocking(), this::watchForExit);
        cleanups = site.mounts.newQueue("of clean-ups");
        if (vertx != null) {
            site.loops().beforeVertxCloses(this::closeLater);
        }
        if (settings.get(StatsSummary.STATS)) {
            watchForExit();
        }
    }

    /** Whether the name is that of a file under one of the node's devices. */
    boolean isLocal(FileName name) {
        return site.fileSystems.selects(LocalFileSystem.NAME, name);
    }

    /** Made on demand, since most programs have no {@code local:} name. */
    LocalFiles local() {
        LocalFiles known = local;
        return known != null ? known : makeLocal();
    }

    private LocalFiles makeLocal() {
        synchronized (groupOpens) {
            LocalFiles made = requireNonNullElseGet(
                    local, () -> new LocalFiles(opener, names, trees, sessions, locator, hints, site.mounts, settings));
            local = made;
            return made;
        }
    }

    /** The name as the layers below {@code local:} know it. */
    FileName resolve(FileName name, boolean followLastLink, Caller caller) {
        return isLocal(name) ? local().resolve(name, followLastLink, caller) : name;
    }

    /** Opens a file on this thread. The handle must be closed. */
    Handle open(OpenCall call) {
        if (!call.has(Mode.READ)) {
            CancelledWriters.closed(call.name().text()).join();
        }
        sessions.enter();
        try {
            Caller caller = Caller.blocking();
            Session session = isLocal(call.name()) ? local().open(call, caller) : opener.open(call, caller);
            if (sessions.reportsOnFiles()) {
                session.file().learnLayout();
            }
            if (sessions.printsHintsOf(session)) {
                Sessions.printHints(session);
            }
            return sessions.adopt(session);
        } finally {
            sessions.leave();
        }
    }

    /** Done on demand, because a hook keeps the instance, and its class loader, from being collected. */
    private synchronized void watchForExit() {
        if (!watchesForExit) {
            watchesForExit = true;
            if (closeBegun.get() || !exitHook.install()) {
                writers.end().join();
            }
        }
    }

    /** The instance stays open, since other hooks may still use it. */
    private void atExit() {
        writers.end()
                .completeOnTimeout(null, EXIT_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        sessions.printSummary();
    }

    /**
     * As {@link #closeLater}, but under {@code HINTIO_ON_STALL=fail} the result fails as soon as a mount is stalled. The
     * closing then goes on in the background.
     */
    CompletableFuture<Void> closeUnlessStalled() {
        closeLater();
        return closedOrStalled;
    }

    private CompletableFuture<Void> closeLater() {
        if (!closeBegun.getAndSet(true)) {
            site.mounts.failOnStall(closedOrStalled);
            groupOpens.forEach(Runnable::run);
            trees.stopAll();
            sessions.beginClosing();
            try {
                site.resources.blocking().executeApart(this::shutDown);
            } catch (HintIOException noThread) {
                if (Waiting.isForbidden()) {
                    closed.completeExceptionally(noThread);
                } else {
                    shutDown();
                }
            }
        }
        return closed;
    }

    private void shutDown() {
        Throwable failure = null;
        List<Runnable> steps = List.of(
                () -> writers.end().join(),
                sessions::closeAll,
                writers::requireNoLoss,
                trees::awaitAll,
                exitHook::remove,
                site::close);
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException | Error thrown) {
                if (failure == null) {
                    failure = thrown;
                } else {
                    failure.addSuppressed(thrown);
                }
            }
        }
        if (failure == null) {
            closed.complete(null);
        } else {
            closed.completeExceptionally(failure);
        }
    }
}
