package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.mount.NameCall;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file's data durable. If the open may have created the file, the first sync also makes its directory entry
 * durable. As in MPI-IO, a sync also lets this host see what other hosts have synced.
 */
final class Sync extends Operation {
    private @Nullable HintIOException reportedBefore;

    Sync(OpenFile file) {
        super(file, Kind.AFTER_WRITES, "sync", 0, 0);
    }

    @Override
    void queued() {
        reportedBefore = file.faults.lastWriteFailure();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // the question is whether another write has failed since
    protected void start() {
        if (file.spec().has(Mode.READ)) {
            throw OpenFile.readOnlyFailure();
        }
        HintIOException latest = file.faults.lastWriteFailure();
        HintIOException covered = latest == reportedBefore ? null : latest;
        flushToStorage(file, (ignored, failure) -> {
            if (failure != null || covered != null) {
                end(0, failure != null ? failure : covered);
            } else {
                CacheRefresh.ifNeeded(file, this::end);
            }
        });
    }

    static void flushToStorage(OpenFile file, Outcome outcome) {
        Outcome breaking = (ignored, failure) -> {
            HintIOException named =
                    failure == null ? null : Failures.during("sync", file.spec().name(), failure);
            if (named != null) {
                file.faults.syncFailed(named);
            }
            outcome.ended(0, named);
        };
        boolean regular = file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
        file.counters().syncs++;
        ControlCall.make(file, "sync", DriverFile::sync, (ignored, failure) -> {
            if (!regular && failure != null && Failures.is(failure, Errno.EINVAL)) {
                // A pipe or a device such as /dev/null has nothing to make durable.
                outcome.ended(0, null);
            } else if (failure != null || !file.spec().mayHaveCreated() || file.directorySynced) {
                breaking.ended(0, failure);
            } else {
                file.directorySynced = true;
                ControlCall.makeByPath(
                        file, "sync the directory of", completion -> syncDirectory(file, completion), breaking);
            }
        });
    }

    private static void syncDirectory(OpenFile file, Completion completion) {
        file.spec().mount().count(NameCall.SYNC_DIRECTORY, 1);
        file.resources().blocking().complete(completion, () -> {
            try {
                file.spec().driver().syncDirectory(file.spec().location().directory());
            } catch (IOException | HintIOException failure) {
                // Once the directory is moved or deleted, the name that the open made is gone and needs no sync.
                if (!Failures.is(failure, Errno.ENOENT, Errno.ENOTDIR, Errno.ELOOP)) {
                    throw failure;
                }
            }
            return 0;
        });
    }
}
