package io.hintio.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hintio.core.internal.select.AllowList;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final Setting<Integer> DEPTH = Setting.integer("DEPTH", 8, 1, 100, "How deep.");
    private static final Map<String, Setting<?>> BY_TYPE = Map.of(
            "boolean", Setting.bool("X", false, ""),
            "size", Setting.size("X", 1, 1, 1L << 42, ""),
            "duration", Setting.duration("X", Duration.ZERO, ""),
            "integer", Setting.integer("X", 0, -5, 100, ""),
            "choice", Setting.choice("X", Mode.READ, ""),
            "allow-list", AllowList.setting("X", ""));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean    | y           | y
            boolean    | TRUE        | y
            boolean    | ' On '      | y
            boolean    | 0           | n
            size       | 4096        | 4K
            size       | 1024M       | 1G
            size       | 4KiB        | 4K
            size       | 3tb         | 3T
            size       | 0x100001    | 1048577
            duration   | 90          | 90s
            duration   | 1.5s        | 1500ms
            duration   | 120s        | 2m
            duration   | 10MS        | 10ms
            duration   | 1h          | 1h
            integer    | 010         | 10
            integer    | -5          | -5
            integer    | 0x10        | 16
            choice     | Read_Write  | read_write
            allow-list | ALL         | all
            allow-list | 'Posix, nio'| posix,nio
            allow-list | ^uring,nio  | ^uring,nio
            """)
    void readsEachSpellingAndShowsOneThatReadsBack(String type, String text, String shown) {
        Setting<?> setting = BY_TYPE.get(type);
        Settings settings = Settings.of(Map.of("HINTIO_X", text));

        assertThat(settings.describe(setting).type()).isEqualTo(type);
        assertThat(settings.describe(setting).value()).isEqualTo(shown);
        assertThat((Object) settings.with("HINTIO_X", shown).get(setting)).isEqualTo(settings.get(setting));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            boolean    | maybe       | y, yes, true
            size       | -1          | a size from 1 to 4T
            size       | 4kbytes     | a size
            size       | 1.5M        | a size
            size       | 16777216T   | a size
            duration   | -1s         | a time
            duration   | 10msec      | a time
            duration   | 9999999999h | a time
            integer    | 12abc       | a whole number from -5 to 100
            integer    | 4k          | a whole number
            integer    | 101         | a whole number
            integer    | 4294967297  | a whole number
            choice     | rea         | one of read, write
            allow-list | ^all        | all, a,b
            allow-list | all,nio     | all, a,b
            allow-list | a,^b        | all, a,b
            allow-list | ^^a         | all, a,b
            allow-list | ^           | all, a,b
            """)
    void refusesABadValueNamingVariableValueAndWhatIsAccepted(String type, String text, String accepted) {
        assertThatThrownBy(() -> Settings.of(Map.of("HINTIO_X", text)).get(BY_TYPE.get(type)))
                .isInstanceOfSatisfying(
                        HintIOException.class, e -> assertThat(e.errorClass()).isEqualTo(ErrorClass.CONFIGURATION))
                .hasMessageContaining("HINTIO_X=" + text)
                .hasMessageContaining("expected " + accepted);
    }

    @Test
    void aComponentsVariableBeatsTheGeneralOne() {
        Settings settings = Settings.of(Map.of("HINTIO_DEPTH", "2", "HINTIO_URING_DEPTH", "3"));

        assertThat(settings.get("uring", DEPTH)).isEqualTo(3);
        assertThat(settings.get("posix", DEPTH)).isEqualTo(2);
        assertThat(settings.get(DEPTH)).isEqualTo(2);
        assertThat(settings.describe("posix", DEPTH))
                .extracting(SettingValue::variable, SettingValue::origin)
                .containsExactly("HINTIO_POSIX_DEPTH", "HINTIO_DEPTH");
    }

    @Test
    void codeBeatsThePrefixWhichBeatsThePlainVariable() {
        Settings plain = Settings.of(Map.of("HINTIO_DEPTH", "2", "APP_HINTIO_DEPTH", "3"));

        assertThat(plain.get(DEPTH)).isEqualTo(2);
        assertThat(plain.withPrefix("APP").get(DEPTH)).isEqualTo(3);
        assertThat(plain.withPrefix("OTHER_").get(DEPTH)).isEqualTo(2);
        assertThat(plain.withPrefix("APP").with("HINTIO_DEPTH", "4").describe(DEPTH))
                .extracting(SettingValue::value, SettingValue::origin)
                .containsExactly("4", "HINTIO_DEPTH in code");
    }

    @Test
    void anErrorNamesThePrefixedVariableThatHoldsTheValue() {
        Settings settings =
                Settings.of(Map.of("APP_HINTIO_URING_DEPTH", "x\n\u001b[2J")).withPrefix("APP");

        assertThatThrownBy(() -> settings.get("uring", DEPTH))
                .hasMessageStartingWith("APP_HINTIO_URING_DEPTH=x\\n\\u001b[2J is not valid");
    }

    @Test
    void anEmptyValueRestoresTheDefault() {
        Settings settings = Settings.of(Map.of("HINTIO_DEPTH", "2")).with("HINTIO_DEPTH", "");

        assertThat(settings.get(DEPTH)).isEqualTo(8);
        assertThat(settings.variable("HINTIO_DEPTH")).contains("");
    }
}
