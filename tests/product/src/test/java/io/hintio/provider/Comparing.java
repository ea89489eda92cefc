package io.hintio.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.HintIO;
import io.hintio.core.Info;
import java.nio.file.Files;
import java.nio.file.Path;

/** Plays one scenario on the default provider and on hintio's, each in a new directory. */
final class Comparing {
    interface Scenario {
        /** Gives all that the program has observed. */
        Object play(Path directory) throws Exception;
    }

    private Comparing() {}

    /** Requires equal observations, and returns them. */
    static Object same(String driver, Info hints, Path parent, Scenario scenario) throws Exception {
        Object expected = scenario.play(Files.createTempDirectory(parent, "jdk"));
        try (HintIO io = Providers.on(driver)) {
            assertThat(scenario.play(HintPaths.wrap(Files.createTempDirectory(parent, "hintio"), io, hints)))
                    .isEqualTo(expected);
        }
        return expected;
    }

    static Object same(String driver, Path parent, Scenario scenario) throws Exception {
        return same(driver, Info.empty(), parent, scenario);
    }
}
