package io.hintio.bench;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * One contender doing one piece of work. Equal trials run once per round, however many rows use them.
 *
 * @param name says what runs, and identifies the trial
 */
record Trial(String name, Callable<Figures> run) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Trial that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** What a run measured. A peer outside the JVM gives only a rate, in operations or MiB per second. */
    record Figures(double rate, double cpuMicros, double allocatedBytes, double p99Micros) {
        static Figures ofRate(double rate) {
            return new Figures(rate, Double.NaN, Double.NaN, Double.NaN);
        }
    }
}
