package io.hintio.hadoop;

import static java.util.Objects.requireNonNullElse;

import io.hintio.BlockingFile;
import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.Hint;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.permission.FsPermission;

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
     * but that is safe: a Hadoop file has one writer, and its bytes never change once they are written. An
     * appender makes no such promise, so that it takes turns with those on other hosts.
     */
    private static Modes unlocked(Modes modes) {
        return modes.toSet().contains(Mode.APPEND) ? modes : modes.and(Mode.UNIQUE_OPEN);
    }

    /** Opens a file for writing, with the mode that Hadoop would give it and with no checksum left beside it. */
    BlockingFile forWriting(Path path, Creation creation, Info info, FsPermission umask, Checksums checksums)
            throws IOException {
        Writer writer = new Writer(path, creation, info, umask);
        BlockingFile file = creation.appends() ? writer.append() : writer.create();
        try {
            if (!writer.appending) {
                writer.ensureMode(file);
            }
            if (!writer.directoryIsOwn) {
                checksums.outdate(path);
            }
            return file;
        } catch (IOException failure) {
            try (file) {
                throw failure;
            }
        }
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
            this.info = modeIsChosen ? info.with("file_perm", "0" + Integer.toOctalString(mode)) : info;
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
            boolean ofTask = Checksums.belongsToOneTask(path);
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

        /**
         * Sets the file's mode if it is not the wanted one. The umask may have taken bits away from a new file, and a
         * file that was overwritten still has its old mode.
         */
        void ensureMode(BlockingFile file) throws IOException {
            if (file.isPipe()
                    || file.permissionsAtOpen().equals(OptionalInt.of(mode))
                    || (!modeIsChosen && isHinted(file))) {
                return;
            }
            FileInfo found = Failures.checked(() -> storage.names().stat(path));
            // Change only a regular file. Hadoop would also change the mode of a device, such as /dev/null.
            if (found.kind() == FileInfo.Kind.FILE) {
                Attributes.setMode(storage, found, mode);
            }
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
