package io.hintio.core.internal.text;

import org.slf4j.LoggerFactory;

/**
 * Without a provider, SLF4J prints three lines when it is first used. A program that has SLF4J only because hintio
 * brought it has done nothing wrong, and {@link Logs} still prints hintio's warnings.
 */
public final class Slf4jStart {
    private static final String VERBOSITY = "slf4j.internal.verbosity";

    private Slf4jStart() {}

    /** Leaves a program that has a provider, even one that does not fit, with SLF4J's own messages about it. */
    public static synchronized void quietlyIfNoProvider() {
        if (System.getProperty(VERBOSITY) == null
                && lacks("META-INF/services/org.slf4j.spi.SLF4JServiceProvider")
                && lacks("org/slf4j/impl/StaticLoggerBinder.class")) {
            System.setProperty(VERBOSITY, "ERROR");
            try {
                LoggerFactory.getILoggerFactory();
            } finally {
                System.clearProperty(VERBOSITY);
            }
        }
    }

    private static boolean lacks(String resource) {
        return LoggerFactory.class.getResource("/" + resource) == null;
    }
}
