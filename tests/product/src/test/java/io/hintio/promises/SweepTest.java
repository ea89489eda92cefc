package io.hintio.promises;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Errno;
import io.hintio.testing.Fault;
import io.hintio.testing.Slow;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Sweeps each {@link Scenario} of the reactive API. */
@ParameterizedClass(name = "{1} on {0}")
@MethodSource("driversAndScenarios")
@Slow
class SweepTest extends SweepContract {
    private final Scenario scenario;

    SweepTest(String driver, Scenario scenario) {
        super(driver, scenario);
        this.scenario = scenario;
    }

    static Stream<Arguments> driversAndScenarios() {
        return Rig.DRIVERS.stream()
                .flatMap(driver -> Scenario.all().stream().map(scenario -> Arguments.of(driver, scenario)));
    }

    /** A cancel would break a group, so there the call that is held only fails. */
    @Test
    void aRetryAfterAFailureOrATimeoutCountsAsRepeated() throws IOException {
        sweep(n -> {
            boolean timesOut = scenario.ranks() == 1 && n % 2 == Rig.DRIVERS.indexOf(driver) % 2;
            Fault hold = rig.driver.on(DATA_CALLS).nth(n).hold();
            if (!timesOut) {
                rig.driver.on(DATA_CALLS).nth(n).fail(Errno.EIO);
            }
            Sinks.One<Integer> deadline = Sinks.one();
            Iterator<Mono<Integer>> deadlines =
                    Stream.iterate(deadline.asMono(), later -> Mono.never()).iterator();
            Mono<Integer> firstOnly = scenario.ranks() == 1 ? Mono.defer(deadlines::next) : Mono.never();
            Trial trial = new Trial(
                    rig, scenario.under(work -> work.timeout(firstOnly).retry(1)), directory);
            boolean reached = trial.reaches(hold);
            if (reached && timesOut) {
                deadline.tryEmitValue(n).orThrow();
            }
            hold.release();
            assertThat(trial.failures()).isEmpty();
            trial.verify(true);
            return reached;
        });
    }

    @Test
    void aCancelLeavesNothingBehind() throws IOException {
        sweep(n -> whileHeld(n, (trial, hold) -> {
            trial.cancel();
            hold.release();
            assertThat(trial.failures()).allMatch(this::isClosed);
            trial.verify(false);
        }));
    }

    @Test
    void aCloseEndsEverything() throws IOException {
        sweep(n -> whileHeld(n, (trial, hold) -> {
            // A close would commit whatever part of a replacement had been asked for.
            List<CompletableFuture<Void>> closes = trial.openedFiles().stream()
                    .map(file -> (scenario.replaces() ? file.abort() : file.close()).toFuture())
                    .toList();
            hold.release();
            closes.forEach(Rig::outcomeOf);
            expectSuccessOrClosed(trial);
        }));
    }
}
