package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Sets permissions, owners and times as Hadoop does: on what a link leads to, keeping whatever is not given. */
final class Attributes {
    private static final int SET_ID_BITS = 06000;

    private Attributes() {}

    /** Makes no call if the mode is right already, since some mounts refuse every one. */
    static void setMode(BlockingNames storage, FileInfo file, int mode) throws IOException {
        // As chmod(1) does: a project's directories pass their group on through this bit.
        int wanted = mode | (file.kind() == FileInfo.Kind.DIRECTORY ? file.permissions() & SET_ID_BITS : 0);
        if (wanted != file.permissions()) {
            storage.run(io -> io.setPermissions(file.path(), wanted));
        }
    }

    static void setOwner(BlockingNames storage, FileInfo file, @Nullable String user, @Nullable String group)
            throws IOException {
        Path target = storage.behindLinks(file.path());
        storage.run(io ->
                io.setOwner(target, requireNonNullElse(user, file.owner()), requireNonNullElse(group, file.group())));
    }

    /** A negative time stays as it is. Hadoop passes on the JDK's exceptions here, except that for a missing file. */
    static void setTimes(BlockingNames storage, Path path, long modified, long accessed) throws IOException {
        if (modified < 0 && accessed < 0) {
            return;
        }
        Path target = storage.find(path) == null ? path : storage.behindLinks(path);
        HintIOException failure = storage.attempt(io -> io.stat(target)
                .flatMap(file -> io.setTimes(
                        target,
                        modified < 0 ? file.modified() : Instant.ofEpochMilli(modified),
                        accessed < 0 ? file.accessed() : Instant.ofEpochMilli(accessed))));
        if (failure != null) {
            throw Failures.is(failure, Errno.ENOENT) ? Failures.missing(path, failure) : Failures.asTheJdk(failure);
        }
    }
}
