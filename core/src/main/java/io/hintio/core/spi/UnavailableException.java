package io.hintio.core.spi;

import org.jspecify.annotations.Nullable;

/** A component cannot serve on this machine, or declines one file. It has no stack trace, so it is cheap to throw. */
public final class UnavailableException extends Exception {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String remedy;

    /** A refusal with its cause in words and what would cure it; the remedy is empty if there is none. */
    public UnavailableException(String reason, String remedy) {
        this(reason, remedy, null);
    }

    /** A refusal that an exception led to. */
    public UnavailableException(String reason, String remedy, @Nullable Throwable cause) {
        super(reason, cause, false, false);
        this.reason = reason;
        this.remedy = remedy;
    }

    /** Why the component cannot serve. */
    public String reason() {
        return reason;
    }

    /** What the user or the site can do about it; empty if nothing. */
    public String remedy() {
        return remedy;
    }
}
