package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.hadoop.internal.Failures;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.PathIOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a durable copy that keeps links, times and who may use each entry. A move to another mount makes this copy, and
 * then deletes the source.
 */
final class FaithfulCopy {
    private static final Logger LOG = LoggerFactory.getLogger(FaithfulCopy.class);
    private static final int OWNER_ONLY = 0700;
    private static final Info PRIVATE = Info.of("file_perm", "0600");

    /** A descriptor that was kept open may be that of a file which has since been replaced. */
    private static final Info NOT_KEPT_OPEN = Info.of("hintio_keep_open", "0");

    private FaithfulCopy() {}

    static void make(Storage storage, Path source, Path target) throws IOException {
        copy(storage, source, target);
        Failures.run(() -> storage.names().syncDirectory(requireNonNullElse(target.getParent(), target)));
    }

    private static void copy(Storage storage, Path source, Path target) throws IOException {
        FileAttributes attributes = Failures.checked(() -> storage.names().attributes(source));
        FileInfo entry = attributes.info();
        List<String> lost = new ArrayList<>();
        switch (entry.kind()) {
            case FILE -> lost.addAll(copyFile(storage, source, attributes, target));
            case DIRECTORY -> {
                Failures.run(() -> storage.names().createDirectory(target, OWNER_ONLY));
                for (Path child : childrenOf(storage, source)) {
                    copy(storage, child, target.resolve(child.getFileName()));
                }
                Failures.run(() -> storage.names().syncDirectory(target));
                lost.addAll(Failures.checked(() -> storage.names().setAccess(target, attributes)));
            }
            case LINK -> {
                Path link = Failures.checked(() -> storage.names().readLink(source));
                Failures.attempt(() -> storage.names().delete(target));
                Failures.run(() -> storage.names().createSymbolicLink(target, link));
                lost.addAll(Failures.checked(() -> storage.names().setAccess(target, attributes)));
            }
            case OTHER ->
                throw new PathIOException(source.toString(), "a pipe or a device cannot be moved to other storage");
        }
        if (Failures.attempt(() -> storage.names().setTimes(target, entry.modified(), entry.accessed())) != null) {
            lost.add("its times");
        }
        warn(source, lost);
    }

    /** Reads them all first, so that a deep tree does not keep a descriptor for each level. */
    private static List<Path> childrenOf(Storage storage, Path directory) throws IOException {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> names =
                Failures.checked(() -> storage.names().names(directory))) {
            Failures.run(() -> names.forEach(children::add));
        }
        return children;
    }

    /** For a copy that was made by other means. A pipe or a device that was written to stays as it is. */
    static void keepAccess(Storage storage, Path source, Path copy) throws IOException {
        FileAttributes attributes = Failures.checked(() -> storage.names().attributes(source));
        if (Failures.checked(() -> storage.names().lstat(copy)).kind()
                == attributes.info().kind()) {
            warn(source, Failures.checked(() -> storage.names().setAccess(copy, attributes)));
        }
    }

    private static void warn(Path source, List<String> lost) {
        if (!lost.isEmpty()) {
            LOG.warn("{} is moved without {}", source, String.join(", ", lost));
        }
    }

    /** Copies in mode {@code REPLACE}, so that a failure leaves the old target whole. Gives what could not be kept. */
    private static List<String> copyFile(Storage storage, Path source, FileAttributes attributes, Path target)
            throws IOException {
        HintIO io = storage.io();
        try (BlockingFile from = BlockingFile.open(io, source, Mode.READ, NOT_KEPT_OPEN)) {
            BlockingFile to = BlockingFile.open(io, target, Mode.WRITE.and(Mode.REPLACE, Mode.FRESH), PRIVATE);
            List<String> lost;
            try {
                from.copyTo(to, count -> {});
                lost = to.setAccess(attributes);
            } catch (RuntimeException | Error failure) {
                Failures.attempt(to::abort);
                throw failure;
            }
            to.close();
            return lost;
        } catch (HintIOException failure) {
            throw Failures.ofOpen(failure);
        }
    }
}
