package io.hintio;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ComponentInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.SettingValue;
import io.hintio.core.Stats;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.signal.Ending;
import io.hintio.core.internal.signal.Escapes;
import io.hintio.group.Group;
import io.hintio.group.internal.Member;
import io.hintio.internal.collective.AggregatorChoice;
import io.hintio.internal.collective.GroupOpen;
import io.hintio.internal.mount.FileName;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.mount.QueuedMethod;
import io.hintio.internal.names.Presence;
import io.hintio.internal.names.Walk;
import io.hintio.internal.open.Handle;
import io.hintio.internal.open.OpenCall;
import io.hintio.internal.open.Session;
import io.hintio.internal.open.Sessions;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.reactive.Loop;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.LoopOpen;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The reactive API of one {@code HintIO}. Nothing else in it uses Reactor or Vert.x, which load with this class. */
final class Reactive {
    private final CompletableFuture<Instance> instance;
    private final AggregatorChoice aggregators = new AggregatorChoice();

    /** Completes with the instance once its loops run. Null until the first call that needs them. */
    private final AtomicReference<@Nullable CompletableFuture<Instance>> running = new AtomicReference<>();

    /**
     * Completes once every open of a group so far has begun. Each new one is chained to it, which keeps them in the order
     * of their subscriptions. Guarded by this.
     */
    private CompletableFuture<?> groupsTurn = CompletableFuture.completedFuture(null);

    Reactive(CompletableFuture<Instance> instance) {
        this.instance = instance;
    }

    /**
     * Starts the loops in the background, where Netty's thread-local state dies with its thread. A start that failed is
     * tried again. Each call asks for them before it builds its publisher, so that Vert.x loads while Reactor does.
     */
    private CompletableFuture<Instance> running() {
        CompletableFuture<Instance> known = running.get();
        if (known != null && !known.isCompletedExceptionally()) {
            return known;
        }
        CompletableFuture<Instance> started = new CompletableFuture<>();
        if (!running.compareAndSet(known, started)) {
            return requireNonNull(running.get());
        }
        instance.thenAccept(ready -> ready.site.resources.blocking().executeApart(() -> startLoops(ready, started)))
                .exceptionally(failure -> {
                    started.completeExceptionally(Failures.of(failure));
                    return null;
                });
        return started;
    }

    private static void startLoops(Instance ready, CompletableFuture<Instance> started) {
        try {
            ready.site.loops();
        } catch (RuntimeException | Error failure) {
            started.completeExceptionally(Failures.of(failure));
            return;
        }
        started.complete(ready);
    }

    /** The method's result, on the subscriber's loop. */
    <T> Mono<T> call(NameMethod<? extends @Nullable T> method) {
        running();
        return Escapes.guard(Mono.<T>defer(() -> {
                    Context subscriber = Vertx.currentContext();
                    return Mono.fromFuture(running(), true)
                            .flatMap(ready -> call(ready, ready.site.loops().loopFor(subscriber), method));
                })
                .onErrorMap(method::named));
    }

    private static <T> Mono<T> call(Instance ready, Loop loop, NameMethod<? extends @Nullable T> method) {
        return Mono.create(sink -> {
            BiConsumer<@Nullable T, @Nullable Throwable> signal = Adapter.signalling(sink);
            ready.sessions.enter();
            QueuedMethod<@Nullable T> queued =
                    QueuedMethod.<@Nullable T>start(caller -> method.run(ready, caller), (result, failure) -> {
                        loop.signal(() -> signal.accept(result, failure));
                        ready.sessions.leave();
                    });
            sink.onCancel(queued::cancel);
        });
    }

    /** The entries of the walk that the method gives, on the subscriber's loop. */
    <T> Flux<T> entries(NameMethod<? extends @Nullable Walk<T>> method) {
        running();
        return Escapes.contain(() -> {
            Context subscriber = Vertx.currentContext();
            return Mono.fromFuture(running(), true)
                    .flatMapMany(ready -> {
                        Loop loop = ready.site.loops().loopFor(subscriber);
                        return Reactive.<Walk<T>>call(ready, loop, method)
                                .flatMapMany(walk -> Adapter.entries(ready.trees, walk, loop));
                    })
                    .onErrorMap(method::named);
        });
    }

    <T> Mono<T> withCleanup(FileName target, Mono<T> work) {
        return Mono.usingWhen(
                Mono.fromSupplier(Presence::new),
                // If something is wrong with the name, the work meets that too, and reports it in its own words.
                presence -> call(NameMethod.beginCleanup(target, presence))
                        .onErrorComplete()
                        .then(work),
                presence -> call(NameMethod.endCleanup(target, presence)).onErrorComplete());
    }

    /** A null group stands for a single caller. */
    Mono<ParallelFile> open(@Nullable Group group, FileName name, Modes mode, Info info) {
        running();
        return Mono.defer(() -> opening(group, name, mode, info).closedIfDropped());
    }

    <T> Flux<T> withFile(
            @Nullable Group group,
            FileName name,
            Modes mode,
            Info info,
            Function<? super ParallelFile, ? extends Publisher<? extends T>> work) {
        running();
        return Flux.defer(() -> opening(group, name, mode, info).use(work));
    }

