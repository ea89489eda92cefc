package io.hintio.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search on simulated storage, whose true speeds are known. */
class SearchTest {
    private static final List<Knob> KNOBS = Knob.of(true, List.of("posix", "nio"));
    private static final double BUDGET = 30;

    private double clock;

    private List<String> tune(long seed, double noise, ToDoubleFunction<Info> trueSeconds) {
        Random random = new Random(seed);
        clock = 0;
        Search search = new Search(
                (workload, hints) -> {
                    double stall = random.nextInt(25) == 0 ? 5 : 1;
                    double seconds = trueSeconds.applyAsDouble(hints) * Math.exp(noise * random.nextGaussian()) * stall;
                    clock += seconds;
                    return seconds;
                },
                () -> clock / BUDGET);
        return search.run(KNOBS).stream()
                .flatMap(it -> it.hintFileLines().stream())
                .toList();
    }

    private static List<String> proposals(List<String> lines) {
        return lines.stream().filter(line -> !line.startsWith("#")).toList();
    }

    @Test
    void findsARealGainThroughNoiseAndStalls() {
        for (int seed = 0; seed < 20; seed++) {
            List<String> lines =
                    tune(seed, 0.05, hints -> hints.get("direct_write").isPresent() ? 0.04 : 0.06);

            assertThat(proposals(lines)).as("seed %d", seed).containsExactly("direct_write true");
        }
    }

    @Test
    void picksTheBestCandidateAndGivesItsGain() {
        List<String> lines = tune(
                1,
                0,
                hints -> hints.get("ind_wr_buffer_size")
                        .map(size -> size.equals("2097152") ? 0.02 : 0.05)
                        .orElse(0.06));

        assertThat(proposals(lines)).containsExactly("ind_wr_buffer_size 2097152");
        assertThat(lines).anyMatch(line -> line.startsWith("# 3.00 times as fast for a streamed write"));
    }

    @Test
    void pureNoiseIsProposedInFewerThanOneVerdictInAHundred() {
        int runs = 300;
        int proposed = IntStream.range(0, runs)
                .map(seed -> proposals(tune(seed, 0.3, hints -> 0.06)).size())
                .sum();

        assertThat(proposed).isLessThan(runs * KNOBS.size() / 100);
    }

    @Test
    void storageTooSlowForTheBudgetGetsNoVerdictAndNoOverrun() {
        List<String> lines = tune(1, 0, hints -> hints.isEmpty() ? 4 : 1);

        assertThat(lines).hasSize(KNOBS.size()).allMatch(line -> line.endsWith("not measured in the time given."));
        assertThat(clock).isLessThan(BUDGET + 25);
    }
}
