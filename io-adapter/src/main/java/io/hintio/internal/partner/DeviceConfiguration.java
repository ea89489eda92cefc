package io.hintio.internal.partner;

import io.hintio.core.DeviceReport;
import io.hintio.core.HintIOException;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.CoreChoice;
import io.hintio.core.internal.devices.DeviceMaps;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.devices.DeviceSurvey;
import io.hintio.core.internal.devices.HostName;
import io.hintio.core.internal.devices.LocalMap;
import io.hintio.core.internal.devices.PairMap;
import io.hintio.group.internal.GroupSettings;
import io.hintio.internal.mount.Caller;
import io.hintio.internal.mount.ConfigurationFile;
import io.hintio.internal.mount.Locator;
import io.hintio.internal.mount.Mounts;
import io.hintio.internal.runtime.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the device maps, each on the mount that holds it, and finds out which host and core this process has. */
final class DeviceConfiguration {
    private final Settings settings;
    private final ConfigurationFile<LocalMap> localMap;
    private final ConfigurationFile<PairMap> pairMap;

    // Guarded by this.
    private @Nullable Facts facts;

    /** What decides the device of a process. */
    record Facts(DeviceMaps maps, HostName host, OptionalInt pinnedCpu) {}

    DeviceConfiguration(Settings settings, Locator locator, Mounts mounts) {
        this.settings = settings;
        this.localMap = new ConfigurationFile<>(
                settings.get(DeviceSettings.LOCAL_DEVICES), () -> DeviceMaps.readLocal(settings), locator, mounts);
        this.pairMap = new ConfigurationFile<>(
                settings.get(DeviceSettings.REMOTE_DEVICES), () -> DeviceMaps.readPairs(settings), locator, mounts);
    }

    /** The maps are read once. A failure is not kept, so that a corrected file takes effect. */
    synchronized Facts facts(Caller caller) {
        if (facts == null) {
            DeviceMaps maps = new DeviceMaps(localMap.readAgain(caller), pairMap.readAgain(caller));
            facts = new Facts(maps, host(), pinnedCpu());
        }
        return facts;
    }

    /** Reads the maps afresh and checks the directories that they name on this host. */
    DeviceReport survey(Storage storage, Caller caller) {
        HostName host = host();
        DeviceSurvey.Maps maps = new DeviceSurvey.Maps(outcomeOf(localMap, caller), outcomeOf(pairMap, caller));
        CoreChoice core = CoreChoice.of(settings, pinnedCpu(), OptionalInt.empty());
        Map<Path, String> faults = new HashMap<>();
        for (Path directory : DeviceSurvey.directories(maps, host, core)) {
            try {
                new ReservedDirectory(storage, directory).fault().ifPresent(fault -> faults.put(directory, fault));
            } catch (HintIOException failure) {
                faults.put(directory, " cannot be examined: " + failure.reason());
            }
        }
        return DeviceSurvey.of(maps, host, core, faults);
    }

    private static <T> Supplier<T> outcomeOf(ConfigurationFile<T> file, Caller caller) {
        try {
            T map = file.readAgain(caller);
            return () -> map;
        } catch (RuntimeException failure) {
            return () -> {
                throw Failures.of(failure);
            };
        }
    }

    private static OptionalInt pinnedCpu() {
        try {
            return CoreChoice.pinnedCpu();
        } catch (IOException failure) {
            throw Failures.of(failure);
        }
    }

    private HostName host() {
        return HostName.of(GroupSettings.hostName(settings));
    }
}
