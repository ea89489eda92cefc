package io.hintio.hadoop;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.jspecify.annotations.Nullable;

/** Turns hintio's failures into the exceptions that Hadoop's own local file system throws. */
final class Failures {
    private Failures() {}

    /** Makes a blocking call of hintio's. */
    static <T extends @Nullable Object> T checked(Supplier<T> call) throws IOException {
        try {
            return call.get();
        } catch (HintIOException failure) {
            throw of(failure);
        }
    }

    /** The same without a value. */
    static void run(Runnable call) throws IOException {
        try {
            call.run();
        } catch (HintIOException failure) {
            throw of(failure);
        }
    }

    /**
     * Hadoop takes a path that it may not examine for a missing one. It does the same when the storage fails, which
     * would make a job skip data, so that is an error here.
     */
    static boolean meansMissing(@Nullable Throwable failure) {
        return is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP, Errno.ENAMETOOLONG, Errno.EACCES);
    }

    static boolean is(@Nullable Throwable failure, Errno... errnos) {
        return failure instanceof HintIOException typed
                && typed.errno().filter(List.of(errnos)::contains).isPresent();
    }

    static IOException of(Throwable cause) {
        if (!(cause instanceof HintIOException failure)) {
            return new IOException(cause);
        }
        String message = failure.getMessage();
        return causedBy(
                failure,
                switch (failure.errorClass()) {
                    case NO_SUCH_FILE -> new FileNotFoundException(message);
                    case FILE_EXISTS -> new FileAlreadyExistsException(message);
                    case END_OF_FILE -> new EOFException(message);
                    default -> new IOException(message);
                });
    }

    /** For an open, where {@code java.io} has one exception for all that is wrong with a name. */
    static IOException ofOpen(HintIOException failure) {
        return meansMissing(failure) || is(failure, Errno.EISDIR, Errno.EROFS, Errno.EPERM)
                ? causedBy(failure, new FileNotFoundException(failure.getMessage()))
                : of(failure);
    }

    /** For the calls in which Hadoop passes on what {@code java.nio.file} threw. */
    static FileSystemException asTheJdk(HintIOException failure) {
        String path = failure.path().orElse(null);
        return causedBy(
                failure,
                is(failure, Errno.EACCES)
                        ? new AccessDeniedException(path, null, failure.reason())
                        : new FileSystemException(path, null, failure.reason()));
    }

    /** Hadoop's own words, which programs look for, and then the real reason if that is another. */
    static FileNotFoundException missing(Object path, HintIOException failure) {
        String reason = is(failure, Errno.ENOENT) ? "" : " (" + failure.reason() + ")";
        return causedBy(failure, new FileNotFoundException("File " + path + " does not exist" + reason));
    }

    static <E extends IOException> E causedBy(HintIOException cause, E failure) {
        failure.initCause(cause);
        return failure;
    }
}
