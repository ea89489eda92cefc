package io.hintio.bench.jmh;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Which {@code java.nio.file} provider a library gets its paths from. */
@State(Scope.Benchmark)
public class Provider {
    @Param({"hintio", "file"})
    public String scheme = "";

    Path resolve(String name) throws IOException {
        return Path.of(URI.create(
                scheme + "://" + DataFiles.directory().resolve(name).toUri().getRawPath()));
    }
}
