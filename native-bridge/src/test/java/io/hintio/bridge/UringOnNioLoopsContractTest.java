package io.hintio.bridge;

import io.hintio.HintIO;
import io.hintio.testing.MountedDriverContract;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** An application's Vert.x whose loops have no ring, so that the driver runs its own. */
class UringOnNioLoopsContractTest extends MountedDriverContract {
    private static Vertx vertx;

    @BeforeAll
    static void startVertx() {
        vertx = Vertx.vertx();
    }

    @AfterAll
    static void stopVertx() {
        vertx.close().await();
    }

    @Override
    protected String driver() {
        return "uring";
    }

    @Override
    protected HintIO.Builder builder() {
        return HintIO.builder().vertx(vertx);
    }
}
