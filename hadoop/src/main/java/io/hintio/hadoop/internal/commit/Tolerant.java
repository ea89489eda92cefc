package io.hintio.hadoop.internal.commit;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls whose failure the committer can bear. */
final class Tolerant {
    private static final Logger LOG = LoggerFactory.getLogger(Tolerant.class);

    private Tolerant() {}

    /** Returns false if the step failed with one of these errors. */
    static boolean unless(Failures.Change step, Errno... expected) throws IOException {
        HintIOException failure = Failures.attempt(step);
        if (failure != null && !Failures.is(failure, expected)) {
            throw failure;
        }
        return failure == null;
    }

    /** For a step whose failure a later step makes up for. Returns whether it worked. */
    static boolean quietly(Failures.Change step) {
        try {
            step.make();
            return true;
        } catch (IOException | HintIOException failure) {
            LOG.debug("A clean-up failed", failure);
            return false;
        }
    }

    /** For a clean-up whose failure leaves only hidden files, and so must not fail the job. */
    static void tidy(Failures.Change step) {
        try {
            unless(step, Errno.ENOENT);
        } catch (IOException | HintIOException failure) {
            LOG.warn("Hidden files of this job are left behind: {}", failure.getMessage());
        }
    }
}
