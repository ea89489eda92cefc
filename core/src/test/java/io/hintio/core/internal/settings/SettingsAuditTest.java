package io.hintio.core.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.hintio.core.Setting;
import io.hintio.core.SettingValue;
import io.hintio.core.Settings;
import io.hintio.core.internal.select.AllowList;
import io.hintio.core.spi.Component;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsAuditTest {
    private record Part(String name, int priority, List<Setting<?>> settings) implements Component {}

    private static SettingsAudit audit(Settings settings) {
        Setting<Integer> depth = Setting.integer("QUEUE_DEPTH", 64, 1, 999, "");
        return SettingsAudit.run(
                settings, List.of(AllowList.setting("DRIVERS", "")), List.of(new Part("uring", 80, List.of(depth))));
    }

    @Test
    void listsGeneralSettingsThenEachComponentsPriorityAndTable() {
        SettingsAudit audit = audit(Settings.of(Map.of("HINTIO_QUEUE_DEPTH", "5", "PATH", "/bin")));

        assertThat(audit.values())
                .extracting(SettingValue::variable, SettingValue::value, SettingValue::origin)
                .containsExactly(
                        tuple("HINTIO_DRIVERS", "all", "default"),
                        tuple("HINTIO_URING_PRIORITY", "80", "default"),
                        tuple("HINTIO_URING_QUEUE_DEPTH", "5", "HINTIO_QUEUE_DEPTH"));
        assertThat(audit.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "HINTIO_DRIVRES, ' (did you mean HINTIO_DRIVERS?)'",
        "hintio_drivers, ' (did you mean HINTIO_DRIVERS?)'",
        "APP_HINTIO_URING_PRIORTY, ' (did you mean APP_HINTIO_URING_PRIORITY?)'",
        "HINTIO_PRIORITY, ''",
        "HINTIO_COLOUR, ''"
    })
    void warnsOfAVariableThatNothingReads(String variable, String advice) {
        assertThat(audit(Settings.of(Map.of(variable, "1")).withPrefix("APP")).warnings())
                .containsExactly(variable + " is set, but nothing reads it" + advice);
    }

    @Test
    void codeThatForgetsThePrefixIsTold() {
        Settings settings = Settings.of(Map.of()).with("DRIVERS", "nio").with("ROMIO_HINTS", "site.hints");

        assertThat(audit(settings).warnings())
                .containsExactly("DRIVERS is set, but nothing reads it (did you mean HINTIO_DRIVERS?)");
    }

    @Test
    void aBadGeneralValueFailsEvenWhereAComponentsVariableOverridesIt() {
        Settings settings = Settings.of(Map.of("HINTIO_QUEUE_DEPTH", "deep", "HINTIO_URING_QUEUE_DEPTH", "4"));

        assertThatThrownBy(() -> audit(settings)).hasMessageContaining("HINTIO_QUEUE_DEPTH=deep");
    }
}
