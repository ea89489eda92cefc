package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.PathIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a durable copy that keeps links, modes and times. A move to another mount makes this copy, and then deletes the
 * source.
 */
final class FaithfulCopy {
    private static final Logger LOG = LoggerFactory.getLogger(FaithfulCopy.class);
    private static final int OWNER_ONLY = 0700;

    private FaithfulCopy() {}

    static void make(BlockingNames storage, FileInfo entry, Path target) throws IOException {
        copy(storage, entry, target);
        storage.run(io -> io.syncDirectory(requireNonNullElse(target.getParent(), target)));
    }

    private static void copy(BlockingNames storage, FileInfo entry, Path target) throws IOException {
        Path source = entry.path();
        switch (entry.kind()) {
            case FILE -> copyBytes(storage, source, target);
            case DIRECTORY -> {
                storage.run(io -> io.createDirectory(target, OWNER_ONLY));
                for (FileInfo child : storage.entries(source)) {
                    copy(storage, child, target.resolve(child.path().getFileName()));
                }
                storage.run(io -> io.syncDirectory(target));
            }
            case LINK -> {
                Path link = storage.get(io -> io.readLink(source));
                storage.attempt(io -> io.delete(target));
                storage.run(io -> io.createSymbolicLink(target, link));
                return;
            }
            case OTHER ->
                throw new PathIOException(source.toString(), "a pipe or a device cannot be moved to other storage");
        }
        HintIOException refused = storage.attempt(io -> io.setTimes(target, entry.modified(), entry.accessed())
                .then(io.setPermissions(
                        target, entry.permissions() & (entry.kind() == FileInfo.Kind.FILE ? 0777 : 07777))));
        if (refused != null) {
            LOG.warn("A moved file has not kept its times or its mode: {}", refused.getMessage());
        }
    }

    /** Copies in mode {@code REPLACE}, so that a failure leaves the old target whole. */
    private static void copyBytes(BlockingNames storage, Path source, Path target) throws IOException {
        Info unreadable = Info.of("file_perm", "0600");
        HintIOException failure = storage.attempt(io -> io.withFile(
                        source,
                        Mode.READ,
                        from -> io.withFile(
                                target,
                                Mode.WRITE.and(Mode.REPLACE),
                                unreadable,
                                to -> to.write(0, from.scan(bytes -> bytes))))
                .then());
        if (failure != null) {
            throw Failures.ofOpen(failure);
        }
    }
}
