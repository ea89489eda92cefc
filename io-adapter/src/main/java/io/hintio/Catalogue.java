package io.hintio;

import io.hintio.core.ComponentInfo;
import io.hintio.core.ComponentInfo.Kind;
import io.hintio.core.ComponentInfo.Resource;
import io.hintio.core.ComponentInfo.State;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.internal.text.Scalars;
import io.hintio.core.spi.UnavailableException;
import io.hintio.internal.mount.Drivers;
import io.hintio.internal.mount.FileSystemTypes;
import io.hintio.internal.mount.MountEntry;
import io.hintio.internal.mount.MountTable;
import io.hintio.internal.reactive.Adapter;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.internal.threads.BlockingPool;
import io.hintio.spi.Driver;
import io.hintio.spi.FileSystemType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Describes the components of one {@code HintIO}. */
record Catalogue(Drivers drivers, FileSystemTypes fileSystems, BlockingPool pool) {
    private static final Mono<List<Resource>> NO_RESOURCES = Mono.just(List.of());

    /** Describes every driver and file system. It blocks, because a driver may load a library to check itself. */
    List<ComponentInfo> all() {
        return Stream.concat(
                        drivers.selector().all().stream().map(this::describe),
                        fileSystems.selector().all().stream().map(this::describe))
                .toList();
    }

    private ComponentInfo describe(Driver driver) {
        boolean allowed = drivers.selector().allowed().contains(driver);
        Optional<UnavailableException> refusal =
                allowed ? drivers.unavailability(driver) : Optional.of(exclusion(EngineSettings.DRIVERS.variable()));
        State otherwise = allowed ? State.UNAVAILABLE : State.EXCLUDED;
        return new ComponentInfo(
                Kind.DRIVER,
                driver.name(),
                drivers.selector().priority(driver),
                refusal.isEmpty() ? State.AVAILABLE : otherwise,
                refusal.map(it -> Printable.of(it.reason())).orElse(""),
                refusal.map(it -> Printable.of(it.remedy())).orElse(""),
                driver.capabilities().stream().sorted().map(Scalars::word).toList(),
                Info.empty(),
                refusal.isEmpty() && servesMounts(driver)
                        ? Adapter.onPool(pool, Catalogue::blockDevices)
                        : NO_RESOURCES);
    }

    private boolean servesMounts(Driver driver) {
        return fileSystems.selector().all().stream()
                .noneMatch(type -> type.onlyDriver().equals(Optional.of(driver.name())));
    }

    private ComponentInfo describe(FileSystemType type) {
        boolean allowed = fileSystems.selector().allowed().contains(type);
        UnavailableException exclusion = exclusion(EngineSettings.FILESYSTEMS.variable());
        List<String> capabilities = new ArrayList<>();
        if (type.layouts().isPresent() || type.driverSetsLayouts()) {
            capabilities.add("stripe_layouts");
        }
        if (type.locksEveryAccess()) {
            capabilities.add("locks_every_access");
        }
        return new ComponentInfo(
                Kind.FILE_SYSTEM,
                type.name(),
                fileSystems.selector().priority(type),
                allowed ? State.AVAILABLE : State.EXCLUDED,
                allowed ? "" : exclusion.reason(),
                allowed ? "" : exclusion.remedy(),
                List.copyOf(capabilities),
                type.defaultHints(),
                allowed ? Adapter.onPool(pool, () -> mounts(type)) : NO_RESOURCES);
    }

    private static UnavailableException exclusion(String variable) {
        return new UnavailableException(variable + " leaves it out", "allow it there");
    }

    private static List<Resource> blockDevices() throws IOException {
        List<Resource> devices = new ArrayList<>();
        for (MountEntry mount : holdingData()) {
            MountTable.blockDevice(mount)
                    .filter(device -> !devices.contains(device))
                    .ifPresent(devices::add);
        }
        return List.copyOf(devices);
    }

    private List<Resource> mounts(FileSystemType type) throws IOException {
        return holdingData().stream()
                .filter(mount -> serves(type, mount))
                .map(mount -> mount.asResource(type.alignmentBytes(mount.volume())))
                .toList();
    }

    private static List<MountEntry> holdingData() throws IOException {
        return MountTable.read().stream().filter(MountEntry::holdsData).toList();
    }

    private boolean serves(FileSystemType type, MountEntry mount) {
        try {
            return fileSystems.detect(mount.volume()).equals(type);
        } catch (HintIOException noneAllowed) {
            return false;
        }
    }
}
