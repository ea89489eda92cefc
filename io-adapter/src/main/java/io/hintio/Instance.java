package io.hintio;

import io.hintio.core.Settings;
import io.hintio.core.spi.Component;
import io.hintio.group.internal.Member;
import io.hintio.internal.blocking.OpenWriters;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.names.NameOperations;
import io.hintio.internal.names.Trees;
import io.hintio.internal.open.KeptFiles;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Opener;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.partner.LocalFiles;
import io.hintio.internal.runtime.Cleanup;
import io.hintio.internal.runtime.ExitHook;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Resources;
import io.hintio.internal.runtime.StatsSummary;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The parts of a started {@link HintIO}. It builds the layers from the bottom up, and shuts them down. */
final class Instance {
    /** A server that hangs must not keep the JVM from ending. */
    private static final long EXIT_PATIENCE_SECONDS = 60;

    final Site site;
    final HintSource hints;
    final Sessions sessions;
    final Router router;
    final OpenWriters writers = new OpenWriters(this::watchForExit);
    private final ExitHook exitHook = new ExitHook("hintio-exit", this::atExit);
    private final Trees trees;
    private final Queue<Member> openingTogether = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean closeBegun = new AtomicBoolean();
    private final CompletableFuture<Void> filesClosed = new CompletableFuture<>();
    private final CompletableFuture<Void> closed;
    private final CompletableFuture<Void> closedOrStalled;

    // Guarded by this.
    private boolean watchesForExit;

    /** Blocks while it loads the components and starts the drivers. */
    Instance(Settings settings, @Nullable Vertx vertx, List<Component> components) {
        site = new Site(settings, vertx, components);
        Resources resources = site.resources;
        Locator locator = new Locator(site.fileSystems, site.mounts, site.drivers);
        hints = new HintSource(settings, locator, resources.blocking());
        KeptFiles kept = new KeptFiles(resources);
        NameOperations names = new NameOperations(locator, site.drivers, hints, kept::nameChanged);
        trees = new Trees(names, locator, site.mounts.nameCallsInFlight());
        Opener opener = new Opener(locator, site.drivers, hints, resources, kept);
        sessions = new Sessions(resources, site.mounts, kept, settings);
        router = new Router(
                opener,
                names,
                trees,
                site.fileSystems,
                new LocalFiles(
                        opener, names, trees, sessions, site.fileSystems, hints, resources.blocking(), settings));
        closed = filesClosed
                .handle((ignored, failure) -> site.close())
                .thenCompose(stopped -> stopped)
                .thenCompose(stopped -> filesClosed);
        closedOrStalled = closed.copy();
        site.loops.beforeVertxCloses(this::close);
        if (settings.get(StatsSummary.STATS)) {
            watchForExit();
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
     * Runs an open and reports its outcome to {@code opening} on the call's loop. If the caller is blocked in
     * {@link HintIO#await} and has no group, the outcome is reported on the current thread, which saves a switch.
     */
    void open(OpenCall call, Opening opening) {
        Member member = call.group().size() == 1 ? null : Member.of(call.group());
        if (member != null) {
            openingTogether.add(member);
        }
        sessions.open(() -> router.open(call), (handle, failure) -> {
            if (member != null) {
                openingTogether.remove(member);
            }
            if (member == null && call.cancellation().caller() != null) {
                opening.ended(handle, failure);
            } else {
                call.loop().signal(() -> opening.ended(handle, failure));
            }
        });
    }

    /**
     * Throws once closing has begun. Listings and walks need this check because they do not go through
     * {@link Sessions#run}: closing would wait for them there, and their subscriber may never request all results.
     */
    void requireOpen() {
        if (closeBegun.get()) {
            throw Failures.instanceClosed();
        }
    }

    /**
     * As {@link #close}, but under {@code HINTIO_ON_STALL=fail} the result fails as soon as a mount is stalled. The
     * closing then goes on in the background.
     */
    CompletableFuture<Void> closeUnlessStalled() {
        beginClosing();
        return closedOrStalled;
    }

    private CompletableFuture<Void> close() {
        beginClosing();
        return closed;
    }

    private void beginClosing() {
        if (!closeBegun.getAndSet(true)) {
            site.mounts.failOnStall(closedOrStalled);
            // Closing waits for the opens under way. A group's open might wait for ranks that never come, so it is
            // given up.
            openingTogether.forEach(member -> member.giveUp("closed its HintIO during open"));
            CompletableFuture<Void> walksEnded = trees.close().toFuture();
            Mono<Void> files = Cleanup.always(
                    Cleanup.always(Mono.fromFuture(writers.end()), sessions.closeAll()),
                    Mono.fromRunnable(writers::requireNoLoss));
            Cleanup.always(files, Mono.fromFuture(walksEnded))
                    .doOnTerminate(exitHook::remove)
                    .subscribe(null, filesClosed::completeExceptionally, () -> filesClosed.complete(null));
        }
    }
}
