package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Effort;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Sweeps each {@link BlockingScenario}. */
@ParameterizedClass(name = "{1} on {0}")
@MethodSource("driversAndScenarios")
@Slow
class BlockingSweepTest extends SweepContract {
    BlockingSweepTest(String driver, BlockingScenario scenario) {
        super(driver, scenario);
    }

    /** For a caller that blocks, uring makes the calls that posix makes, so only the long run has both. */
    static Stream<Arguments> driversAndScenarios() {
        return Rig.DRIVERS.stream()
                .filter(driver -> Effort.LONG || !driver.equals("posix"))
                .flatMap(driver -> BlockingScenario.all().stream().map(scenario -> Arguments.of(driver, scenario)));
    }

    @Test
    void anInterruptOfTheCallerEndsNoCall() throws IOException {
        sweep(n -> whileHeld(n, (trial, hold) -> {
            BlockingScenario.interruptCallers();
            hold.release();
            assertThat(trial.failures()).isEmpty();
            trial.verify(true);
        }));
    }
}
