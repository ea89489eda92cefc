package io.hintio;

import io.hintio.core.Setting;
import io.hintio.core.Settings;
import io.hintio.core.internal.devices.DeviceSettings;
import io.hintio.core.internal.hints.HintSettings;
import io.hintio.core.internal.settings.SettingsAudit;
import io.hintio.core.spi.Component;
import io.hintio.group.internal.GroupSettings;
import io.hintio.internal.mount.SiteTrust;
import io.hintio.internal.report.StatsSummary;
import io.hintio.internal.runtime.EngineSettings;
import io.hintio.spi.Driver;
import io.hintio.spi.FileSystemType;
import java.util.List;
import java.util.stream.Stream;

/**
 * Collects the settings of every layer and component, so that the environment can be checked against them. A new table
 * of settings must be added here, or users are warned that nothing reads its variables.
 */
final class AllSettings {
    private static final List<Setting<?>> GENERAL = Stream.of(
                    HintSettings.ALL,
                    EngineSettings.ALL,
                    SiteTrust.SETTINGS,
                    GroupSettings.ALL,
                    DeviceSettings.ALL,
                    StatsSummary.SETTINGS)
            .flatMap(List::stream)
            .toList();

    private AllSettings() {}

    static SettingsAudit audit(Settings settings, List<Driver> drivers, List<FileSystemType> fileSystems) {
        return SettingsAudit.run(
                settings,
                GENERAL,
                Stream.concat(drivers.stream().map(AllSettings::withQueueDepth), fileSystems.stream())
                        .toList());
    }

    /** Adds the queue depth to a driver's settings. Users set it per driver, but hintio reads it, not the driver. */
    private static Component withQueueDepth(Driver driver) {
        List<Setting<?>> table = Stream.concat(Stream.of(EngineSettings.QUEUE_DEPTH), driver.settings().stream())
                .toList();
        return new Table(driver.name(), driver.priority(), table);
    }

    private record Table(String name, int priority, List<Setting<?>> settings) implements Component {}
}
