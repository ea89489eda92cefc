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
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the settings of every layer and component, so that the environment can be checked against them. A new table
 * of settings must be added here, or users are warned that nothing reads its variables.
 */
final class AllSettings {
    private AllSettings() {}

    static SettingsAudit audit(Settings settings, List<Driver> drivers, List<FileSystemType> fileSystems) {
        List<Setting<?>> general = new ArrayList<>(HintSettings.ALL);
        general.addAll(EngineSettings.ALL);
        general.addAll(SiteTrust.SETTINGS);
        general.addAll(GroupSettings.ALL);
        general.addAll(DeviceSettings.ALL);
        general.addAll(StatsSummary.SETTINGS);
        List<Component> components = new ArrayList<>();
        for (Driver driver : drivers) {
            components.add(withQueueDepth(driver));
        }
        components.addAll(fileSystems);
        return SettingsAudit.run(settings, general, components);
    }

    /** Adds the queue depth to a driver's settings. Users set it per driver, but hintio reads it, not the driver. */
    private static Component withQueueDepth(Driver driver) {
        List<Setting<?>> table = new ArrayList<>(driver.settings());
        table.add(0, EngineSettings.QUEUE_DEPTH);
        return new Table(driver.name(), driver.priority(), table);
    }

    private record Table(String name, int priority, List<Setting<?>> settings) implements Component {}
}
