package io.hintio.cli.copy;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;
import java.util.function.Predicate;

/** Tests for the failures that a copy expects. */
final class Errors {
    static final Predicate<Throwable> MISSING = failure -> failure instanceof HintIOException known
            && known.errno().filter(Errno.ENOENT::equals).isPresent();

    static final Predicate<Throwable> TAKEN =
            failure -> failure instanceof HintIOException known && known.errorClass() == ErrorClass.FILE_EXISTS;

    static final Predicate<Throwable> UNSUPPORTED = failure ->
            failure instanceof HintIOException known && known.errorClass() == ErrorClass.UNSUPPORTED_OPERATION;

    private Errors() {}
}
