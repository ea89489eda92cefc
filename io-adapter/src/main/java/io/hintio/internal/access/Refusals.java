package io.hintio.internal.access;

import io.hintio.core.Errno;
import io.hintio.internal.runtime.Failures;

/** Tells an attribute that this user or this storage cannot have from storage that has failed. */
final class Refusals {
    private Refusals() {}

    /** A failure without an errno counts, since an unknown account and a value that is too long have none here. */
    static boolean includes(Throwable failure) {
        return Failures.of(failure).errno().isEmpty()
                || Failures.is(
                        failure,
                        Errno.EPERM,
                        Errno.EACCES,
                        Errno.EINVAL,
                        Errno.EOPNOTSUPP,
                        Errno.ENOSYS,
                        Errno.ENOSPC,
                        Errno.EDQUOT);
    }
}
