package io.hintio.provider.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.hintio.core.Errno;
import io.hintio.core.ErrorClass;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;

/** Moves a file, link or directory by the default provider's rules: a rename, or between mounts a copy and a delete. */
final class Moving {
    private Moving() {}

    static void move(ProviderPath source, ProviderPath target, CopyOption... options) throws IOException {
        boolean atomic = false;
        boolean replace = false;
        for (CopyOption option : options) {
            if (option.equals(ATOMIC_MOVE)) {
                atomic = true;
            } else if (option.equals(REPLACE_EXISTING)) {
                replace = true;
            } else if (!option.equals(NOFOLLOW_LINKS)) {
                throw new UnsupportedOperationException(option + " is not supported");
            }
        }
        BufferedChannels.flushBeforePublishing(source);
        if (atomic) {
            if (!rename(source, target, true)) {
                throw new AtomicMoveNotSupportedException(source.toString(), target.toString(), Errno.EXDEV.text());
            }
            return;
        }
        FileInfo from = NameCalls.examine(source, false);
        FileInfo old = NameCalls.find(target, false);
        if (old != null && old.identity().equals(from.identity())) {
            return;
        }
        if (old != null && !replace) {
            throw new FileAlreadyExistsException(target.toString());
        }
        // A rename replaces a file with a file in one step, so the name is never missing. If either side is a
        // directory, the target has to be deleted first. So does a target that has other hard links: after a rename
        // over it, ceph-fuse 16 reports those other names as missing.
        boolean inTheWay = old != null && (isDirectory(old) || isDirectory(from) || old.links() > 1);
        if (inTheWay) {
            NameCalls.delete(target);
        }
        if (!rename(source, target, replace)) {
            moveToOtherMount(source, from, target, old != null && !inTheWay);
        }
    }

    /** Renames the file. Returns false, and does nothing, if the names are on different mounts. */
    private static boolean rename(ProviderPath source, ProviderPath target, boolean replace) throws IOException {
        try {
            if (replace) {
                source.names().rename(source.plain(), target.plain());
            } else {
                source.names().renameIfAbsent(source.plain(), target.plain());
            }
            return true;
        } catch (HintIOException failure) {
            if (JdkExceptions.is(failure, Errno.EXDEV)) {
                return false;
            }
            if (!replace && failure.errorClass() == ErrorClass.UNSUPPORTED_OPERATION) {
                // This storage cannot refuse a taken name atomically. The caller has just seen that the name is free,
                // and the default provider checks no more than that, so use a plain rename.
                return rename(source, target, true);
            }
            throw JdkExceptions.ofName(failure, source, target);
        }
    }

    private static void moveToOtherMount(ProviderPath source, FileInfo from, ProviderPath target, boolean replace)
            throws IOException {
        if (isDirectory(from)) {
            try (DirectoryStream<Path> entries = Listing.open(source, entry -> true)) {
                if (entries.iterator().hasNext()) {
                    throw new DirectoryNotEmptyException(source.toString());
                }
            }
        }
        if (from.kind() == FileInfo.Kind.OTHER) {
            JdkCalls.moveSpecial(source, target);
            return;
        }
        Copying.copyWithAttributes(source, from, target, replace);
        try {
            NameCalls.delete(source);
        } catch (IOException failure) {
            // The source may be gone although its delete failed, and the copy is then the only one.
            throw NameCalls.find(source, false) == null ? failure : Copying.undo(failure, target);
        }
    }

    private static boolean isDirectory(FileInfo file) {
        return file.kind() == FileInfo.Kind.DIRECTORY;
    }
}
