package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Sets permissions, owners and times as Hadoop does. It follows a link to its target, and keeps each value that the
 * caller did not give.
 */
final class Attributes {
    private static final int SET_ID_BITS = 06000;

    private Attributes() {}

    /** Sets the mode. If the mode is right already, it makes no call, because some mounts refuse every chmod. */
    static void setMode(Storage storage, FileInfo file, int mode) throws IOException {
        // Keep a directory's set-ID bits, as chmod(1) does. A project's directories rely on the set-group-ID bit to
        // pass their group on to new files.
        int wanted = mode | (file.kind() == FileInfo.Kind.DIRECTORY ? file.permissions() & SET_ID_BITS : 0);
        if (wanted != file.permissions()) {
            asFarAsKept(() -> storage.names().setPermissions(file.path(), wanted));
        }
    }

    static void setOwner(Storage storage, FileInfo file, @Nullable String user, @Nullable String group)
            throws IOException {
        Path target = storage.behindLinks(file.path());
        asFarAsKept(() -> storage.names()
                .setOwner(target, requireNonNullElse(user, file.owner()), requireNonNullElse(group, file.group())));
    }

    /** Like Hadoop, this passes over a change that the system accepts and the mount does not keep, as on SMB. */
    private static void asFarAsKept(Failures.Change change) throws IOException {
        HintIOException failure = Failures.attempt(change);
        if (failure != null
                && (failure.errorClass() != ErrorClass.UNSUPPORTED_OPERATION
                        || failure.errno().isPresent())) {
            throw Failures.of(failure);
        }
    }

    /**
     * Sets the times, and keeps the old value of one that is negative. Like Hadoop, it throws Hadoop's exception for a
     * missing file, and the JDK's exception for any other failure.
     */
    static void setTimes(Storage storage, Path path, long modified, long accessed) throws IOException {
        if (modified < 0 && accessed < 0) {
            return;
        }
        Path target = storage.find(path) == null ? path : storage.behindLinks(path);
        try {
            FileInfo file = storage.names().stat(target);
            storage.names()
                    .setTimes(
                            target,
                            modified < 0 ? file.modified() : Instant.ofEpochMilli(modified),
                            accessed < 0 ? file.accessed() : Instant.ofEpochMilli(accessed));
        } catch (HintIOException failure) {
            throw Failures.is(failure, Errno.ENOENT) ? Failures.missing(path, failure) : Failures.asTheJdk(failure);
        }
    }
}
