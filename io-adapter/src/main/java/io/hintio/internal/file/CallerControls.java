package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.DriverFile;
import reactor.core.publisher.Mono;

/**
 * The operations that only the blocking APIs use. Each runs alone: after the file's earlier operations, and before its
 * later ones.
 */
public final class CallerControls {
    private CallerControls() {}

    /** Lets the file work again after a failed write or sync. A {@code REPLACE} must remember them, to keep the old file. */
    public static void forgetFailures(OpenFile file) {
        if (!file.spec().has(Mode.REPLACE)) {
            file.faults.forgetFailures();
        }
    }

    /** Sends every later write to the end of the file. False if the driver cannot. */
    public static Mono<Boolean> appendFromNowOn(OpenFile file) {
        return Controls.operation(file, Operation.Kind.FENCE, "open", done -> {
                    DirectIo direct = file.directIo();
                    if (direct != null) {
                        direct.abandon("an append has no offset to align to");
                    }
                    ControlCall.make(file, "append", DriverFile::appendFromNowOn, done);
                })
                .thenReturn(true)
                .onErrorReturn(failure -> Failures.is(failure, Errno.EOPNOTSUPP), false);
    }

    /**
     * Tries to take a byte-range lock for the caller. If it gets the lock, it drops what this host has cached of the
     * file, so that the caller sees what the previous holder wrote.
     */
    public static Mono<Boolean> tryLock(OpenFile file, long offset, long length, boolean exclusive) {
        return Controls.operation(file, Operation.Kind.FENCE, "lock", done -> {
                    // hintio must stop locking this file. The system merges all locks of one descriptor, so releasing
                    // one of hintio's locks would also release the caller's lock on those bytes.
                    file.locks().leaveToCaller();
                    ControlCall.make(
                            file,
                            "lock",
                            (driver, completion) -> driver.tryLock(offset, length, exclusive, completion),
                            (granted, failure) -> {
                                if (granted == 0) {
                                    done.ended(0, failure);
                                } else {
                                    file.appendTurn().noteCallersLock(offset, length, true);
                                    CacheRefresh.ifNeeded(file, (ignored, stale) -> done.ended(1, stale));
                                }
                            });
                })
                .map(granted -> granted != 0);
    }

    public static Mono<Void> unlock(OpenFile file, long offset, long length) {
        return Controls.operation(file, Operation.Kind.FENCE, "unlock", done -> {
                    file.appendTurn().noteCallersLock(offset, length, false);
                    ControlCall.make(
                            file, "unlock", (driver, completion) -> driver.unlock(offset, length, completion), done);
                })
                .then();
    }
}
