package io.hintio.hadoop;

import static io.hintio.hadoop.internal.SumNames.checksumOf;
import static java.util.Objects.requireNonNullElse;

import io.hintio.BlockingFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.hadoop.internal.Failures;
import io.hintio.hadoop.internal.SideBySide;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Opens files. Each open is tried first, and the names are looked at only after it has failed. */
final class Opens {
    private final Storage storage;
    private final Directories directories;

    Opens(Storage storage, Directories directories) {
        this.storage = storage;
        this.directories = directories;
    }

    BlockingFile existing(Path path, Modes modes, Info info) throws IOException {
        try {
            return BlockingFile.open(storage.io(), path, unlocked(modes), info);
        } catch (HintIOException failure) {
            throw Failures.is(failure, Errno.ENOENT) ? Failures.missing(path, failure) : Failures.ofOpen(failure);
        }
    }

    /**
     * Adds {@code UNIQUE_OPEN}, so that hintio does not lock around every call on NFS. Others may have the file open,
     * but that is safe: a Hadoop file has one writer, which only adds to it. An
     * appender makes no such promise, so that it takes turns with those on other hosts.
     */
    private static Modes unlocked(Modes modes) {
        return modes.toSet().contains(Mode.APPEND) ? modes : modes.and(Mode.UNIQUE_OPEN);
    }

    /** A file that is open for reading, with its checksums if it has any and they are to be verified. */
    record Reading(BlockingFile file, @Nullable SumReader sums) {}

    Reading forReading(Path path, Info info, Checksums checksums) throws IOException {
        if (!checksums.verifies() || path.getParent() == null) {
            return new Reading(existing(path, Mode.READ, info), null);
        }
        Checksums.settle(path);
        boolean local = storage.isLocal(path);
        @SuppressWarnings("NullAway") // it does not read a lambda's nullness from a type argument
        Failures.Call<@Nullable SumReader> opening = () -> checksums.open(path, info, local);
        SideBySide.Started<@Nullable SumReader> sums = SideBySide.start(local, opening);
        BlockingFile file = null;
        try {
            file = existing(path, Mode.READ, info);
            // Wait for the second open too. Later the name might lead to another file's sums.
            SumReader found = sums.join();
            if (found != null && file.isPipe()) {
                found.close();
                found = null;
            }
            return new Reading(file, found);
        } catch (IOException | RuntimeException failure) {
            SumReader unwanted = sums.await() ? sums.join() : null;
            IOUtils.cleanupWithLogger(null, unwanted == null ? null : unwanted::close);
            if (file != null) {
                Failures.attempt(file::close);
            }
            throw failure;
        }
    }

    /** Opens a file for writing, with the mode that Hadoop would give it and with no outdated checksum beside it. */
    HintOutputStream forWriting(Path path, Creation creation, Info info, FsPermission umask, Checksums checksums)
            throws IOException {
        Checksums.settle(path);
        Writer writer = new Writer(path, creation, info, umask);
        BlockingFile file = creation.appends() ? writer.append() : writer.create();
        try {
            OptionalInt mode = writer.appending ? OptionalInt.empty() : writer.ensureMode(file);
            SumWriter sums = null;
            // Appenders get no sums, since none of them knows what the others write.
            if (checksums.writes() && mode.isPresent() && !creation.appends()) {
                @SuppressWarnings("NullAway") // it does not read a lambda's nullness from a type argument
                Failures.Call<@Nullable BlockingFile> creating = () -> createChecksumFile(path, mode.getAsInt());
                sums = checksums.create(path, file.isLocal(), creating);
            } else if (!writer.directoryIsOwn) {
                checksums.outdate(path);
            }
            return new HintOutputStream(file, sums, creation.flags().contains(CreateFlag.SYNC_BLOCK));
        } catch (IOException failure) {
            try (file) {
                throw failure;
            }
        }
    }

    /**
     * Comes after the data's open, which may be refused because the name is taken. Gives null if the name leaves no room
     * for that of a checksum file.
     */
    private @Nullable BlockingFile createChecksumFile(Path data, int mode) throws IOException {
        Path path = checksumOf(data);
        BlockingFile file;
        try {
            file = createOrEmpty(path, mode);
        } catch (HintIOException failure) {
            if (Failures.is(failure, Errno.ENAMETOOLONG)) {
                return null;
            }
            throw Failures.ofOpen(failure);
        }
        try {
            setMode(file, path, mode);
            return file;
        } catch (IOException failure) {
            try (file) {
                throw failure;
            }
        }
    }

