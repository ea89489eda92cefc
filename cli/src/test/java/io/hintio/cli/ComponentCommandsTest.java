package io.hintio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.hintio.testing.Child;
import io.hintio.testing.Machine;
import io.vertx.core.json.JsonObject;
import org.junit.jupiter.api.Test;

/** {@code drivers} and {@code config}. */
class ComponentCommandsTest {
    @Test
    void driversListsAnExcludedDriverWithTheCause() {
        String out = Cli.child("drivers")
                .env("HINTIO_DRIVERS", "^uring")
                .run()
                .succeeded()
                .out();

        assertThat(out)
                .containsPattern("uring +80 +excluded")
                .contains("uring is excluded: HINTIO_DRIVERS leaves it out")
                .containsPattern("nio +10 +available")
                .containsPattern("nfs +50 +available +locks_every_access");
    }

    @Test
    void driversAsJsonHasBothKindsAndTheirResources() {
        Machine.requireLinux();

        JsonObject all = new JsonObject(Cli.run("drivers", "--json").succeeded().out());

        assertThat(all.getJsonArray("drivers"))
                .extracting(driver -> ((JsonObject) driver).getString("name"))
                .containsExactly("uring", "posix", "nio", "cephfs");
        assertThat(all.getJsonArray("filesystems").encode()).contains("{\"path\":\"/\",", "\"alignment\":4096");
    }

    @Test
    void configShowsValuesOriginsAndHelpAndWarnsOfATypo() {
        Child.Result result = Cli.child("config")
                .env("HINTIO_QUEUE_DEPTH", "7")
                .env("HINTIO_URING_QUEUE_DEPTH", "9")
                .env("HINTIO_DRIVRES", "nio")
                .run()
                .succeeded();

        assertThat(result.out())
                .contains("\nHINTIO_URING_QUEUE_DEPTH=9", "Set by HINTIO_QUEUE_DEPTH.", "\nHINTIO_NIO_QUEUE_DEPTH=7")
                .contains("# The cap on every buffer size", "\nHINTIO_MAX_BUFFER=256M");
        assertThat(result.err()).contains("HINTIO_DRIVRES is set, but nothing reads it (did you mean HINTIO_DRIVERS?)");
    }

    @Test
    void aBadSettingIsOneLineAndExitsWithOne() {
        Child.Result result = Cli.child("config").env("HINTIO_DRIVERS", "urnig").run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("did you mean uring?");
    }
}
