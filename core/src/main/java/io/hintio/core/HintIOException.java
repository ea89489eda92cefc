package io.hintio.core;

import io.hintio.core.internal.text.Printable;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Every failure that hintio reports. The message is one line that names the operation, the path and the cause, such
 * as {@code write /scratch/a.dat at 8388608: No space left on device (ENOSPC) after 4096 of 1048576 bytes (uring)}.
 */
public final class HintIOException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final long NO_OFFSET = -1;

    private final ErrorClass errorClass;
    private final String reason;
    private final @Nullable Errno errno;
    private final @Nullable String operation;
    private final @Nullable String path;
    private final long offset;

    /** A failure that is not yet tied to a file; see {@link #during}. */
    public HintIOException(ErrorClass errorClass, String reason) {
        this(errorClass, reason, null, null);
    }

    /** A failure with the errno and the exception behind it, where there are any. */
    public HintIOException(ErrorClass errorClass, String reason, @Nullable Errno errno, @Nullable Throwable cause) {
        this(errorClass, reason, errno, cause, null, null, NO_OFFSET);
    }

    /** A failed system call. Many are expected and caught, so it gets a stack trace only from {@link #during}. */
    public HintIOException(Errno errno) {
        super(null, null, true, false);
        this.errorClass = errno.errorClass();
        this.reason = errno.text() + " (" + errno + ")";
        this.errno = errno;
        this.operation = null;
        this.path = null;
        this.offset = NO_OFFSET;
    }

    private HintIOException(
            ErrorClass errorClass,
            String reason,
            @Nullable Errno errno,
            @Nullable Throwable cause,
            @Nullable String operation,
            @Nullable String path,
            long offset) {
        super(null, cause);
        this.errorClass = errorClass;
        this.reason = reason;
        this.errno = errno;
        this.operation = operation;
        this.path = path;
        this.offset = offset;
    }

    /** This failure as part of an operation on a file. */
    public HintIOException during(String operation, String path) {
        return during(operation, path, NO_OFFSET);
    }

    /** This failure as part of an operation at an offset of a file. */
    public HintIOException during(String operation, String path, long offset) {
        return new HintIOException(errorClass, reason, errno, getCause(), operation, path, offset);
    }

    /** This failure with another wording of its cause. */
    public HintIOException withReason(String reason) {
        return new HintIOException(errorClass, reason, errno, getCause(), operation, path, offset);
    }

    /** The kind of failure. */
    public ErrorClass errorClass() {
        return errorClass;
    }

    /** The cause in words, without the operation and path. */
    public String reason() {
        return reason;
    }

    /** The operating system's error, if a system call failed. */
    public Optional<Errno> errno() {
        return Optional.ofNullable(errno);
    }

    /** What was being done, such as {@code open} or {@code write}. */
    public Optional<String> operation() {
        return Optional.ofNullable(operation);
    }

    /** The file's name as the caller gave it. */
    public Optional<String> path() {
        return Optional.ofNullable(path);
    }

    /** The file offset at which the failed transfer began. */
    public OptionalLong offset() {
        return offset < 0 ? OptionalLong.empty() : OptionalLong.of(offset);
    }

    /** It is put together only here, since most failures that callers expect are never printed. */
    @Override
    public String getMessage() {
        String place = operation == null ? "" : operation + " " + path + (offset < 0 ? "" : " at " + offset) + ": ";
        return Printable.of(place + reason);
    }
}
