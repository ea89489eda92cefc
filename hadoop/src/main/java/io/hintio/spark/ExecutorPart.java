package io.hintio.spark;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes {@code file://} over in an executor's JVM, and sends the driver its counters after each task that changed them. A
 * report at the executor's end would come too late, or never. Messages have only the JDK's types, since the thread that
 * reads them may not see the bundle.
 */
final class ExecutorPart implements ExecutorPlugin {
    private static final Logger LOG = LoggerFactory.getLogger(HintPlugin.class);

    private volatile @Nullable PluginContext context;
    private volatile @Nullable Meter meter;
    private volatile Counts sent = Counts.NONE;

    @Override
    public void init(PluginContext given, Map<String, String> fromDriver) {
        context = given;
        if (fromDriver.containsKey(DriverPart.TAKEN_OVER)) {
            try {
                meter = new Meter(Takeover.make(SparkHadoopUtil.get().newConfiguration(given.conf())));
            } catch (IOException failure) {
                send(String.valueOf(failure.getMessage()));
            }
        }
    }

    @Override
    public void onTaskSucceeded() {
        Meter known = meter;
        Counts now = known == null ? Counts.NONE : known.read();
        if (!now.equals(sent)) {
            sent = now;
            send(new HashMap<>(now.values()));
        }
    }

    @Override
    public void onTaskFailed(TaskFailedReason reason) {
        onTaskSucceeded();
    }

    private void send(Object report) {
        PluginContext known = context;
        try {
            if (known != null) {
                known.send(new Object[] {known.executorID(), report});
            }
        } catch (IOException failure) {
            LOG.warn("The driver did not get this report: {}", report, failure);
        }
    }
}
