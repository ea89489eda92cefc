package io.hintio;

import io.hintio.core.ComponentInfo;
import io.hintio.core.Settings;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.settings.SettingsAudit;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.mount.StandardFileSystem;
import io.hintio.internal.nio.NioDriver;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Loops;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.runtime.Resources;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.transport.Transport;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What one {@code HintIO} finds and starts once: its settings, components, threads and mounts. */
final class Site {
    private static final Logger LOG = Logs.of(Site.class);

    final SettingsAudit audit;
    final FileSystemTypes fileSystems;
    final Resources resources;
    final Mounts mounts;
    final Loops loops;
    final Drivers drivers;

    /**
     * Checks the settings, loads the components and starts the drivers. Blocks.
     *
     * @param vertx the application's, or null for one of hintio's own
     * @param given components from code, beside those on the class path
     */
    Site(Settings settings, @Nullable Vertx vertx, List<Component> given) {
        CompletableFuture<Void> preloaded = Preload.once(Site::loadPlatform);
        List<Driver> foundDrivers = find(Driver.class, given.stream());
        List<FileSystemType> foundFileSystems =
                find(FileSystemType.class, Stream.concat(given.stream(), StandardFileSystem.ALL.stream()));
        audit = AllSettings.audit(settings, foundDrivers, foundFileSystems);
        Selector<Driver> driverSelector = Selector.of("driver", foundDrivers, EngineSettings.DRIVERS, settings);
        fileSystems = new FileSystemTypes(
                Selector.of("file system", foundFileSystems, EngineSettings.FILESYSTEMS, settings), settings);

        Optional<Transport> transport = vertx == null ? Drivers.preferredTransport(driverSelector) : Optional.empty();
        resources = new Resources(
                new BlockingPool(settings.get(EngineSettings.THREADS)),
                BufferPool.fittingTheJvm(settings.get(EngineSettings.POOL_SIZE)),
                loadPlatform(),
                settings.get(EngineSettings.MAX_QUEUED),
                settings.get(EngineSettings.LOCK_TIMEOUT));

        // The loops and drivers start last, so that a bad setting fails before any thread or ring exists.
        int loopCount = Math.min(
                settings.get(EngineSettings.EVENT_LOOPS), Runtime.getRuntime().availableProcessors());
        loops = vertx != null ? Loops.borrow(vertx) : Loops.create(loopCount, transport);
        DriverContext context = new DriverContext(settings, resources.blocking(), loops.eventLoops());
        drivers = new Drivers(
                driverSelector, foundFileSystems, context, NioDriver.lenderOfLocks(context), resources.platform());
        mounts = new Mounts(settings, resources.blocking(), resources.platform());
        mounts.watchForStalls(loops.eventLoops().get(0));
        preloaded.join();
    }

    /** A component given in code takes the place of one of the same name on the class path. */
    private static <C extends Component> List<C> find(Class<C> kind, Stream<? extends Component> given) {
        Map<String, C> byName = new LinkedHashMap<>();
        Stream.concat(given.filter(kind::isInstance).map(kind::cast), services(kind).stream())
                .forEach(component -> byName.putIfAbsent(component.name(), component));
        return List.copyOf(byName.values());
    }

    private static <S> List<S> services(Class<S> kind) {
        List<S> found = new ArrayList<>();
        for (Iterator<S> providers =
                        ServiceLoader.load(kind, kind.getClassLoader()).iterator();
                ; ) {
            try {
                if (!providers.hasNext()) {
                    return found;
                }
                found.add(providers.next());
            } catch (ServiceConfigurationError | LinkageError broken) {
                LOG.warn("Skipping a {} that cannot be loaded: {}", kind.getSimpleName(), broken.toString());
            }
        }
    }

    private static @Nullable Platform loadPlatform() {
        for (Platform platform : services(Platform.class)) {
            try {
                platform.load();
                return platform;
            } catch (UnavailableException refusal) {
                // The drivers that need the same native code report this to the user.
                LOG.debug("No native platform services: {}", refusal.reason());
            }
        }
        return null;
    }

    /** Stops the drivers and threads, once every file is closed. */
    CompletionStage<Void> close() {
        mounts.close();
        return CompletableFuture.runAsync(drivers::close, resources.blocking())
                .thenCompose(stopped -> loops.close())
                .whenCompleteAsync(
                        (stopped, failure) -> {
                            resources.blocking().shutdown();
                            resources.buffers().clear();
                        },
                        // While the pool shuts down, both shutdown and execute take its lock. An event loop must not
                        // wait for a lock, so this step runs on a thread of its own.
                        last -> BlockingPool.newThread(last).start());
    }

    /** Describes the drivers and then the file systems. That may load a library, so it never runs on a loop. */
    Mono<List<ComponentInfo>> components() {
        Catalogue catalogue = new Catalogue(drivers, fileSystems, resources.blocking());
        return Context.isOnEventLoopThread() || Schedulers.isInNonBlockingThread()
                ? resources.blocking().call(catalogue::all)
                : Mono.fromSupplier(catalogue::all);
    }
}
