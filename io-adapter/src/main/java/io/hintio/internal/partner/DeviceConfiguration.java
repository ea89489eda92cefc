package io.hintio.internal.partner;

import io.hintio.core.DeviceReport;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.CoreChoice;
import io.hintio.core.internal.devices.DeviceMaps;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.devices.DeviceSurvey;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.devices.LocalMap;
import io.hintio.core.internal.devices.PairMap;
import io.hintio.group.internal.GroupSettings;
import io.hintio.internal.mount.HintSource;
import io.hintio.internal.runtime.BlockingPool;
import io.hintio.internal.runtime.Failures;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Reads the device maps, each on the mount that holds it, and finds out which host and core this process has. */
final class DeviceConfiguration {
    private final Settings settings;
    private final HintSource files;
    private final BlockingPool pool;
    private final Mono<Facts> facts;

    /** What decides the device of a process. */
    record Facts(DeviceMaps maps, Self self) {}

    /** Where this process runs. */
    record Self(HostName host, OptionalInt pinnedCpu) {}

    DeviceConfiguration(Settings settings, HintSource files, BlockingPool pool) {
        this.settings = settings;
        this.files = files;
        this.pool = pool;
        this.facts = Mono.defer(() -> localMap().zipWhen(local -> pairMap(), DeviceMaps::new))
                .zipWhen(maps -> self(), Facts::new)
                .cacheInvalidateIf(known -> false);
    }

    /** The maps are read once. A failure is not kept, so that a corrected file takes effect. */
    Mono<Facts> facts() {
        return facts;
    }

    /** Reads the maps afresh and checks the directories that they name on this host. */
    Mono<DeviceReport> survey(Storage storage) {
        return Mono.zip(self(), outcomeOf(localMap()), outcomeOf(pairMap())).flatMap(read -> {
            Self self = read.getT1();
            DeviceSurvey.Maps maps = new DeviceSurvey.Maps(read.getT2(), read.getT3());
            CoreChoice core = CoreChoice.of(settings, self.pinnedCpu, OptionalInt.empty());
            return Flux.fromIterable(DeviceSurvey.directories(maps, self.host, core))
                    .flatMap(directory -> new ReservedDirectory(storage, directory)
                            .fault()
                            .onErrorResume(failure -> Mono.just(" cannot be examined: "
                                    + Failures.of(failure).reason()))
                            .map(fault -> Map.entry(directory, fault)))
                    .collectMap(Map.Entry::getKey, Map.Entry::getValue)
                    .map(faults -> DeviceSurvey.of(maps, self.host, core, faults));
        });
    }

    private static <T> Mono<Supplier<T>> outcomeOf(Mono<T> reading) {
        return reading.<Supplier<T>>map(map -> () -> map)
                .onErrorResume(failure -> Mono.just(() -> {
                    throw Failures.of(failure);
                }));
    }

    private Mono<LocalMap> localMap() {
        return files.readConfiguration(
                settings.get(DeviceSettings.LOCAL_DEVICES), () -> DeviceMaps.readLocal(settings));
    }

    private Mono<PairMap> pairMap() {
        return files.readConfiguration(
                settings.get(DeviceSettings.REMOTE_DEVICES), () -> DeviceMaps.readPairs(settings));
    }

    /**
     * Finds this process's host and core. It waits in no mount's queue, since it reads only /proc, which never hangs.
     */
    private Mono<Self> self() {
        return pool.call(() -> new Self(HostName.of(GroupSettings.hostName(settings)), CoreChoice.pinnedCpu()));
    }
}
