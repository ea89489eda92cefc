package io.hintio.bench.jmh;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A default Vert.x, for one trial. */
@State(Scope.Benchmark)
public class Peer {
    final Vertx vertx = Vertx.vertx();

    private final Context context = vertx.getOrCreateContext();

    void onLoop(Runnable task) {
        context.runOnContext(ignored -> task.run());
    }

    @TearDown
    public void stop() {
        vertx.close().await();
    }
}
