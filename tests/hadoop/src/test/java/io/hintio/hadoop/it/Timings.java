package io.hintio.hadoop.it;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The times that a benchmark's jobs printed, by contender and round. */
final class Timings {
    static final String HINTIO = "hintio";

    private final Map<String, List<Map<String, Double>>> rounds = new LinkedHashMap<>();

    /** Takes the facts {@code time STEP NANOSECONDS}. Steps of one name are summed. */
    void add(String contender, Printed job) {
        Map<String, Double> millis = new LinkedHashMap<>();
        job.all("time").forEach(time -> millis.merge(time.get(0), Long.parseLong(time.get(1)) / 1e6, Double::sum));
        millis.put("all together", millis.values().stream().reduce(0.0, Double::sum));
        rounds.computeIfAbsent(contender, first -> new ArrayList<>()).add(millis);
    }

    /** A Markdown table. A ratio is the median, over the rounds, of the other's time over hintio's. */
    void print(String title) {
        List<String> others =
                rounds.keySet().stream().filter(name -> !name.equals(HINTIO)).toList();
        List<Map<String, Double>> hintio = rounds.get(HINTIO);
        StringBuilder table = new StringBuilder("%n%s, %d rounds%n%n".formatted(title, hintio.size()));
        table.append("| Median ms | hintio |");
        others.forEach(other -> table.append(" %s | ratio |".formatted(other)));
        table.append("\n|---|--:|").append("--:|--:|".repeat(others.size()));
        for (String step : hintio.get(0).keySet()) {
            table.append("%n| %s | %.0f |".formatted(step, median(HINTIO, step)));
            for (String other : others) {
                double ratio = median(IntStream.range(0, hintio.size())
                        .mapToDouble(round -> rounds.get(other).get(round).get(step)
                                / hintio.get(round).get(step)));
                table.append(" %.0f | %.2f |".formatted(median(other, step), ratio));
            }
        }
        System.out.println(table);
    }

    private double median(String contender, String step) {
        return median(rounds.get(contender).stream().mapToDouble(round -> round.get(step)));
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
