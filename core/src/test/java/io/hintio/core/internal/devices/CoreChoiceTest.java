package io.hintio.core.internal.devices;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Settings;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class CoreChoiceTest {
    private static final OptionalInt NONE = OptionalInt.empty();

    @Test
    void theSettingBeatsThePinnedCpuWhichBeatsTheRankOnTheNode() {
        Settings launched = Settings.of(Map.of("MPI_LOCALRANKID", "4", "SLURM_LOCALID", "5"));
        OptionalInt pinned = OptionalInt.of(2);
        OptionalInt inGroup = OptionalInt.of(3);
        assertThat(CoreChoice.of(launched.with("HINTIO_CORE", "1"), pinned, inGroup))
                .isEqualTo(new CoreChoice(1, "HINTIO_CORE"));
        assertThat(CoreChoice.of(launched, pinned, inGroup).core()).isEqualTo(2);
        assertThat(CoreChoice.of(launched, NONE, inGroup).core()).isEqualTo(3);
        assertThat(CoreChoice.of(launched, NONE, NONE)).isEqualTo(new CoreChoice(4, "MPI_LOCALRANKID"));
        assertThat(CoreChoice.of(Settings.of(Map.of()), NONE, NONE).core()).isZero();
    }
}
