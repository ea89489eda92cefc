package io.hintio.internal.partner;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.internal.text.Logs;
import io.hintio.internal.runtime.Failures;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Removes the copies of deleted files. While a partner is out of reach, a tombstone on the owner's device keeps its
 * copy from being restored, and a later open that can reach the partner finishes the job.
 */
record Retirement(Primary primary, List<Partner> partners) {
    private static final Logger LOG = Logs.of(Retirement.class);

    /** The most earlier deletes that one open finishes, so that it does not spend long on other files. */
    private static final int MAX_TOMBSTONES_PER_OPEN = 256;

    private record Outcome(boolean everyPartnerAnswered, boolean hadCopy) {}

    /**
     * Runs the removal of the primary, and then removes the copies. A file that refuses to go keeps its seal and its
     * copies. If the file had either, it is no error that the primary is missing.
     */
    void around(Runnable removal) {
        AtomicReference<@Nullable HintIOException> failed = new AtomicReference<>();
        boolean hadSeal = primary.retireSealAfter(() -> failed.set(failureOf(removal)));
        Outcome outcome = retire(primary.name());
        if (!hadSeal && !partners.isEmpty() && !outcome.everyPartnerAnswered) {
            primary.writeTombstone();
        }
        HintIOException failure = failed.get();
        if (failure != null && !(Failures.is(failure, Errno.ENOENT) && (hadSeal || outcome.hadCopy))) {
            throw failure;
        }
    }

    /** Throws the failure instead if the file is still there. */
    private @Nullable HintIOException failureOf(Runnable removal) {
        try {
            removal.run();
            return null;
        } catch (HintIOException failure) {
            if (primary.isRegularFile()) {
                throw failure;
            }
            return failure;
        }
    }

    /** Removes the copies that earlier deletes on this device had to leave behind, starting with this file's. */
    void catchUp() {
        if (!partners.isEmpty()
                && partners.stream().allMatch(Partner::reachable)
                && primary.reserved().hasTombstones()) {
            retireIfPending(primary.name());
            primary.reserved()
                    .tombstones(MAX_TOMBSTONES_PER_OPEN)
                    .map(CopyHeader::name)
                    .filter(name -> !name.equals(primary.name()))
                    .forEach(this::retireIfPending);
        }
    }

    /** A file that was written again meanwhile has no tombstone any more, and its new copy must stay. */
    private void retireIfPending(String name) {
        if (primary.storage().exists(primary.reserved().tombstone(name))) {
            retire(name);
        }
    }

    private Outcome retire(String name) {
        boolean everyPartnerAnswered = !partners.isEmpty();
        boolean hadCopy = false;
        for (Partner partner : partners) {
            try {
                hadCopy |= partner.retire(name);
            } catch (HintIOException failure) {
                LOG.debug("the copy of {} stays for now", name, failure);
                everyPartnerAnswered = false;
            }
        }
        if (everyPartnerAnswered) {
            primary.storage().discard(primary.reserved().tombstone(name));
        }
        return new Outcome(everyPartnerAnswered, hadCopy);
    }
}
