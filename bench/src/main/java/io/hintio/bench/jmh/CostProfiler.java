package io.hintio.bench.jmh;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.HdrHistogram.Recorder;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Adds the whole process's CPU time per operation, kernel workers included, and the 99th percentile of latency. */
public final class CostProfiler implements InternalProfiler {
    public static final String CPU = "cpu";
    public static final String P99 = "p99";

    private static final Recorder LATENCIES = new Recorder(2);

    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private long cpuBefore;

    static void sampleLatency(long nanos) {
        LATENCIES.recordValue(nanos);
    }

    @Override
    public String getDescription() {
        return "CPU time per operation and 99th-percentile latency";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        LATENCIES.reset();
        cpuBefore = system.getProcessCpuTime();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double cpuMicros = (system.getProcessCpuTime() - cpuBefore)
                / 1e3
                / result.getMetadata().getAllOps();
        double p99Micros = LATENCIES.getIntervalHistogram().getValueAtPercentile(99) / 1e3;
        return List.of(
                new ScalarResult(CPU, cpuMicros, "us/op", AggregationPolicy.AVG),
                new ScalarResult(P99, p99Micros, "us", AggregationPolicy.AVG));
    }
}
