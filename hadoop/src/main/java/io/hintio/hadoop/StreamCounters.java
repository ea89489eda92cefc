package io.hintio.hadoop;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.statistics.IOStatistics;
import org.apache.hadoop.fs.statistics.IOStatisticsAggregator;
import org.apache.hadoop.fs.statistics.IOStatisticsContext;
import org.apache.hadoop.fs.statistics.StreamStatisticNames;
import org.apache.hadoop.fs.statistics.impl.IOStatisticsBinding;
import org.apache.hadoop.fs.statistics.impl.IOStatisticsStore;
import org.jspecify.annotations.Nullable;

/**
 * One stream's {@link IOStatistics}. If this Hadoop keeps statistics by thread, the close adds them to those of the
 * thread that opened the stream.
 */
final class StreamCounters {
    private static final boolean HAS_CONTEXTS = Host.hasClass("org.apache.hadoop.fs.statistics.IOStatisticsContext");

    private final IOStatisticsStore store;
    private final @Nullable IOStatisticsAggregator context =
            HAS_CONTEXTS ? IOStatisticsContext.getCurrentIOStatisticsContext().getAggregator() : null;
    private final AtomicLong bytes;

    private StreamCounters(String... names) {
        store = IOStatisticsBinding.iostatisticsStore().withCounters(names).build();
        bytes = store.getCounterReference(names[0]);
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

    IOStatistics statistics() {
        return store;
    }

    void close() {
        if (context != null) {
            context.aggregate(store);
        }
    }
}
