package io.hintio.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class InfoTest {
    @Test
    void overwritingKeepsThePositionAndDeletingLosesIt() {
        Info info = Info.of("b", "1", "a", "2");

        assertThat(info.with("b", "3")).hasToString("{b=3, a=2}");
        assertThat(info.without("b").with("b", "3")).hasToString("{a=2, b=3}");
        assertThat(info).hasToString("{b=1, a=2}");
    }

    @Test
    void keysAreCaseSensitiveAndNothingIsTrimmed() {
        Info info = Info.of("Key", " v ", "empty", "");

        assertThat(info.get("key")).isEmpty();
        assertThat(info.get("Key")).contains(" v ");
        assertThat(info.get("empty")).contains("");
    }

    @Test
    void holdsMpiLimits() {
        assertThat(Info.of("k".repeat(255), "v".repeat(1024)).asMap()).hasSize(1);
        assertThat(refusal("k".repeat(256), "v")).isEqualTo(ErrorClass.INFO_KEY);
        assertThat(refusal("", "v")).isEqualTo(ErrorClass.INFO_KEY);
        assertThat(refusal("k", "v".repeat(1025))).isEqualTo(ErrorClass.INFO_VALUE);
        assertThat(refusal("k")).isEqualTo(ErrorClass.ARG);
    }

    @Test
    void orderIsPartOfEquality() {
        assertThat(Info.of("a", "1", "b", "2"))
                .isEqualTo(Info.of("a", "1").with("b", "2"))
                .isNotEqualTo(Info.of("b", "2", "a", "1"));
    }

    private static ErrorClass refusal(String... keysAndValues) {
        return assertThrows(HintIOException.class, () -> Info.of(keysAndValues)).errorClass();
    }
}
