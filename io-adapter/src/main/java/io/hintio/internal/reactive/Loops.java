package io.hintio.internal.reactive;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.internal.text.Logs;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.LoopCalls;
import io.netty.channel.EventLoop;
import io.vertx.core.Closeable;
import io.vertx.core.Context;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.impl.VertxBootstrapImpl;
import io.vertx.core.impl.VertxThread;
import io.vertx.core.internal.ContextInternal;
import io.vertx.core.internal.VertxBootstrap;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.spi.VertxThreadFactory;
import io.vertx.core.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.NonBlocking;

/** The Vert.x whose loops serve the files. With {@link Loop}, the only user of Vert.x's internal API. */
public final class Loops {
    private static final Logger LOG = Logs.of(Loops.class);

    private static final long STOP_SECONDS = 5;

    private final VertxInternal vertx;
    private final boolean owned;
    private final List<ContextInternal> contexts = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();

    private volatile Map<String, Map<EventLoop, LoopCalls>> driverCalls = Map.of();

    /** Vert.x holds its close hooks weakly. */
    private volatile @Nullable Closeable closeHook;

    private Loops(Vertx vertx, boolean owned) {
        this.vertx = (VertxInternal) vertx;
        this.owned = owned;
        // Linking Flux and Mono loads hundreds of classes, which would otherwise stall the first loop to use them.
        Flux.empty().then().subscribe();
        Waiting.frameworksLoaded();
        this.vertx
                .nettyEventLoopGroup()
                .forEach(loop -> contexts.add(this.vertx
                        .contextBuilder()
                        .withThreadingModel(ThreadingModel.EVENT_LOOP)
                        .withEventLoop((EventLoop) loop)
                        .build()));
    }

    /** The loops of an application's Vert.x. */
    public static Loops borrow(Vertx vertx) {
        return new Loops(vertx, false);
    }

    /** A Vert.x of hintio's own, on the wanted transport if the machine grants it. */
    public static Loops create(int count, Optional<Transport> wanted) {
        if (wanted.isPresent()) {
            try {
                return new Loops(newVertx(count, wanted.get()), true);
            } catch (RuntimeException | LinkageError refused) {
                LOG.warn(
                        "The event loops cannot use {}: {}",
                        wanted.get().name(),
                        Exceptions.unwrap(refused).toString());
            }
        }
        return new Loops(newVertx(count, Transport.NIO), true);
    }

    private static Vertx newVertx(int count, Transport transport) {
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(count)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
        // VertxBootstrap.transport has another return type in Vert.x 5.0, so a call through the interface would not
        // link there. The implementation's method is the same in all versions.
        return ((VertxBootstrapImpl) VertxBootstrap.create())
                .transport(transport.implementation())
                .options(options)
                .threadFactory(new Threads())
                .init()
                .vertx();
    }

    /** Starts the loops' threads, and lets the drivers use them. Blocks. */
    public void attach(Drivers drivers) {
        // Netty would start a thread at its first task, and lose that task if the system had none to spare.
        eventLoops().forEach(loop -> loop.execute(() -> {}));
        driverCalls = drivers.attach(eventLoops());
    }

    public List<EventLoop> eventLoops() {
        return contexts.stream().map(ContextInternal::nettyEventLoop).toList();
    }

    /** The caller's own loop if it is one of these, so that its calls need no hop; otherwise the next in turn. */
    public Loop loopFor(@Nullable Context caller) {
        if (caller instanceof ContextInternal context && context.owner() == vertx && context.isEventLoopContext()) {
            return new Loop(context, driverCalls);
        }
        return new Loop(contexts.get(Math.floorMod(turn.getAndIncrement(), contexts.size())), driverCalls);
    }

    /**
     * Makes an application's Vert.x run this work and wait for it before it stops its loops. Netty alone gives a
     * stopping loop only a short time to finish its tasks.
     */
    public void beforeVertxCloses(Supplier<CompletionStage<?>> work) {
        if (!owned) {
            Closeable hook = done -> work.get().whenComplete((result, failure) -> done.succeed());
            closeHook = hook;
            vertx.addCloseHook(hook);
        }
    }

    /** Stops the loops if they are hintio's own. */
    public CompletionStage<Void> close() {
        Closeable hook = closeHook;
        if (hook != null) {
            vertx.removeCloseHook(hook);
        }
        return owned ? vertx.close().toCompletionStage() : CompletableFuture.completedFuture(null);
    }

    /** The same, for a caller that may block. */
    public void closeAndWait() {
        try {
            close().toCompletableFuture().get(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            throw Failures.of(requireNonNullElse(failure.getCause(), failure));
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        } catch (TimeoutException noThread) {
            // Netty drops the rest of its stop if it cannot start a thread. No file depends on the loops any more.
            vertx.nettyEventLoopGroup().shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS);
        }
    }

    private static final class Threads implements VertxThreadFactory {
        @Override
        public VertxThread newVertxThread(Runnable target, String name, boolean worker, long limit, TimeUnit unit) {
            String ours = name.replace("vert.x", "hintio");
            return worker
                    ? new VertxThread(target, ours, true, limit, unit)
                    : new LoopThread(target, ours, limit, unit);
        }
    }

    /** The marker makes Reactor's {@code block()} fail on it rather than deadlock. */
    private static final class LoopThread extends VertxThread implements NonBlocking {
        LoopThread(Runnable target, String name, long limit, TimeUnit unit) {
            super(target, name, false, limit, unit);
        }
    }
}
