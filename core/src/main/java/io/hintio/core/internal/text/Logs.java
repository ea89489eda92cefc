package io.hintio.core.internal.text;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.FormattingTuple;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;
import org.slf4j.helpers.SubstituteLogger;

/**
 * The library's loggers. SLF4J without a provider discards everything, and a hint must never be ignored silently.
 *
 * <p>The host chooses SLF4J's version, and Hadoop has 1.7. So hintio calls nothing that came with 2.0.
 */
public final class Logs {
    static {
        Slf4jStart.quietlyIfNoProvider();
    }

    private Logs() {}

    public static Logger of(Class<?> owner) {
        return named(owner.getName());
    }

    public static Logger named(String name) {
        Logger logger = LoggerFactory.getLogger(name);
        return logger instanceof NOPLogger ? new WarningsToStandardError(name) : logger;
    }

    /** Its superclass, which 1.7 and 2.0 both have, discards the other levels. */
    static final class WarningsToStandardError extends SubstituteLogger {
        WarningsToStandardError(String name) {
            super(name, null, true);
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public void warn(String message) {
            print(message, null);
        }

        @Override
        public void warn(String message, @Nullable Throwable cause) {
            print(message, cause);
        }

        @Override
        public void warn(String pattern, @Nullable Object argument) {
            print(MessageFormatter.format(pattern, argument));
        }

        @Override
        public void warn(String pattern, @Nullable Object first, @Nullable Object second) {
            print(MessageFormatter.format(pattern, first, second));
        }

        @Override
        public void warn(String pattern, @Nullable Object... arguments) {
            print(MessageFormatter.arrayFormat(pattern, arguments));
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }

        @Override
        public void error(String message) {
            warn(message);
        }

        @Override
        public void error(String message, @Nullable Throwable cause) {
            warn(message, cause);
        }

        @Override
        public void error(String pattern, @Nullable Object argument) {
            warn(pattern, argument);
        }

        @Override
        public void error(String pattern, @Nullable Object first, @Nullable Object second) {
            warn(pattern, first, second);
        }

        @Override
        public void error(String pattern, @Nullable Object... arguments) {
            warn(pattern, arguments);
        }

        private static void print(FormattingTuple formatted) {
            print(formatted.getMessage(), formatted.getThrowable());
        }

        private static void print(String message, @Nullable Throwable cause) {
            System.err.println("hintio: " + Printable.of(cause == null ? message : message + ": " + cause));
        }
    }
}
