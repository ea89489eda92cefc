package io.hintio.internal.file;

import io.hintio.core.Errno;
import io.hintio.core.HintIOException;
import io.hintio.core.Mode;
import io.hintio.internal.runtime.Failures;
import io.hintio.spi.Completion;
import io.hintio.spi.DriverFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Makes a file durable, and the first time its directory entry too. */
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
        flushToStorage(file, (ignored, failure) -> end(0, failure != null ? failure : covered));
    }

    static void flushToStorage(OpenFile file, Outcome outcome) {
        Outcome breaking = (ignored, failure) -> {
            HintIOException named =
                    failure == null ? null : Failures.during("sync", file.spec().name(), failure);
            if (named != null) {
                file.faults.breakFile(named);
            }
            outcome.ended(0, named);
        };
        boolean regular = file.descriptors().buffered().kind() == DriverFile.Kind.REGULAR;
        file.counters().syncs++;
        ControlCall.make(file, DriverFile::sync, (ignored, failure) -> {
            Path directory = file.spec().newEntryIn();
            if (!regular && failure != null && Failures.is(failure, Errno.EINVAL)) {
                // A pipe or a device such as /dev/null has nothing to make durable.
                outcome.ended(0, null);
            } else if (failure != null || directory == null || file.directorySynced) {
                breaking.ended(0, failure);
            } else {
                file.directorySynced = true;
                ControlCall.make(file, (driver, completion) -> syncDirectory(file, directory, completion), breaking);
            }
        });
    }

    private static void syncDirectory(OpenFile file, Path directory, Completion completion) {
        file.resources().blocking().complete(completion, () -> {
            file.spec().driver().syncDirectory(directory);
            return 0;
        });
    }
}
