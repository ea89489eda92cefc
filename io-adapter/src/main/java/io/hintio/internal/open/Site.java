package io.hintio.internal.open;

import static java.util.Objects.requireNonNull;

import io.hintio.core.ComponentInfo;
import io.hintio.core.Settings;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.settings.SettingsAudit;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.Component;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.StandardFileSystem;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.BufferPool;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Loops;
import io.hintio.internal.runtime.Platform;
import io.hintio.internal.runtime.Resources;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Everything that one {@code HintIO} sets up once and its files share. */
public final class Site {
    private static final Logger LOG = Logs.of(Site.class);

    private final Settings settings;
    private final SettingsAudit audit;
    private final Selector<FileSystemType> fileSystems;
    private final Resources resources;
    private final Locator locator;
    private final Loops loops;
    private final Drivers drivers;
    private final AtomicReference<@Nullable Mono<SiteHints>> firstReading = new AtomicReference<>();
    private final AtomicReference<@Nullable SiteHints> hintsRead = new AtomicReference<>();

    /**
     * Checks the settings, loads the components and starts the drivers. Blocks.
     *
     * @param vertx the application's, or null for one of hintio's own
     * @param given components from code, beside those on the class path
     */
    public Site(Settings settings, @Nullable Vertx vertx, List<Component> given) {
        this.settings = settings;
        List<Driver> foundDrivers = find(Driver.class, given.stream());
        List<FileSystemType> foundFileSystems =
                find(FileSystemType.class, Stream.concat(given.stream(), StandardFileSystem.ALL.stream()));
        audit = AllSettings.audit(settings, foundDrivers, foundFileSystems);
        Selector<Driver> driverSelector = Selector.of("driver", foundDrivers, EngineSettings.DRIVERS, settings);
        fileSystems = Selector.of("file system", foundFileSystems, EngineSettings.FILESYSTEMS, settings);

        resources = new Resources(
                new BlockingPool(settings.get(EngineSettings.THREADS)),
                BufferPool.fittingTheJvm(settings.get(EngineSettings.POOL_SIZE)),
                loadPlatform(),
                settings.get(EngineSettings.MAX_QUEUED),
                settings.get(EngineSettings.LOCK_TIMEOUT));
        locator = new Locator(fileSystems, settings, resources.platform(), resources.blocking());

        // Last, so that a bad setting leaves no thread or ring behind.
        int loopCount = Math.min(
                settings.get(EngineSettings.EVENT_LOOPS), Runtime.getRuntime().availableProcessors());
        loops = vertx != null
                ? Loops.borrow(vertx)
                : Loops.create(loopCount, Drivers.preferredTransport(driverSelector));
        drivers = new Drivers(driverSelector, new DriverContext(settings, resources.blocking(), loops.eventLoops()));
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

    /** The site's hints. The file is read at the first subscription only. */
    public Mono<SiteHints> hints() {
        SiteHints known = hintsIfRead();
        return known != null
                ? Mono.just(known)
                : requireNonNull(firstReading.updateAndGet(old -> old != null ? old : readFirst()));
    }

    /** The same without waiting: null until the file has been read. */
    public @Nullable SiteHints hintsIfRead() {
        return hintsRead.get();
    }

    /** Reads the hint file again. If that fails, as under {@code HINTIO_STRICT}, the old hints stay. */
    public Mono<Void> reloadHints() {
        return Mono.defer(this::loadHints)
                .doOnNext(SiteHints::announceWarnings)
                .doOnNext(hintsRead::set)
                .then();
    }

    private Mono<SiteHints> readFirst() {
        // A reload may have overtaken it.
        return loadHints()
                .doOnNext(loaded -> hintsRead.compareAndSet(null, loaded))
                .cache();
    }

    private Mono<SiteHints> loadHints() {
        return SiteHints.load(settings, Schedulers.fromExecutor(resources.blocking()));
    }

    /** Stops the drivers and threads, once every file is closed. */
    public CompletionStage<Void> close() {
        return CompletableFuture.runAsync(drivers::close, resources.blocking())
                .thenCompose(stopped -> loops.close())
                .whenComplete((stopped, failure) -> {
                    resources.blocking().shutdown();
                    resources.buffers().clear();
                });
    }

    /** The drivers and then the file systems, each best first. */
    public List<ComponentInfo> components() {
        return new Catalogue(drivers, fileSystems, locator, resources.blocking()).all();
    }

    public Settings settings() {
        return settings;
    }

    public SettingsAudit audit() {
        return audit;
    }

    public Selector<FileSystemType> fileSystems() {
        return fileSystems;
    }

    public Resources resources() {
        return resources;
    }

    public Locator locator() {
        return locator;
    }

    public Loops loops() {
        return loops;
    }

    public Drivers drivers() {
        return drivers;
    }
}
