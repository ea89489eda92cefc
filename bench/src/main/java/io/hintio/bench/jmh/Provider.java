package io.hintio.bench.jmh;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.provider.HintPaths;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Which {@code java.nio.file} provider a library gets its paths from. */
@State(Scope.Benchmark)
public class Provider {
    /** The JDK's, hintio's, or hintio's with {@code hintio_buffering=enable}. */
    @Param({"file", "hintio", "buffering"})
    public String provider = "";

    Path resolve(String name) throws IOException {
        Path plain = DataFiles.directory().resolve(name);
        return switch (provider) {
            case "file" -> plain;
            case "hintio" -> HintPaths.wrap(plain, Shared.IO);
            default -> HintPaths.wrap(plain, Shared.IO, Info.of("hintio_buffering", "enable"));
        };
    }

    /** Starts only in a trial that uses it. */
    private static final class Shared {
        static final HintIO IO = HintIO.create();
    }
}
