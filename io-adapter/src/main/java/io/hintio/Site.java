package io.hintio;

import io.hintio.core.Info;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.settings.SettingsAudit;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.file.Resources;
import io.hintio.internal.memory.BufferPool;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.mount.StandardFileSystem;
import io.hintio.internal.nio.JdkNamespace;
import io.hintio.internal.nio.NioDriver;
import io.hintio.internal.reactive.Loops;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Failures;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.internal.threads.Waiting;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** What one {@code HintIO} finds and starts once: its settings, components, threads and mounts. */
final class Site {
    private static final Logger LOG = Logs.of(Site.class);

    final SettingsAudit audit;
    final FileSystemTypes fileSystems;
    final Resources resources;
    final Mounts mounts;
    final Drivers drivers;

    private final Settings settings;
    private final @Nullable Vertx vertx;
    private volatile @Nullable Loops loops;

    // Guarded by this.
    private boolean closed;

    /**
     * Checks the settings, loads the components and starts the drivers. Blocks.
     *
     * @param vertx the application's, or null for one of hintio's own
     * @param given components from code, beside those on the class path
     */
    Site(Settings settings, @Nullable Vertx vertx, List<Component> given) {
        this.settings = settings;
        this.vertx = vertx;
        CompletableFuture<Optional<Platform>> nativeCode = loadPlatformMeanwhile();
        List<Driver> foundDrivers = find(Driver.class, given.stream());
        List<FileSystemType> foundFileSystems =
                find(FileSystemType.class, Stream.concat(given.stream(), StandardFileSystem.ALL.stream()));
        audit = AllSettings.audit(settings, foundDrivers, foundFileSystems);
        Selector<Driver> driverSelector = Selector.of("driver", foundDrivers, EngineSettings.DRIVERS, settings);
        fileSystems = new FileSystemTypes(
                Selector.of("file system", foundFileSystems, EngineSettings.FILESYSTEMS, settings), settings);

        Platform platform = Waiting.join(nativeCode).orElse(null);
        resources = new Resources(
                new BlockingPool(settings.get(EngineSettings.THREADS)),
                BufferPool.fittingTheJvm(settings.get(EngineSettings.POOL_SIZE)),
                platform,
                settings.get(EngineSettings.MAX_QUEUED),
                settings.get(EngineSettings.LOCK_TIMEOUT));

        // The drivers start last, so that a bad setting fails before any of them holds anything.
        DriverContext context = new DriverContext(settings, resources.blocking(), mountedNames(platform));
        drivers = new Drivers(driverSelector, foundFileSystems, context, NioDriver.lenderOfLocks(context));
        mounts = new Mounts(settings, resources.blocking(), platform);
    }

    private static Namespace mountedNames(@Nullable Platform platform) {
        return platform != null ? platform.names() : new JdkNamespace();
    }

    boolean hasLoops() {
        return loops != null;
    }

    /** The event loops. The first call starts them, and blocks. */
    Loops loops() {
        Loops known = loops;
        return known != null ? known : startLoops();
    }

    private synchronized Loops startLoops() {
        if (loops != null) {
            return loops;
        }
        if (closed) {
            throw Failures.instanceClosed();
        }
        resources.blocking().keepOneThread();
        resources.buffers().fitToDirectMemory();
        int count = Math.min(
                settings.get(EngineSettings.EVENT_LOOPS), Runtime.getRuntime().availableProcessors());
        Loops started = vertx != null
                ? Loops.borrow(vertx)
                : Loops.create(count, Drivers.preferredTransport(drivers.selector()));
        try {
            started.attach(drivers);
        } catch (RuntimeException | Error failure) {
            throw Failures.after(started::close, Failures.of(failure));
        }
        loops = started;
        return started;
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

    /**
     * In a new JVM, loading the native code and the table of hints takes as long as all the rest of the start. So another
     * thread does both, if one can be had.
     */
    private static CompletableFuture<Optional<Platform>> loadPlatformMeanwhile() {
        CompletableFuture<Optional<Platform>> loaded = new CompletableFuture<>();
        Runnable loading = () -> {
            try {
                loaded.complete(loadPlatform());
            } catch (RuntimeException | Error failure) {
                loaded.completeExceptionally(failure);
            }
            SiteHints.NONE.merge("", Info.empty(), Info.empty(), Info.empty()).values();
        };
        if (!BlockingPool.tryStart(loading)) {
            loading.run();
        }
        return loaded;
    }

    private static Optional<Platform> loadPlatform() {
        for (Platform platform : services(Platform.class)) {
            try {
                platform.load();
                return Optional.of(platform);
            } catch (UnavailableException refusal) {
                // The drivers that need the same native code report this to the user.
                LOG.debug("No native platform services: {}", refusal.reason());
            }
        }
        return Optional.empty();
    }

    /** Stops the drivers and threads, once every file is closed. Blocks. */
    void close() {
        synchronized (this) {
            closed = true;
        }
        mounts.close();
        drivers.close();
        Platform platform = resources.platform();
        if (platform != null) {
            platform.close();
        }
        try {
            Loops started = loops;
            if (started != null) {
                // Netty needs new threads in order to stop, and the pool may have all that the process is allowed.
                resources.blocking().dropIdleThreads();
                started.closeAndWait();
            }
        } finally {
            resources.blocking().shutdown();
            resources.buffers().clear();
        }
    }
}
