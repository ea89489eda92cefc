package io.hintio.core.internal.settings;

import io.hintio.core.Setting;
import io.hintio.core.SettingValue;
import io.hintio.core.Settings;
import io.hintio.core.internal.select.Selector;
import io.hintio.core.internal.text.Logs;
import io.hintio.core.internal.text.Printable;
import io.hintio.core.internal.text.Spelling;
import io.hintio.core.internal.text.VariableOwner.Variables;
import io.hintio.core.spi.Component;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/**
 * The result of reading every declared setting once, so that a mistake shows at start-up and not in the middle of a job.
 *
 * @param values every setting in force: the general ones, then each component's
 * @param warnings one for each variable that nothing reads
 */
public record SettingsAudit(List<SettingValue> values, List<String> warnings) {

    /**
     * Reads all settings and logs the warnings.
     *
     * @throws io.hintio.core.HintIOException {@code CONFIGURATION} for a bad value, even one that another overrides
     */
    public static SettingsAudit run(Settings settings, List<Setting<?>> general, List<? extends Component> components) {
        Map<String, SettingValue> values = new LinkedHashMap<>();
        Set<String> inherited = new LinkedHashSet<>();
        for (Setting<?> setting : general) {
            values.putIfAbsent(setting.variable(), settings.describe(setting));
        }
        for (Component component : components) {
            Setting<Integer> priority = Selector.prioritySetting(component);
            values.putIfAbsent(priority.variable(), settings.describe(priority));
            for (Setting<?> setting : component.settings()) {
                values.putIfAbsent(setting.variable(component.name()), settings.describe(component.name(), setting));
                if (!values.containsKey(setting.variable())) {
                    inherited.add(settings.describe(setting).variable());
                }
            }
        }
        Set<String> known = new LinkedHashSet<>(values.keySet());
        known.addAll(inherited);
        SortedMap<String, String> unknown = Variables.addressed(settings);
        unknown.values().removeAll(known);
        List<String> warnings = unknown.isEmpty() ? List.of() : unread(unknown, known);
        for (String warning : warnings) {
            Logs.of(SettingsAudit.class).warn("{}", warning);
        }
        return new SettingsAudit(List.copyOf(values.values()), warnings);
    }

    private static List<String> unread(Map<String, String> unknown, Set<String> known) {
        List<String> bare = known.stream().map(SettingsAudit::withoutPrefix).toList();
        List<String> warnings = new ArrayList<>();
        unknown.forEach((written, name) -> {
            // Code may also set other libraries' variables, such as ROMIO_HINTS. A name without HINTIO_ gets a warning
            // only if it is one of hintio's with the prefix left off.
            boolean ours = !withoutPrefix(name).equals(name) || bare.contains(name);
            if (ours) {
                String applicationPrefix = written.substring(0, written.length() - name.length());
                String advice = Spelling.nearest(withoutPrefix(name), bare)
                        .map(near -> " (did you mean " + applicationPrefix + Variables.PREFIX + near + "?)")
                        .orElse("");
                warnings.add(Printable.of(written + " is set, but nothing reads it" + advice));
            }
        });
        return List.copyOf(warnings);
    }

    private static String withoutPrefix(String variable) {
        int length = Variables.PREFIX.length();
        return variable.regionMatches(true, 0, Variables.PREFIX, 0, length) ? variable.substring(length) : variable;
    }
}
