package io.hintio.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Info;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search on simulated storage, whose true speeds are known. */
class SearchTest {
    private static final List<Knob> KNOBS = Knob.of(List.of("posix", "nio"), candidate -> true);
    private static final double BUDGET = 30;

    private double clock;
    private Duration staleness = Duration.ZERO;

    private List<String> tune(long seed, double noise, ToDoubleFunction<Info> trueSeconds) {
        return tune(seed, noise, (workload, hints) -> trueSeconds.applyAsDouble(hints));
    }

    private List<String> tune(long seed, double noise, ToDoubleBiFunction<Workload, Info> trueSeconds) {
        Random random = new Random(seed);
        clock = 0;
        Search search = new Search(
                (workload, hints) -> {
                    double stall = random.nextInt(25) == 0 ? 5 : 1;
                    double seconds = trueSeconds.applyAsDouble(workload, hints)
                            * Math.exp(noise * random.nextGaussian())
                            * stall;
                    clock += seconds;
                    return seconds;
                },
                () -> clock / BUDGET);
        return search.run(KNOBS, new KeepOpen(Path.of("/data"), staleness)).stream()
                .flatMap(List::stream)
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
    void findsALayoutWhoseTwoHintsGainOnlyTogether() {
        Map<String, String> best = Map.of("striping_factor", "4", "striping_unit", "262144");

        List<String> lines = tune(1, 0, hints -> hints.asMap().entrySet().containsAll(best.entrySet()) ? 0.03 : 0.06);

        assertThat(proposals(lines)).containsExactlyInAnyOrder("striping_factor 4", "striping_unit 262144");
    }

    @Test
    void theWholeFileIsMeasuredAgainAndALossElsewhereIsSaid() {
        List<String> lines = tune(1, 0, (workload, hints) -> {
            boolean striped = hints.get("striping_factor").isPresent();
            return striped && workload == Workload.WRITE
                    ? 0.03
                    : striped && workload == Workload.SMALL_FILES ? 0.12 : 0.06;
        });

        assertThat(String.join("\n", lines))
                .containsSubsequence(
                        "This whole file, measured again against no hints",
                        "2.00 times as fast for a streamed write",
                        ": a gain.",
                        "1.00 times as fast for a streamed read",
                        ": within the noise.",
                        "0.50 times as fast for creating",
                        ": a loss.",
                        "To avoid the loss");
    }

    @Test
    void keepOpenIsInForceOnlyIfTheUserAcceptsItsStaleness() {
        ToDoubleFunction<Info> storage = hints -> hints.get("hintio_keep_open").isPresent() ? 0.01 : 0.06;

        List<String> offered = tune(1, 0, storage);
        staleness = Duration.ofSeconds(5);
        List<String> accepted = tune(1, 0, storage);

        assertThat(proposals(offered)).isEmpty();
        assertThat(offered).contains("# /data/ hintio_keep_open 30s").anyMatch(line -> line.contains("up to 30 s"));
        assertThat(proposals(accepted)).containsExactly("/data/ hintio_keep_open 5s");
        assertThat(accepted).anyMatch(line -> line.contains("up to 5 s"));
    }

    @Test
    void acceptedStalenessIsNotUsedWithoutAGain() {
        staleness = Duration.ofSeconds(5);

        List<String> lines = tune(1, 0, hints -> 0.06);

        assertThat(proposals(lines)).isEmpty();
        assertThat(lines).anyMatch(line -> line.startsWith("# hintio_keep_open: no gain"));
        assertThat(lines).anyMatch(line -> line.startsWith("# somewhere from 1.00 to 1.00 times as fast"));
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

        assertThat(lines).hasSize(KNOBS.size() + 1).allMatch(line -> line.endsWith("not measured in the time given."));
        assertThat(clock).isLessThan(BUDGET + 25);
    }
}
