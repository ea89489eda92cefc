package io.hintio.cli.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeStepTest {
    @ParameterizedTest
    @CsvSource({
        "1000000001, 123456789, 1",
        "1000000001, 123456700, 100",
        "1000000001, 123457000, 1000",
        "1000000001, 123000000, 1000000",
        "1000000001, 0, 1000000000",
        "1000000000, 0, 2000000000",
        "1000000002, 0, 2000000000",
        "1700000000, 0, 1"
    })
    void theStepShowsInWhatIsKeptOfTheProbe(long seconds, long nanos, long stepNanos) {
        assertThat(TimeStep.of(Instant.ofEpochSecond(seconds, nanos)).step()).isEqualTo(Duration.ofNanos(stepNanos));
    }

    @ParameterizedTest
    @CsvSource({"0, true", "999, true", "-999, true", "1000, false"})
    void timesWithinOneStepAreTheSame(long millisApart, boolean same) {
        assertThat(new TimeStep(Duration.ofSeconds(1)).same(Instant.EPOCH, Instant.ofEpochMilli(millisApart)))
                .isEqualTo(same);
    }
}
