package io.hintio.bench.jmh;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.Settings;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A {@link HintIO} under the default hints, for one trial. */
@State(Scope.Benchmark)
public class Library {
    /** A setting to add to those of the environment, as {@code NAME=value}. */
    @Param("HINTIO_DRIVERS=uring")
    public String variable = "";

    private @Nullable HintIO io;

    @Setup
    public void start() {
        String[] nameAndValue = variable.split("=", 2);
        io = HintIO.builder()
                .settings(Settings.of(Map.of(nameAndValue[0], nameAndValue[1])))
                .build();
    }

    HintIO io() {
        return requireNonNull(io);
    }

    @TearDown
    public void stop() {
        io().close();
    }
}
