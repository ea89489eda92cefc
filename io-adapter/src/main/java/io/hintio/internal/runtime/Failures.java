package io.hintio.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;

/** Turns what the JDK throws into hintio's errors, so that one condition has one class on every driver. */
public final class Failures {
    private static final String STALE = ": another host has deleted or replaced the file or one of its directories";

    private Failures() {}

    /** The failure as a {@link HintIOException}, with the errno where the exception tells it. */
    public static HintIOException of(Throwable failure) {
        if (failure instanceof HintIOException typed) {
            return typed;
        }
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof UncheckedIOException)) {
            return of(cause);
        }
        if (failure instanceof InvalidPathException invalid) {
            // Apart from NUL and broken text, only the locale makes the JDK refuse a name.
            String name = invalid.getInput();
            String reason = name.contains("\0") || !UTF_8.newEncoder().canEncode(name)
                    ? invalid.getReason()
                    : "the locale cannot spell this name; use one that can, such as LC_ALL=C.UTF-8";
            return new HintIOException(ErrorClass.BAD_FILE, reason, null, failure);
        }
        if (failure instanceof RejectedExecutionException) {
            return new HintIOException(ErrorClass.CLOSED, "the event loop has shut down", null, failure);
        }
        return errnoOf(failure)
                .map(errno ->
                        new HintIOException(errno.errorClass(), new HintIOException(errno).reason(), errno, failure))
                .orElseGet(() -> new HintIOException(ErrorClass.IO, failure.toString(), null, failure));
    }

    /** Whether a system call failed with one of these errors. */
    public static boolean is(Throwable failure, Errno... errnos) {
        // A missing name is an everyday answer, so it is not worth a second exception with its stack trace.
        Optional<Errno> errno = failure instanceof FileSystemException
                ? errnoOf(failure)
                : of(failure).errno();
        return errno.isPresent() && Arrays.asList(errnos).contains(errno.get());
    }

    /** The failure with its operation and path, unless it has them already. */
    public static HintIOException during(String operation, String path, Throwable failure) {
        HintIOException typed = of(failure);
        return typed.operation().isPresent() ? typed : explained(typed).during(operation, path);
    }

    /** The failure, with what its errno means to a user where the system's text does not say. */
    public static HintIOException explained(HintIOException failure) {
        boolean bare = failure.errno().orElse(null) == Errno.ESTALE
                && failure.reason().contains(Errno.ESTALE.text())
                && !failure.reason().contains(STALE);
        return bare ? failure.withReason(failure.reason() + STALE) : failure;
    }

    private static Optional<Errno> errnoOf(Throwable failure) {
        if (failure instanceof NoSuchFileException) {
            return Optional.of(Errno.ENOENT);
        } else if (failure instanceof AccessDeniedException) {
            return Optional.of(Errno.EACCES);
        } else if (failure instanceof FileAlreadyExistsException) {
            return Optional.of(Errno.EEXIST);
        } else if (failure instanceof NotDirectoryException) {
            return Optional.of(Errno.ENOTDIR);
        } else if (failure instanceof DirectoryNotEmptyException) {
            return Optional.of(Errno.ENOTEMPTY);
        }
        // For the rest the JDK keeps only the text of strerror.
        String text = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        if (text == null || !(failure instanceof IOException)) {
            return Optional.empty();
        }
        if (text.contains("NOFOLLOW_LINKS")) {
            return Optional.of(Errno.ELOOP);
        }
        return Errno.ofMessage(text);
    }

    /** Runs a callback. What it throws must not reach the thread's other work, where it would stall other files. */
    public static void guarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable thrown) {
            Logs.of(Failures.class).error("A callback threw", thrown);
        }
    }

    /** Runs the clean-up after a failure, and gives that failure to throw. A second one is attached to it. */
    @SuppressWarnings("ReferenceEquality") // an exception cannot suppress itself
    public static <F extends Throwable> F after(Work.Task cleanUp, F failure) {
        try {
            cleanUp.perform();
        } catch (IOException | RuntimeException later) {
            if (later != failure) {
                failure.addSuppressed(later);
            }
        }
        return failure;
    }

    public static HintIOException instanceClosed() {
        return new HintIOException(ErrorClass.CLOSED, "this HintIO is closed");
    }
}
