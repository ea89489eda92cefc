package io.hintio.core.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class LogsTest {
    private static final Throwable CAUSE = new IllegalStateException("why");

    private final Logger log = new Logs.WarningsToStandardError("name");

    @Test
    void withoutAProviderEveryFormOfWarningAndErrorIsOneLine() {
        List<String> warnings = printedBy(() -> {
            log.warn("plain {}");
            log.warn("caused", CAUSE);
            log.warn("one {}", 1);
            log.warn("two {} {}", 1, 2);
            log.warn("three {} {}", 1, 2, CAUSE);
        });
        List<String> errors = printedBy(() -> {
            log.error("plain {}");
            log.error("caused", CAUSE);
            log.error("one {}", 1);
            log.error("two {} {}", 1, 2);
            log.error("three {} {}", 1, 2, CAUSE);
        });

        assertThat(warnings)
                .isEqualTo(errors)
                .containsExactly(
                        "hintio: plain {}",
                        "hintio: caused: " + CAUSE,
                        "hintio: one 1",
                        "hintio: two 1 2",
                        "hintio: three 1 2: " + CAUSE);
    }

    @Test
    void theLowerLevelsAreDiscarded() {
        assertThat(printedBy(() -> {
                    log.info("info");
                    log.debug("debug {}", 1);
                }))
                .isEmpty();
        assertThat(log.isInfoEnabled()).isFalse();
    }

    private static List<String> printedBy(Runnable logging) {
        PrintStream original = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed, true, UTF_8));
        try {
            logging.run();
        } finally {
            System.setErr(original);
        }
        return printed.toString(UTF_8).lines().toList();
    }
}
