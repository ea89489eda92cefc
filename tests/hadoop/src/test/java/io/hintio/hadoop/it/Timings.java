package io.hintio.hadoop.it;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The times that a benchmark's jobs printed, by contender and round. */
final class Timings {
    private final Map<String, List<Map<String, Double>>> rounds = new LinkedHashMap<>();

    /** Takes the facts {@code time STEP NANOSECONDS}. Steps of one name are summed. */
    void add(String contender, Printed job) {
        Map<String, Double> millis = new LinkedHashMap<>();
        job.all("time").forEach(time -> millis.merge(time.get(0), Long.parseLong(time.get(1)) / 1e6, Double::sum));
        if (millis.size() > 1) {
            millis.put("all together", millis.values().stream().reduce(0.0, Double::sum));
        }
        rounds.computeIfAbsent(contender, first -> new ArrayList<>()).add(millis);
    }

    /**
     * A Markdown table. The first contender is the peer. A ratio is the median, over the rounds, of the peer's time over
     * the contender's.
     */
    void print(String title) {
        List<String> names = List.copyOf(rounds.keySet());
        List<String> others = names.subList(1, names.size());
        List<Map<String, Double>> peer = rounds.get(names.get(0));
        StringBuilder table = new StringBuilder("%n%s, %d rounds%n%n".formatted(title, peer.size()));
        table.append("| Median ms | %s |".formatted(names.get(0)));
        others.forEach(other -> table.append(" %s | ratio |".formatted(other)));
        table.append("\n|---|--:|").append("--:|--:|".repeat(others.size()));
        for (String step : peer.get(0).keySet()) {
            table.append("%n| %s | %.0f |".formatted(step, median(names.get(0), step)));
            for (String other : others) {
                double ratio = median(IntStream.range(0, peer.size())
                        .mapToDouble(round -> peer.get(round).get(step)
                                / rounds.get(other).get(round).get(step)));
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
