package io.hintio.spark;

import io.hintio.hadoop.HintFileSystem;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes the application's settings before any executor or session has read them, and collects the counters. */
final class DriverPart implements DriverPlugin {
    /** Tells the executors that the driver has taken {@code file://} over. */
    static final String TAKEN_OVER = "takenOver";

    private static final Logger LOG = LoggerFactory.getLogger(HintPlugin.class);
    private static final String PROTOCOL = "spark.sql.sources.commitProtocolClass";

    /** The latest counters of each executor that has a JVM of its own. */
    private final Map<String, Counts> executors = new ConcurrentHashMap<>();

    private final Set<String> problems = ConcurrentHashMap.newKeySet();
    private @Nullable Meter meter;

    @Override
    public Map<String, String> init(SparkContext spark, PluginContext context) {
        SparkConf conf = context.conf();
        String protocol = conf.get(PROTOCOL, HintCommitProtocol.class.getName());
        conf.set(PROTOCOL, protocol);
        if (!protocol.equals(HintCommitProtocol.class.getName())) {
            LOG.warn("hintio's committer is off, because {} is set to {}", PROTOCOL, protocol);
        }
        Configuration hadoop = spark.hadoopConfiguration();
        if (!Takeover.isAllowedBy(hadoop)) {
            LOG.warn(
                    "hintio's file system is off, because {} is set to {}",
                    Takeover.SETTING,
                    hadoop.get(Takeover.SETTING));
            return Map.of();
        }
        conf.set("spark.hadoop." + Takeover.SETTING, HintFileSystem.class.getName());
        try {
            meter = new Meter(Takeover.make(hadoop));
        } catch (IOException failure) {
            throw new IllegalStateException("hintio cannot serve this job: " + failure.getMessage(), failure);
        }
        return spark.isLocal() ? Map.of() : Map.of(TAKEN_OVER, "true");
    }

    /** A message is an executor's identifier with its counters, or with the reason why it has none. */
    @Override
    public @Nullable Object receive(Object message) {
        Object[] parts = (Object[]) message;
        if (parts[1] instanceof String problem) {
            if (problems.add(problem)) {
                LOG.warn("hintio's file system is off on executor {}: {}", parts[0], problem);
            }
        } else {
            executors.merge((String) parts[0], Counts.of((Map<?, ?>) parts[1]), Counts::later);
        }
        return null;
    }

    @Override
    public void shutdown() {
        if (meter != null) {
            // As a warning, since Spark's shells show nothing less.
            LOG.warn("{}", Summary.of(meter.read(), executors.values()));
        }
    }
}
