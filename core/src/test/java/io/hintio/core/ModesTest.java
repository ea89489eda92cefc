package io.hintio.core;

import static io.hintio.core.Mode.CREATE;
import static io.hintio.core.Mode.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ModesTest {
    @Test
    void theSameModesAreEqualAndPrintAlikeInAnyOrder() {
        assertThat(CREATE.and(WRITE)).isEqualTo(WRITE.and(CREATE, WRITE)).hasToString("[WRITE, CREATE]");
        assertThat(WRITE.and(WRITE)).isEqualTo(WRITE);
    }

    @Test
    void changingTheSetLeavesTheModesAlone() {
        Modes modes = WRITE.and(CREATE);

        modes.toSet().clear();
        modes.and(Mode.TRUNCATE);

        assertThat(modes.toSet()).containsExactly(WRITE, CREATE);
    }
}
