package io.hintio.internal.mount;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.core.internal.hints.MergedHints;
import io.hintio.core.internal.hints.SiteHints;
import io.hintio.core.internal.select.Query;
import io.hintio.core.internal.select.Selection;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.spi.Backend;
import io.hintio.spi.Capability;
import io.hintio.spi.Driver;
import io.hintio.spi.DriverContext;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.LoopCalls;
import io.hintio.spi.Namespace;
import io.hintio.spi.OpenRequest;
import io.netty.channel.EventLoop;
import io.vertx.core.transport.Transport;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** The drivers of one {@code HintIO}: which started, why the others did not, and which serves a file. */
public final class Drivers {
    private static final Logger LOG = Logs.of(Drivers.class);

    private final Selector<Driver> selector;
    private final Backend jdkLocks;

    private final Namespace mountedNames;
    private final IdentityHashMap<Driver, StartedDriver> started = new IdentityHashMap<>();

    /** By name. A driver may turn out to be unavailable only when the event loops start. */
    private final Map<String, UnavailableException> unavailable = new ConcurrentHashMap<>();

    /** The drivers that are reserved for an unmounted file system, by name, with their refusal of other files. */
    private final Map<String, UnavailableException> reserved = new HashMap<>();

    /** Starts every allowed driver. Blocks. {@code jdkLocks} opens a file for locking where none of them can. */
    public Drivers(
            Selector<Driver> selector, List<FileSystemType> fileSystems, DriverContext context, Backend jdkLocks) {
        this.jdkLocks = jdkLocks;
        this.mountedNames = context.mountedNames();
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
                Backend backend = driver.start(context);
                started.put(
                        driver,
                        new StartedDriver(driver.name(), driver.capabilities(), depth, backend, backend.namespace()));
            } catch (UnavailableException refusal) {
                recordUnavailable(driver, refusal);
            } catch (RuntimeException | LinkageError broken) {
                recordUnavailable(driver, brokenBy(broken));
            }
        }
    }

    private static UnavailableException brokenBy(Throwable cause) {
        return new UnavailableException(
                "it failed to start: " + cause, "check that its jars are on the class path", cause);
    }

    /** Gives the drivers their event loops, and returns each one's calls for them by its name. Blocks. */
    public Map<String, Map<EventLoop, LoopCalls>> attach(List<EventLoop> loops) {
        Map<String, Map<EventLoop, LoopCalls>> attached = new HashMap<>();
        started.forEach((driver, ready) -> {
            try {
                attached.put(ready.name(), ready.backend().attach(loops));
            } catch (UnavailableException refusal) {
                recordUnavailable(driver, refusal);
            } catch (RuntimeException | LinkageError broken) {
                recordUnavailable(driver, brokenBy(broken));
            }
        });
        return attached;
    }

    private void recordUnavailable(Driver driver, UnavailableException refusal) {
        unavailable.put(driver.name(), refusal);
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
        for (Driver driver : selector.allowed()) {
            StartedDriver ready = started.get(driver);
            if (ready != null && !reserved.containsKey(driver.name())) {
                return ready.namespace();
            }
        }
        return mountedNames;
    }

    /** The calls about names of the driver with this name. If that driver is unavailable, it throws the reason. */
    Namespace namespaceOf(String driver) {
        return selector.selectNamed(driver, this::start).offer().namespace();
    }

    /** The driver for calls about names that a mount was last found to have, and what that choice rested on. */
    record ForNames(SiteHints site, FileSystemType fileSystem, StartedDriver driver) {}

    /** The driver that would open the name for reading. A mount remembers it, unless a path rule may name another. */
    @SuppressWarnings("ReferenceEquality") // the very hints and rules that the choice was made under
    public StartedDriver forNames(Location location, SiteHints site) {
        ForNames known = location.mount().driverForNames;
        if (known != null && known.site == site && known.fileSystem == location.fileSystem()) {
            return known.driver;
        }
        MergedHints hints = HintSource.merge(site, location, Info.empty(), Info.empty());
        OpenRequest request = new OpenRequest(
                location.target(), EnumSet.of(OpenRequest.Flag.READ), 0, location.volume(), hints.values());
        StartedDriver chosen = choose(request, location.fileSystem(), hints).driver();
        if (!site.namesDriverByPath()) {
            location.mount().driverForNames = new ForNames(site, location.fileSystem(), chosen);
        }
        return chosen;
    }

    /** The file system's own driver, else the one that {@code hintio_driver} names, else the best that offers. */
    public Choice choose(OpenRequest request, FileSystemType fileSystem, MergedHints hints) {
        String wanted = hints.get(HintTable.HINTIO_DRIVER);
        String only = fileSystem.onlyDriver().orElse("");
        Query<Driver, String> ask = new Query<>() {
            @Override
            public String ask(Driver driver) throws UnavailableException {
                return start(driver).backend().offer(request);
            }

            @Override
            public @Nullable UnavailableException knownRefusal(Driver driver) {
                UnavailableException notStarted = unavailable.get(driver.name());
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
        return choice(selector.select(ask), refused);
    }

    /** What opens a mounted file so that it can be locked: the best driver that has locks, or the JDK. */
    public Backend lenderOfLocks(OpenRequest request) {
        for (Driver driver : selector.allowed()) {
            if (!reserved.containsKey(driver.name()) && driver.capabilities().contains(Capability.RANGE_LOCKS)) {
                try {
                    Backend backend = start(driver).backend();
                    backend.offer(request);
                    return backend;
                } catch (UnavailableException | RuntimeException declined) {
                    LOG.debug("The {} driver lends no locks for {}", driver.name(), request.path(), declined);
                }
            }
        }
        return jdkLocks;
    }

    private Choice choice(Selection<Driver, String> selection, Map<String, String> refused) {
        return new Choice(requireNonNull(started.get(selection.component())), selection.offer(), refused);
    }

    private StartedDriver start(Driver driver) throws UnavailableException {
        UnavailableException refusal = unavailable.get(driver.name());
        if (refusal != null) {
            throw refusal;
        }
        return requireNonNull(started.get(driver));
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
    }

    /** The driver for one file, with the hints that could not be honoured in choosing it. */
    public record Choice(StartedDriver driver, String transfers, Map<String, String> refused) {}
}
