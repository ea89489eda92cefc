package io.hintio.provider.internal;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.channels.AsynchronousCloseException;
import java.nio.file.AccessDeniedException;
import java.nio.file.ClosedFileSystemException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gives hintio's failures the types that the default provider throws. The cause is always the original. */
final class JdkExceptions {
    private JdkExceptions() {}

    /** For an open, or a call about one or two names. */
    static IOException ofName(HintIOException failure, Path path, @Nullable Path other) {
        if (failure.errorClass() == ErrorClass.CLOSED) {
            // This exception must be unchecked. Files.exists would catch an IOException, and answer that the file is
            // missing.
            throw causedBy(failure, new ClosedFileSystemException());
        }
        String file = path.toString();
        String otherFile = other == null ? null : other.toString();
        return causedBy(
                failure,
                switch (failure.errorClass()) {
                    case NO_SUCH_FILE -> new NoSuchFileException(file, otherFile, null);
                    case FILE_EXISTS -> new FileAlreadyExistsException(file, otherFile, null);
                    case ACCESS -> new AccessDeniedException(file, otherFile, null);
                    default -> new FileSystemException(file, otherFile, reason(failure));
                });
    }

    /** For a call on a file that was open when the call began. */
    static IOException ofChannel(HintIOException failure) {
        return failure.errorClass() == ErrorClass.CLOSED
                ? causedBy(failure, new AsynchronousCloseException())
                : new IOException(failure.getMessage(), failure);
    }

    /** Whether the failure, or its cause, comes from a system call that gave this errno. */
    static boolean is(Exception failure, Errno errno) {
        return original(failure) instanceof HintIOException typed
                && typed.errno().orElse(null) == errno;
    }

    /** Returns the more specific exception {@code replacement}, with hintio's failure as its cause. */
    static <T extends Exception> T retyped(Exception failure, T replacement) {
        return causedBy(original(failure), replacement);
    }

    private static @Nullable Throwable original(Exception failure) {
        return failure instanceof HintIOException ? failure : failure.getCause();
    }

    /**
     * The reason for the exception. Some callers compare it with the system's text for the errno, so it is exactly that
     * text unless hintio has more to say.
     */
    private static String reason(HintIOException failure) {
        return failure.errno()
                .filter(errno -> failure.reason().equals(new HintIOException(errno).reason()))
                .map(Errno::text)
                .orElse(failure.reason());
    }

    private static <T extends Exception> T causedBy(@Nullable Throwable cause, T exception) {
        exception.initCause(cause);
        return exception;
    }
}
