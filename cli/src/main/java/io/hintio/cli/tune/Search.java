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
 * Chooses a value for one knob after another. A few trials of each candidate pick the fastest, and only that one is
 * compared with the baseline. The comparison uses new trials, because the winner of the first ones may just have been
 * lucky.
 *
 * @param trial runs a workload under some hints and gives the seconds it took
 * @param spent the share of the time budget that is gone, from 0 up
 */
record Search(ToDoubleBiFunction<Workload, Info> trial, DoubleSupplier spent) {
    private static final int SCREENING_ROUNDS = 3;
    private static final int MOST_PAIRS = 60;

    /**
     * The share of the time budget that the knobs get. The rest is for {@code hintio_keep_open}, and for measuring all
     * chosen hints together.
     */
    private static final double KNOBS_END = 0.7;

    private static final double KEEP_OPEN_SHARE = 0.05;

    private static final List<Workload> CHECKED = List.of(Workload.WRITE, Workload.READ, Workload.SMALL_FILES);

    /** Spends the budget, and gives the paragraphs of the hint file. */
    List<List<String>> run(List<Knob> knobs, KeepOpen keepOpen) {
        List<List<String>> paragraphs = new ArrayList<>();
        Info chosen = Info.empty();
        for (Knob knob : knobs) {
            double end = endOfShare(KNOBS_END, knobs.size() - paragraphs.size());
            Info best = screen(knob, chosen);
            Verdict verdict = new Verdict(knob, best, compare(knob.workload(), chosen, best, end));
            paragraphs.add(verdict.hintFileLines());
            chosen = chosen.withAll(verdict.proposal());
        }
        double end = spent.getAsDouble() + KEEP_OPEN_SHARE;
        paragraphs.add(keepOpen.hintFileLines(compare(Workload.REOPEN, chosen, keepOpen.hint(), end)));
        if (!chosen.isEmpty()) {
            paragraphs.add(check(chosen).hintFileLines());
        }
        return paragraphs;
    }

    /**
     * Measures all chosen hints together against no hints. That is needed because a hint that was chosen for one
     * workload also affects the others, and separate gains may not add up.
     */
    private WholeFile check(Info chosen) {
        List<Comparison> comparisons = new ArrayList<>();
        for (Workload workload : CHECKED) {
            comparisons.add(
                    compare(workload, Info.empty(), chosen, endOfShare(1, CHECKED.size() - comparisons.size())));
        }
        return new WholeFile(comparisons);
    }

    /** Divides the time from now until {@code end} into equal shares, and returns when the first of them ends. */
    private double endOfShare(double end, int shares) {
        double now = spent.getAsDouble();
        return now + (end - now) / shares;
    }

    private Info screen(Knob knob, Info chosen) {
        Map<Info, List<Double>> seconds = new LinkedHashMap<>();
        for (int round = 0; round < SCREENING_ROUNDS && knob.candidates().size() > 1; round++) {
            for (Info candidate : knob.candidates()) {
                if (spent.getAsDouble() < 1) {
                    seconds.computeIfAbsent(candidate, it -> new ArrayList<>())
                            .add(trial.applyAsDouble(knob.workload(), chosen.withAll(candidate)));
                }
            }
        }
        return seconds.entrySet().stream()
                .min(Comparator.comparingDouble(it -> Gain.median(it.getValue())))
                .map(Map.Entry::getKey)
                .orElse(knob.candidates().get(0));
    }

    private Comparison compare(Workload workload, Info baseline, Info added, double end) {
        Info candidate = baseline.withAll(added);
        List<Double> baselines = new ArrayList<>();
        List<Double> ratios = new ArrayList<>();
        // A comparison may run past its share of the time until it has enough pairs, but never past the whole budget.
        while (ratios.size() < MOST_PAIRS
                && spent.getAsDouble() < (ratios.size() < Gain.FEWEST_PAIRS ? 1 : Math.min(1, end))) {
            // The two take turns at going first. So neither gains if the storage's speed drifts, or if one trial
            // affects the next.
            boolean baselineFirst = ratios.size() % 2 == 0;
            double first = trial.applyAsDouble(workload, baselineFirst ? baseline : candidate);
            double second = trial.applyAsDouble(workload, baselineFirst ? candidate : baseline);
            baselines.add(baselineFirst ? first : second);
            ratios.add(baselineFirst ? first / second : second / first);
        }
        return new Comparison(workload, Gain.median(baselines), Gain.of(ratios));
    }
}