    private Opening opening(@Nullable Group group, FileName name, Modes mode, Info info) {
        Set<Mode> modes = mode.toSet();
        Group several = group != null && group.size() > 1 ? group : null;
        return new Opening(name.text(), !modes.contains(Mode.READ), opening -> {
            OpenCall call =
                    new OpenCall(name, modes, info, OptionalInt.empty(), group == null ? Info.empty() : group.info());
            Context subscriber = Vertx.currentContext();
            BiConsumer<@Nullable Instance, @Nullable Throwable> open = (ready, failure) -> {
                if (ready == null) {
                    opening.failed(requireNonNull(failure));
                } else {
                    open(ready, call, several, ready.site.loops().loopFor(subscriber), opening);
                }
            };
            if (several == null) {
                opening.afterCancelledWriters(() -> running().whenComplete(open));
            } else {
                inGroupsTurn(running(), open);
            }
        });
    }

    /** A future runs its dependants in no set order, but all ranks must open their files in the same order. */
    private synchronized void inGroupsTurn(
            CompletableFuture<Instance> started, BiConsumer<@Nullable Instance, @Nullable Throwable> open) {
        groupsTurn = groupsTurn.thenCompose(begun -> started).whenComplete(open).handle((ready, failure) -> null);
    }

    private void open(Instance ready, OpenCall call, @Nullable Group group, Loop loop, Opening opening) {
        try {
            ready.sessions.enter();
        } catch (HintIOException closed) {
            loop.signal(() -> opening.failed(closed));
            return;
        }
        BiConsumer<@Nullable Session, @Nullable Throwable> then =
                (session, failure) -> opened(ready, loop, opening, session, failure);
        boolean local = ready.isLocal(call.name());
        if (group != null) {
            Runnable giveUp = () -> Member.of(group).giveUp("closed its HintIO during open");
            ready.groupOpens.add(giveUp);
            Ending.of(
                    () -> local
                            ? ready.local().openTogether(call, group, loop)
                            : GroupOpen.run(
                                    new GroupOpen.Parts(ready.opener, ready.locator, ready.hints, aggregators),
                                    call,
                                    group,
                                    loop),
                    (session, failure) -> {
                        ready.groupOpens.remove(giveUp);
                        then.accept(session, failure);
                    });
        } else if (local) {
            QueuedMethod.start(caller -> ready.local().open(call, ready.local().takeOver(caller)), then);
        } else {
            LoopOpen open = new LoopOpen(ready.opener, call, loop, then);
            opening.withdrawnBy(open);
            open.start();
        }
    }

    private static void opened(
            Instance ready, Loop loop, Opening opening, @Nullable Session session, @Nullable Throwable failure) {
        Runnable report = () -> {
            if (session == null) {
                loop.signal(() -> opening.failed(requireNonNull(failure)));
            } else {
                LoopFile file = LoopFile.of(session.file(), loop);
                Handle handle = ready.sessions.adopt(session);
                loop.signal(() -> opening.arrived(handle, file));
            }
            ready.sessions.leave();
        };
        if (session != null && ready.sessions.printsHintsOf(session)) {
            ready.site.resources.blocking().execute(() -> {
                Sessions.printHints(session);
                report.run();
            });
        } else {
            report.run();
        }
    }

    /** The reactive form of a file that a blocking caller has opened. It starts the loops on this thread. */
    static ParallelFile parallelFile(Instance ready, Handle handle) {
        Loop loop = ready.site.loops().loopFor(Vertx.currentContext());
        return new ParallelFile(handle, LoopFile.of(handle.session().file(), loop));
    }

    private Mono<Instance> started() {
        return Mono.fromFuture(instance, true);
    }

    Mono<Void> reloadHints() {
        return started()
                .flatMap(ready -> Mono.<SiteHints>create(sink -> {
                    ready.sessions.enter();
                    QueuedMethod.start(
                            ready.hints::reload,
                            Adapter.signalling(sink).andThen((hints, failure) -> ready.sessions.leave()));
                }))
                .then();
    }

    /** Describing a driver may load a library, so it never runs on a loop. */
    Mono<List<ComponentInfo>> components() {
        return started().flatMap(ready -> {
            BlockingPool pool = ready.site.resources.blocking();
            Catalogue catalogue = new Catalogue(ready.site.drivers, ready.site.fileSystems, pool);
            return Waiting.isForbidden() ? Adapter.onPool(pool, catalogue::all) : Mono.fromSupplier(catalogue::all);
        });
    }

    Mono<List<SettingValue>> settings() {
        return started().map(ready -> ready.site.audit.values());
    }

    Flux<Stats.Mount> mounts() {
        return started()
                .flatMapMany(ready -> Flux.create(sink -> {
                    Runnable forget = ready.site.mounts.listen(new Mounts.Listener() {
                        @Override
                        public void inUse(Stats.Mount mount) {
                            sink.next(mount);
                        }

                        @Override
                        public void closed() {
                            sink.complete();
                        }
                    });
                    sink.onCancel(forget::run);
                }));
    }

    Mono<Void> close() {
        return started().onErrorComplete().flatMap(ready -> Mono.fromFuture(ready.closeUnlessStalled(), true));
    }
}
