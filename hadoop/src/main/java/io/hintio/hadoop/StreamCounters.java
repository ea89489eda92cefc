package io.hintio.hadoop;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsAggregator;
import org.apache.hadoop.fs.statistics.IOStatisticsContext;
import org.apache.hadoop.fs.statistics.IOStatisticsLogging;
import org.apache.hadoop.fs.statistics.MeanStatistic;
import org.apache.hadoop.fs.statistics.StreamStatisticNames;
import org.jspecify.annotations.Nullable;

/**
 * One stream's {@link IOStatistics}. If this Hadoop keeps statistics by thread, the close adds them to those of the
 * thread that opened the stream. Hadoop's own store would cost as much to build as a small file does to read.
 */
final class StreamCounters implements IOStatistics {
    private static final boolean HAS_CONTEXTS = Host.hasClass("org.apache.hadoop.fs.statistics.IOStatisticsContext");

    private final @Nullable IOStatisticsAggregator context =
            HAS_CONTEXTS ? IOStatisticsContext.getCurrentIOStatisticsContext().getAggregator() : null;
    private final String name;
    private final AtomicLong bytes = new AtomicLong();

    private StreamCounters(String name) {
        this.name = name;
    }

    static StreamCounters forReading() {
        return new StreamCounters(StreamStatisticNames.STREAM_READ_BYTES);
    }

    static StreamCounters forWriting() {
        return new StreamCounters(StreamStatisticNames.STREAM_WRITE_BYTES);
    }

    void moved(long count) {
        bytes.addAndGet(count);
    }

    void close() {
        if (context != null) {
            context.aggregate(this);
        }
    }

    @Override
    public Map<String, Long> counters() {
        return Map.of(name, bytes.get());
    }

    @Override
    public Map<String, Long> gauges() {
        return Map.of();
    }

    @Override
    public Map<String, Long> minimums() {
        return Map.of();
    }

    @Override
    public Map<String, Long> maximums() {
        return Map.of();
    }

    @Override
    public Map<String, MeanStatistic> meanStatistics() {
        return Map.of();
    }

    @Override
    public String toString() {
        return IOStatisticsLogging.ioStatisticsToString(this);
    }
}
