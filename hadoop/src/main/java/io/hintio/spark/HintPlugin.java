package io.hintio.spark;

import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * Turns hintio on in a Spark application: set {@code spark.plugins} to this class. It puts hintio's file system under
 * {@code file://}, and gives Spark SQL {@link HintCommitProtocol}. If another setting stands in the way of either, the driver
 * logs a warning as it starts. As it stops, it logs one summary of the calls of all executors.
 */
public final class HintPlugin implements SparkPlugin {
    /** Spark calls this. */
    public HintPlugin() {}

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPart();
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPart();
    }
}
