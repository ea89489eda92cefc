package io.hintio.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.core.Stats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SummaryTest {
    /** Each write takes a millisecond. */
    private static Counts counts(long opens, long lists, long writes, long bytes) {
        Stats.Transfers none = new Stats.Transfers(0, 0, List.of(), 0, 0, Duration.ZERO);
        Stats.Transfers written =
                new Stats.Transfers(writes, bytes, List.of(), writes, bytes, Duration.ofMillis(writes));
        Stats.Mount mount = new Stats.Mount("/data", "nfs4", 0, bytes, Map.of("open", opens, "list", lists), false);
        return Counts.of(new Stats(none, written, 0, 0, opens, 0, 0, 0, List.of(mount)));
    }

    @Test
    void itAddsTheExecutorsToTheDriverAndHasNoAdviceForLargeFiles() {
        Counts executor = counts(200, 0, 1000, 4L << 30);

        assertThat(Summary.of(counts(1, 3, 0, 0), List.of(executor, executor)).lines())
                .containsExactly(
                        "hintio summary of the driver and 2 executors: 401 files opened",
                        "  read 0 B in 0 calls, which took 0.0 s",
                        "  wrote 8.0 GiB in 2000 calls, which took 2.0 s",
                        "  mount /data (nfs4): read 0 B, wrote 8.0 GiB",
                        "    calls about names: list 3, open 401");
    }

    @Test
    void eachPatternGetsItsOwnAdvice() {
        assertThat(advice(Counts.NONE)).contains("no file went through hintio");
        assertThat(advice(counts(1000, 0, 1000, 1000 << 10))).contains("moved 1.0 KiB on average");
        assertThat(advice(counts(10, 5000, 10, 1 << 30))).contains("5000 directories were listed on /data");
        assertThat(advice(counts(2, 0, 2048, 1 << 30))).contains("512.0 KiB each", "ind_wr_buffer_size");
    }

    @Test
    void aReportThatComesLateDoesNotTurnTheCountersBack() {
        assertThat(counts(9, 9, 9, 9).later(counts(5, 5, 5, 5)).get(Counts.OPENS))
                .isEqualTo(9);
    }

    private static String advice(Counts counts) {
        List<String> lines = Summary.of(counts, List.of())
                .lines()
                .filter(line -> line.contains("advice: "))
                .toList();
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }
}
