package io.hintio.bridge.internal.cephfs;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.HintIOException;

/** Turns the library's results into hintio's errors. */
final class Results {
    /** {@code ESHUTDOWN}, which Ceph calls {@code EBLOCKLISTED}. */
    static final int EVICTED = -108;

    private Results() {}

    /** The result, unless it is a failure. */
    static int check(int result) {
        if (result < 0) {
            throw failure(result);
        }
        return result;
    }

    static boolean is(int result, Errno errno) {
        return result == -errno.number();
    }

    static HintIOException failure(int result) {
        if (result == EVICTED) {
            return new HintIOException(
                    ErrorClass.IO,
                    "the Ceph cluster has evicted this client (writes that were not synced may be lost,"
                            + " and only a new HintIO can connect again)",
                    Errno.ENOTCONN,
                    null);
        }
        return Errno.of(-result)
                .map(HintIOException::new)
                .orElseGet(() -> new HintIOException(ErrorClass.IO, "libcephfs reports error " + -result));
    }
}
