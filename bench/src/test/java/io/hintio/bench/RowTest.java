package io.hintio.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowTest {
    private static final Trial OURS = new Trial("ours", null);
    private static final Trial ONE = new Trial("one", null);
    private static final Trial OTHER = new Trial("other", null);
    private static final List<Map<Trial, Trial.Figures>> ROUNDS =
            List.of(round(100, 50, 10), round(300, 20, 100), round(200, 400, 40));

    @Test
    void theRatioIsTheMedianOfEachRoundsRatioToItsBestPeer() {
        Row.Result result = row(Row.Measure.MIB, 2.5).result(ROUNDS);

        assertThat(new Table(List.of(result.row()), List.of(result), "").markdown())
                .endsWith("| work | 200 MiB/s | peer, 100 MiB/s | **2** (0.5–3) |  | ≥ 2.5, **missed** |\n");
    }

    @Test
    void theFloorIsSetBesideTheSamePeer() {
        Row row = new Row("topic", "work", OURS, "peer", List.of(ONE), Row.Measure.MIB, 0).withFloor(OTHER);

        assertThat(new Table(List.of(row), List.of(row.result(ROUNDS.subList(0, 1))), "").markdown())
                .endsWith("| work | 100 MiB/s | peer, 50 MiB/s | **2** | 0.2 |  |\n");
    }

    @Test
    void aRowThatWasNotMeasuredKeepsItsOlderLine() {
        Row row = row(Row.Measure.MIB, 1);
        String line = "| work | 7 MiB/s | peer, 1 MiB/s | **7** (6–8) |  | ≥ 1 |\n";
        String older = "| work | 7 MiB/s | another, 7 MiB/s | **1** |  |  |\n" + line;

        assertThat(new Table(List.of(row), List.of(), older).markdown()).endsWith("---|\n" + line);
        assertThat(new Table(List.of(row), List.of(), older).ratios()).containsExactly(Map.entry(row, 7.0));
        assertThat(new Table(List.of(row), List.of(row.result(ROUNDS)), older).ratios())
                .containsValue(2.0);
    }

    @Test
    void aCostMeetsItsTargetFromBelow() {
        assertThat(row(Row.Measure.MILLIS, 0.5).isMetBy(0.5)).isTrue();
        assertThat(row(Row.Measure.MILLIS, 0.4).isMetBy(0.5)).isFalse();
    }

    @Test
    void theChartShowsSpeedsAndLeavesCostsOut() {
        String chart = Chart.of(Map.of(row(Row.Measure.MIB, 1), 2.0, row(Row.Measure.MILLIS, 1), 0.5));

        assertThat(chart).containsOnlyOnce("work / peer").contains(">2</text>");
    }

    private static Row row(Row.Measure measure, double target) {
        return new Row("topic", "work", OURS, "peer", List.of(ONE, OTHER), measure, target);
    }

    private static Map<Trial, Trial.Figures> round(double ours, double one, double other) {
        return Map.of(
                OURS, Trial.Figures.ofRate(ours), ONE, Trial.Figures.ofRate(one), OTHER, Trial.Figures.ofRate(other));
    }
}
