package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.select.Query;
import io.hintio.core.internal.select.Selection;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.runtime.Platform;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.vertx.core.transport.Transport;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The drivers of one {@code HintIO}: which started, why the others did not, and which serves a file. */
public final class Drivers {
    private static final Logger LOG = Logs.of(Drivers.class);

    private final Selector<Driver> selector;
    private final Backend jdkLocks;

    /** Null if directories cannot be pinned here. */
    private final @Nullable Confinement confinement;

    private final IdentityHashMap<Driver, StartedDriver> started = new IdentityHashMap<>();
    private final IdentityHashMap<Driver, UnavailableException> unavailable = new IdentityHashMap<>();

    /** The drivers that are reserved for an unmounted file system, by name, with their refusal of other files. */
    private final Map<String, UnavailableException> reserved = new HashMap<>();

    /** Starts every allowed driver. Blocks. {@code jdkLocks} opens a file for locking where none of them can. */
    public Drivers(
            Selector<Driver> selector,
            List<FileSystemType> fileSystems,
            DriverContext context,
            Backend jdkLocks,
            @Nullable Platform platform) {
        this.confinement = platform != null && platform.canPin() ? new Confinement(platform) : null;
        this.jdkLocks = confined(jdkLocks, context);
        this.selector = selector;
        for (FileSystemType type : fileSystems) {
            if (type.onlyDriver().isPresent()) {
                String reason = "it serves only names that start with " + type.name() + ":";
                reserved.put(type.onlyDriver().get(), new UnavailableException(reason, ""));
            }
        }
        for (Driver driver : selector.allowed()) {
            try {
                int depth = context.settings().get(driver.name(), EngineSettings.QUEUE_DEPTH);
                Backend own = driver.start(context);
                Backend backend = reserved.containsKey(driver.name()) ? own : confined(own, context);
                started.put(
                        driver,
                        new StartedDriver(driver.name(), driver.capabilities(), depth, backend, backend.namespace()));
            } catch (UnavailableException refusal) {
                recordUnavailable(driver, refusal);
            } catch (RuntimeException | LinkageError broken) {
                recordUnavailable(
                        driver,
                        new UnavailableException(
                                "it failed to start: " + broken, "check that its jars are on the class path", broken));
            }
        }
    }

    private Backend confined(Backend backend, DriverContext context) {
        return confinement == null
                ? backend
                : new ConfinedBackend(
                        backend,
                        new PinnedNamespace(backend.namespace(), confinement),
                        confinement,
                        context.blockingPool());
    }

    /** A file system's layout calls. They go round the drivers, but must refuse the same links. */
    public FileSystemType.@Nullable Layouts layoutsOf(FileSystemType fileSystem) {
        FileSystemType.Layouts plain = fileSystem.layouts().orElse(null);
        return plain == null || confinement == null ? plain : new ConfinedLayouts(plain, confinement);
    }

    private void recordUnavailable(Driver driver, UnavailableException refusal) {
        unavailable.put(driver, refusal);
        LOG.info("The {} driver is unavailable: {}; {}", driver.name(), refusal.reason(), refusal.remedy());
    }

    /** The transport that the best driver with a preference would like. Blocks. */
    public static Optional<Transport> preferredTransport(Selector<Driver> selector) {
        for (Driver driver : selector.allowed()) {
            try {
                Optional<Transport> transport = driver.transport();
                if (transport.isPresent()) {
                    return transport;
                }
            } catch (RuntimeException | LinkageError broken) {
                LOG.debug("The {} driver named no transport", driver.name(), broken);
            }
        }
        return Optional.empty();
    }

    /**
     * The calls that the locator uses to look up names on mounted storage. They come from the best driver that is not
     * reserved for an unmounted file system.
     */
    public Namespace kernelNamespace() {
        Backend none = request -> {
            throw new UnavailableException("no driver serves mounted storage", "");
        };
        return selector.allowed().stream()
                .filter(driver -> started.containsKey(driver) && !reserved.containsKey(driver.name()))
                .findFirst()
                .map(driver -> requireNonNull(started.get(driver)).namespace())
                .orElseGet(none::namespace);
    }

    /** The calls about names of the driver with this name. If that driver is unavailable, it throws the reason. */
    Namespace namespaceOf(String driver) {
        return selector.selectNamed(driver, this::start).offer().namespace();
    }

