package io.hintio.core.internal.text;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPLogger;

/** The library's loggers. SLF4J without a provider discards everything, and a hint must never be ignored silently. */
public final class Logs {
    private Logs() {}

    public static Logger of(Class<?> owner) {
        return named(owner.getName());
    }

    public static Logger named(String name) {
        Logger logger = LoggerFactory.getLogger(name);
        return logger instanceof NOPLogger ? new WarningsToStandardError() : logger;
    }

    private static final class WarningsToStandardError extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1L;

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level, @Nullable Marker marker, String pattern, Object[] arguments, @Nullable Throwable cause) {
            String message = MessageFormatter.basicArrayFormat(pattern, arguments);
            System.err.println("hintio: " + Printable.of(cause == null ? message : message + ": " + cause));
        }
    }
}