    /** The name is usually free, and on a server an exclusive create is the cheaper one: it needs no look at the name. */
    private BlockingFile createOrEmpty(Path path, int mode) throws IOException {
        Info info = withMode(Info.empty(), mode);
        try {
            return BlockingFile.open(
                    storage.io(), path, unlocked(Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE)), info, mode);
        } catch (HintIOException failure) {
            if (!Failures.is(failure, Errno.EEXIST)) {
                throw failure;
            }
            return BlockingFile.open(
                    storage.io(), path, unlocked(Mode.WRITE.and(Mode.CREATE, Mode.TRUNCATE)), info, mode);
        }
    }

    private static Info withMode(Info info, int mode) {
        return info.with("file_perm", "0" + Integer.toOctalString(mode & 0777));
    }

    /**
     * Sets the file's mode if it is not the wanted one. The umask may have taken bits away from a new file, and a file
     * that was overwritten still has its old mode. Returns false if it turns out to be no regular file.
     */
    private boolean setMode(BlockingFile file, Path path, int mode) throws IOException {
        if (file.permissionsAtOpen().equals(OptionalInt.of(mode))) {
            return true;
        }
        FileInfo found = Failures.checked(() -> storage.names().stat(path));
        // Hadoop would also change the mode of a device, such as /dev/null.
        if (found.kind() == FileInfo.Kind.FILE) {
            Attributes.setMode(storage, found, mode);
        }
        return found.kind() == FileInfo.Kind.FILE;
    }

    private final class Writer {
        private final Path path;
        private final Creation creation;
        private final Info info;
        private final int mode;
        private final int directoryMode;
        private final boolean modeIsChosen;

        boolean appending;

        /**
         * True if this call or this task made the directory, so that nobody else can have left a checksum file in it.
         */
        boolean directoryIsOwn;

        Writer(Path path, Creation creation, Info info, FsPermission umask) {
            FsPermission usual = FsPermission.getFileDefault();
            this.path = path;
            this.creation = creation;
            this.mode = requireNonNullElse(creation.permission(), usual)
                    .applyUMask(umask)
                    .toShort();
            this.directoryMode = FsPermission.getDirDefault().applyUMask(umask).toShort();
            this.modeIsChosen = mode != usual.applyUMask(umask).toShort();
            this.info = modeIsChosen ? withMode(info, mode) : info;
        }

        BlockingFile append() throws IOException {
            try {
                appending = true;
                return BlockingFile.open(storage.io(), path, unlocked(Mode.WRITE.and(Mode.APPEND)), info);
            } catch (HintIOException failure) {
                if (Failures.is(failure, Errno.ENOENT) && creation.flags().contains(CreateFlag.CREATE)) {
                    appending = false;
                    return createToAppend();
                }
                throw Failures.is(failure, Errno.EISDIR) ? Failures.of(failure) : Failures.ofOpen(failure);
            }
        }

        private BlockingFile createToAppend() throws IOException {
            try {
                return create();
            } catch (FileAlreadyExistsException anotherWasFirst) {
                appending = true;
                return existing(path, Mode.WRITE.and(Mode.APPEND), info);
            }
        }

        BlockingFile create() throws IOException {
            Path parent = requireNonNullElse(path.getParent(), path);
            boolean ofTask = JobPaths.belongsToOneTask(path);
            directoryIsOwn = ofTask && directories.wasMadeHere(parent);
            // Only this task writes below its own directory. If the task made the grandparent but not the parent, the
            // parent is missing. Making it first saves an open that would fail.
            boolean parentIsMissing = ofTask && !directoryIsOwn && directories.wasMadeHere(parent.getParent());
            if (parentIsMissing && creation.makesParents()) {
                makeParent(parent);
            }
            try {
                return open(path);
            } catch (HintIOException failure) {
                try {
                    return recover(parent, failure);
                } catch (HintIOException again) {
                    throw Failures.ofOpen(again);
                }
            }
        }

        private BlockingFile recover(Path parent, HintIOException failure) throws IOException {
            if (Failures.is(failure, Errno.EEXIST) && storage.find(path) == null) {
                // The name is a link whose target is missing. Create the target, as Hadoop does.
                return open(storage.behindLinks(path));
            }
            if (!Failures.meansMissing(failure) || !creation.makesParents()) {
                throw failure;
            }
            makeParent(parent);
            return open(path);
        }

        private void makeParent(Path parent) throws IOException {
            Directories.Outcome outcome = directories.make(parent, directoryMode, directoryMode);
            if (outcome == Directories.Outcome.REFUSED) {
                throw new IOException("Mkdirs failed to create " + parent);
            }
            directoryIsOwn = outcome == Directories.Outcome.MADE;
        }

        private BlockingFile open(Path name) throws IOException {
            return BlockingFile.open(storage.io(), name, unlocked(creation.creatingModes()), info, mode);
        }

        /** Returns the mode that the file then has, or nothing for a pipe or a device. */
        OptionalInt ensureMode(BlockingFile file) throws IOException {
            if (file.isPipe()) {
                return OptionalInt.empty();
            }
            if (!modeIsChosen && !file.permissionsAtOpen().equals(OptionalInt.of(mode)) && isHinted(file)) {
                FileInfo found = Failures.checked(() -> storage.names().stat(path));
                return found.kind() == FileInfo.Kind.FILE ? OptionalInt.of(found.permissions()) : OptionalInt.empty();
            }
            return setMode(file, path, mode) ? OptionalInt.of(mode) : OptionalInt.empty();
        }

        /** The hint file_perm takes the place of Hadoop's default. */
        private static boolean isHinted(BlockingFile file) {
            return file.hints()
                    .get("file_perm")
                    .filter(hint -> hint.source() != Hint.Source.DEFAULT && hint.status() == Hint.Status.APPLIED)
                    .isPresent();
        }
    }
}
