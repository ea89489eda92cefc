package io.hintio.core;

import io.hintio.core.internal.text.VariableOwner;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The variables that configure hintio. Immutable.
 *
 * <p>A component's own variable beats the general one. For any one variable, a value set in code beats the
 * application's prefixed variable, which beats the plain one. A setting whose value is empty counts as not set.
 */
public final class Settings extends VariableOwner {
    private static final String DEFAULT_ORIGIN = "default";

    private record Assignment(String variable, String text, boolean inCode) {
        String origin() {
            return inCode ? variable + " in code" : variable;
        }
    }

    private Settings(Map<String, String> environment, Map<String, String> code, String prefix) {
        super(environment, code, prefix);
    }

    /** The settings of this process's environment. */
    public static Settings fromEnvironment() {
        return of(System.getenv());
    }

    /** The settings of the given environment, in place of the process's. */
    public static Settings of(Map<String, String> environment) {
        return new Settings(Map.copyOf(environment), Map.of(), "");
    }

    /** These settings with a variable set by its full name, such as {@code HINTIO_DRIVERS} or {@code ROMIO_HINTS}. */
    public Settings with(String variable, String value) {
        Map<String, String> more = new HashMap<>(code);
        more.put(variable, value);
        return new Settings(environment, Map.copyOf(more), prefix);
    }

    /** These settings with an application's prefix: for {@code APP}, {@code APP_HINTIO_X} beats {@code HINTIO_X}. */
    public Settings withPrefix(String prefix) {
        return new Settings(environment, code, prefix.isEmpty() || prefix.endsWith("_") ? prefix : prefix + "_");
    }

    /**
     * The value of a general setting.
     *
     * @throws HintIOException {@code CONFIGURATION}, naming the variable, its value and what is accepted
     */
    public <T> T get(Setting<T> setting) {
        return parse(setting, assigned(setting.variable()));
    }

    /**
     * The value of a setting for one component: that of its own variable, else of the general one, else the default.
     *
     * @throws HintIOException {@code CONFIGURATION}, naming the variable, its value and what is accepted
     */
    public <T> T get(String component, Setting<T> setting) {
        return parse(setting, assigned(component, setting));
    }

    /** What {@link #get(Setting)} finds, and where. */
    public <T> SettingValue describe(Setting<T> setting) {
        return describe(setting.variable(), setting, assigned(setting.variable()));
    }

    /** What {@link #get(String, Setting)} finds, and where. */
    public <T> SettingValue describe(String component, Setting<T> setting) {
        return describe(setting.variable(component), setting, assigned(component, setting));
    }

    private static <T> SettingValue describe(String variable, Setting<T> setting, @Nullable Assignment found) {
        return setting.describe(variable, parse(setting, found), found == null ? DEFAULT_ORIGIN : found.origin());
    }

    /** The text of any variable, such as {@code ROMIO_HINTS}, exactly as it is set. */
    public Optional<String> variable(String name) {
        Assignment found = lookUp(name);
        return found == null ? Optional.empty() : Optional.of(found.text());
    }

    private static <T> T parse(Setting<T> setting, @Nullable Assignment found) {
        return found == null
                ? setting.defaultValue()
                : setting.parse(found.variable(), found.text().strip());
    }

    private @Nullable Assignment assigned(String component, Setting<?> setting) {
        Assignment own = assigned(setting.variable(component));
        return own != null ? own : assigned(setting.variable());
    }

    private @Nullable Assignment assigned(String variable) {
        Assignment found = lookUp(variable);
        return found == null || found.text().isBlank() ? null : found;
    }

    private @Nullable Assignment lookUp(String variable) {
        String inCode = code.get(variable);
        if (inCode != null) {
            return new Assignment(variable, inCode, true);
        }
        String name = environment.containsKey(prefix + variable) ? prefix + variable : variable;
        String text = environment.get(name);
        return text == null ? null : new Assignment(name, text, false);
    }
}
