package io.hintio.core.internal.text;

import org.slf4j.LoggerFactory;

/**
 * Without a provider, SLF4J prints three lines when it is first used. A program that has SLF4J only because hintio
 * brought it has done nothing wrong, and {@link Logs} still prints hintio's warnings.
 */
public final class Slf4jStart {
    private static final String VERBOSITY = "slf4j.internal.verbosity";

    private Slf4jStart() {}

    /**
     * Starts SLF4J without those lines if it has no provider. If there is a provider, even one for another version of
     * SLF4J, this does nothing, so that the program still gets SLF4J's own messages about it.
     */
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
