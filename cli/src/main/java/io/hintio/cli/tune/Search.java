package io.hintio.cli.tune;

import io.hintio.core.Info;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleBiFunction;

/**
 * Settles one knob after another. Candidates are screened first, and only the best is then compared with the baseline,
 * on fresh trials: the winner of the screening has had its luck, which must not count as evidence.
 *
 * @param trial runs a workload under some hints and gives the seconds it took
 * @param spent the share of the time budget that is gone, from 0 up
 */
record Search(ToDoubleBiFunction<Workload, Info> trial, DoubleSupplier spent) {
    private static final int SCREENING_ROUNDS = 3;
    private static final int MOST_PAIRS = 60;

    List<Verdict> run(List<Knob> knobs) {
        List<Verdict> verdicts = new ArrayList<>();
        Info chosen = Info.empty();
        for (Knob knob : knobs) {
            double start = spent.getAsDouble();
            double end = start + (1 - start) / (knobs.size() - verdicts.size());
            Verdict verdict = confirm(knob, screen(knob, chosen), chosen, end);
            verdicts.add(verdict);
            chosen = verdict.gain().isBeyondNoise() ? knob.set(chosen, verdict.value()) : chosen;
        }
        return verdicts;
    }

    private String screen(Knob knob, Info chosen) {
        Map<String, List<Double>> seconds = new LinkedHashMap<>();
        for (int round = 0; round < SCREENING_ROUNDS && knob.candidates().size() > 1; round++) {
            for (String value : knob.candidates()) {
                if (spent.getAsDouble() < 1) {
                    seconds.computeIfAbsent(value, it -> new ArrayList<>()).add(time(knob, knob.set(chosen, value)));
                }
            }
        }
        return seconds.entrySet().stream()
                .min(Comparator.comparingDouble(it -> Gain.median(it.getValue())))
                .map(Map.Entry::getKey)
                .orElse(knob.candidates().get(0));
    }

    private Verdict confirm(Knob knob, String value, Info chosen, double end) {
        List<Double> baselines = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        // A knob may overrun its share to reach a verdict, but not the whole budget.
        while (ratios.size() < MOST_PAIRS && spent.getAsDouble() < (ratios.size() < Gain.FEWEST_PAIRS ? 1 : end)) {
            // Taking turns at going first cancels drift, and whatever one trial leaves behind for the next.
            boolean baselineFirst = ratios.size() % 2 == 0;
            double first = time(knob, baselineFirst ? chosen : knob.set(chosen, value));
            double second = time(knob, baselineFirst ? knob.set(chosen, value) : chosen);
            baselines.add(baselineFirst ? first : second);
            ratios.add(baselineFirst ? first / second : second / first);
        }
        return new Verdict(knob, value, Gain.median(baselines), Gain.of(ratios));
    }

    private double time(Knob knob, Info hints) {
        return trial.applyAsDouble(knob.workload(), hints);
    }
}