    /** The driver that {@link #choose} would give, with its offer already given back. */
    public Choice probe(OpenRequest request, FileSystemType fileSystem, MergedHints hints) {
        Choice choice = choose(request, fileSystem, hints);
        choice.offer().release();
        return choice;
    }

    /**
     * The file system's own driver, else the one that {@code hintio_driver} names, else the best that offers. The
     * caller takes or releases its offer.
     */
    public Choice choose(OpenRequest request, FileSystemType fileSystem, MergedHints hints) {
        String wanted = hints.get(HintTable.HINTIO_DRIVER);
        String only = fileSystem.onlyDriver().orElse("");
        Query<Driver, Backend.Offer> ask = new Query<>() {
            @Override
            public Backend.Offer ask(Driver driver) throws UnavailableException {
                return start(driver).backend().offer(request);
            }

            @Override
            public @Nullable UnavailableException knownRefusal(Driver driver) {
                UnavailableException notStarted = unavailable.get(driver);
                return notStarted == null && only.isEmpty() ? reserved.get(driver.name()) : notStarted;
            }
        };
        if (!only.isEmpty()) {
            boolean fits = wanted.isEmpty() || wanted.equalsIgnoreCase(only);
            return choice(
                    selector.selectNamed(only, ask),
                    fits
                            ? Map.of()
                            : Map.of(
                                    HintTable.HINTIO_DRIVER.name(),
                                    "only " + only + " reaches " + fileSystem.name() + ":"));
        }
        Map<String, String> refused = Map.of();
        if (!wanted.isEmpty()) {
            try {
                return choice(selector.selectNamed(wanted, ask), refused);
            } catch (HintIOException cannot) {
                // A hint file serves machines of many kinds, so a driver that it names may be missing and another is
                // chosen. A driver named for this job is required, so the open fails.
                if (hints.source(HintTable.HINTIO_DRIVER) != Hint.Source.FILE || hints.isStrict()) {
                    throw cannot;
                }
                refused = Map.of(HintTable.HINTIO_DRIVER.name(), cannot.reason());
            }
        }
        return choice(selector.select(ask, Backend.Offer::release), refused);
    }

    /** An offer to open a mounted file so that it can be locked, from the best driver that has locks or the JDK. */
    public Backend.Offer offerLocks(OpenRequest request) throws UnavailableException {
        for (Driver driver : selector.allowed()) {
            StartedDriver ready = started.get(driver);
            if (ready != null
                    && !reserved.containsKey(ready.name())
                    && ready.capabilities().contains(Capability.RANGE_LOCKS)) {
                try {
                    return ready.backend().offer(request);
                } catch (UnavailableException | RuntimeException declined) {
                    LOG.debug("The {} driver lends no locks for {}", ready.name(), request.path(), declined);
                }
            }
        }
        return jdkLocks.offer(request);
    }

    private Choice choice(Selection<Driver, Backend.Offer> selection, Map<String, String> refused) {
        return new Choice(
                requireNonNull(started.get(selection.component())),
                selection.offer(),
                selection.offer().transfers(),
                refused);
    }

    private StartedDriver start(Driver driver) throws UnavailableException {
        StartedDriver ready = started.get(driver);
        if (ready == null) {
            throw requireNonNull(unavailable.get(driver));
        }
        return ready;
    }

    public Selector<Driver> selector() {
        return selector;
    }

    /** Why an allowed driver did not start or would fail at its first use, if so. Blocks. */
    public Optional<UnavailableException> unavailability(Driver driver) {
        try {
            start(driver).backend().verify();
            return Optional.empty();
        } catch (UnavailableException refusal) {
            return Optional.of(refusal);
        }
    }

    /** Blocks. One that throws does not keep the others from closing. */
    public void close() {
        for (StartedDriver driver : started.values()) {
            try {
                driver.backend().close();
            } catch (RuntimeException failure) {
                LOG.warn("The {} driver failed to close", driver.name(), failure);
            }
        }
        if (confinement != null) {
            confinement.close();
        }
    }

    /** The driver for one file, with the hints that could not be honoured in choosing it. */
    public record Choice(StartedDriver driver, Backend.Offer offer, String transfers, Map<String, String> refused) {}
}
