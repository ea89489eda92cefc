package io.hintio.hadoop.internal;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.jspecify.annotations.Nullable;

/** Turns hintio's failures into the exceptions that Hadoop's own local file system throws. */
public final class Failures {
    private Failures() {}

    /** A call that gives a value. */
    @FunctionalInterface
    public interface Call<T extends @Nullable Object> {
        T make() throws IOException;
    }

    /** A call that gives no value. */
    @FunctionalInterface
    public interface Change {
        void make() throws IOException;
    }

    /** Makes a call of hintio's, and throws the exception that Hadoop's callers expect. */
    public static <T> T checked(Call<T> call) throws IOException {
        try {
            return call.make();
        } catch (HintIOException failure) {
            throw of(failure);
        }
    }

    /** As {@link #checked}, for a call that gives no value. */
    public static void run(Change change) throws IOException {
        HintIOException failure = attempt(change);
        if (failure != null) {
            throw of(failure);
        }
    }

    /** Makes a call, and returns its failure instead of throwing it. Returns null if the call worked. */
    public static @Nullable HintIOException attempt(Change change) throws IOException {
        try {
            change.make();
            return null;
        } catch (HintIOException failure) {
            return failure;
        }
    }

    /**
     * Whether to report the failure as a missing file. Hadoop does so for a path that it may not examine, and so does
     * hintio. Hadoop also does so when the storage fails, but hintio reports an error then, because a job would
     * otherwise skip data.
     */
    public static boolean meansMissing(@Nullable Throwable failure) {
        return is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP, Errno.ENAMETOOLONG, Errno.EACCES);
    }

    public static boolean is(@Nullable Throwable failure, Errno... errnos) {
        Errno actual = failure instanceof HintIOException typed ? typed.errno().orElse(null) : null;
        for (Errno errno : errnos) {
            if (errno == actual) {
                return true;
            }
        }
        return false;
    }

    public static IOException of(Throwable cause) {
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

    /**
     * Converts the failure of an open. Like {@code java.io}, it uses one exception class for whatever is wrong with the
     * name.
     */
    public static IOException ofOpen(HintIOException failure) {
        return meansMissing(failure) || is(failure, Errno.EISDIR, Errno.EROFS, Errno.EPERM)
                ? causedBy(failure, new FileNotFoundException(failure.getMessage()))
                : of(failure);
    }

    /** For the calls in which Hadoop passes on what {@code java.nio.file} threw. */
    public static FileSystemException asTheJdk(HintIOException failure) {
        String path = failure.path().orElse(null);
        return causedBy(
                failure,
                is(failure, Errno.EACCES)
                        ? new AccessDeniedException(path, null, failure.reason())
                        : new FileSystemException(path, null, failure.reason()));
    }

    /**
     * Reports a missing file in Hadoop's own words, because programs search the message for them. If the real reason is
     * a different one, it follows those words.
     */
    public static FileNotFoundException missing(Object path, HintIOException failure) {
        String reason = is(failure, Errno.ENOENT) ? "" : " (" + failure.reason() + ")";
        return causedBy(failure, new FileNotFoundException("File " + path + " does not exist" + reason));
    }

    public static <E extends IOException> E causedBy(HintIOException cause, E failure) {
        failure.initCause(cause);
        return failure;
    }
}
