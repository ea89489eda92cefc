package io.hintio.bench.jmh;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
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

    /**
     * Passes a call's result on. Vert.x would hand over one that is there already within this method, so a lane whose calls
     * keep ending that fast would overflow its stack.
     */
    <T> void whenEnded(Future<T> call, Lanes.Lane lane, Handler<T> next) {
        if (call.isComplete()) {
            onLoop(() -> call.onComplete(next, lane::fail));
        } else {
            call.onComplete(next, lane::fail);
        }
    }

    @TearDown
    public void stop() {
        vertx.close().await();
    }
}
