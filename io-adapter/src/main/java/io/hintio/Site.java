package io.hintio;

import io.hintio.core.Settings;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.settings.SettingsAudit;
import io.hintio.core.spi.Component;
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
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.vertx.core.Vertx;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one {@code HintIO} finds and starts once: its settings, components, threads and mounts. */
final class Site {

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
        NativeCode nativeCode = NativeCode.beginLoading();
        List<Driver> foundDrivers = Services.components(Driver.class, given, List.of());
        List<FileSystemType> foundFileSystems =
                Services.components(FileSystemType.class, given, StandardFileSystem.ALL);
        audit = AllSettings.audit(settings, foundDrivers, foundFileSystems);
        Selector<Driver> driverSelector = Selector.of("driver", foundDrivers, EngineSettings.DRIVERS, settings);
        fileSystems = new FileSystemTypes(
                Selector.of("file system", foundFileSystems, EngineSettings.FILESYSTEMS, settings), settings);

        Platform platform = nativeCode.platform().orElse(null);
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
