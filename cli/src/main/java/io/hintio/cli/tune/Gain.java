package io.hintio.cli.tune;

import java.util.List;

/**
 * How much faster a candidate was, from trials made in pairs with the baseline.
 *
 * @param median the median ratio of their speeds
 * @param floor a ratio that the true median exceeds with 99% confidence; 0 if there are too few pairs to say
 * @param ceiling a ratio that it stays below with the same confidence; infinite if there are too few pairs
 */
record Gain(double median, double floor, double ceiling, int pairs) {
    /** With fewer pairs, a candidate could win every one by pure chance more often than once in a hundred runs. */
    static final int FEWEST_PAIRS = 7;

    private static final double RISK = 0.01;
    private static final double WORTHWHILE = 1.03;

    /**
     * Computes the bounds by the sign test. That test assumes nothing about how the noise is distributed, which matters
     * because storage now and then has a very slow trial.
     */
    static Gain of(List<Double> ratios) {
        List<Double> sorted = ratios.stream().sorted().toList();
        int pairs = sorted.size();
        double floor = 0;
        double ceiling = Double.POSITIVE_INFINITY;
        double term = Math.pow(0.5, pairs);
        double tail = term;
        for (int below = 0; tail <= RISK; below++) {
            floor = sorted.get(below);
            ceiling = sorted.get(pairs - 1 - below);
            term *= (double) (pairs - below) / (below + 1);
            tail += term;
        }
        return new Gain(median(sorted), floor, ceiling, pairs);
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int size = sorted.size();
        return size == 0 ? 0 : (sorted.get((size - 1) / 2) + sorted.get(size / 2)) / 2;
    }

    boolean isBeyondNoise() {
        return floor > WORTHWHILE;
    }

    boolean isLoss() {
        return ceiling < 1 / WORTHWHILE;
    }
}
