package io.hintio.provider;

import io.hintio.HintIO;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.testing.Eventually;
import io.hintio.testing.Fixtures;
import io.hintio.testing.Machine;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What the provider's tests share. */
final class Providers {
    static final Info BUFFERING = Info.of("hintio_buffering", "enable");

    private Providers() {}

    /** An instance on this driver. The test is skipped if the machine cannot run it. */
    static HintIO on(String driver, String... variablesAndValues) {
        HintIO io = HintIO.builder()
                .settings(Fixtures.settings(variablesAndValues).with("HINTIO_DRIVERS", driver))
                .build();
        try {
            io.hints("any").block();
        } catch (HintIOException refusal) {
            io.close();
            Machine.require(false, "the " + driver + " driver (" + refusal.getMessage() + ")");
        }
        return io;
    }

    /** The call's result, or the name of what it threw. */
    static String outcome(Callable<?> call) {
        try {
            return String.valueOf(call.call());
        } catch (Exception failure) {
            return failure.getClass().getSimpleName();
        }
    }

    /** A call on a thread of its own. */
    record Background(Thread thread, FutureTask<String> task) {
        static Background start(Callable<?> call) {
            FutureTask<String> task = new FutureTask<>(() -> Providers.outcome(call));
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
            return new Background(thread, task);
        }

        /** A hang fails the test. */
        String outcome() {
            try {
                return task.get(Eventually.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } catch (ExecutionException | InterruptedException | TimeoutException failure) {
                throw new AssertionError(failure);
            }
        }
    }
}
