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
import java.util.List;
import reactor.core.publisher.Mono;

/** Moves a file, link or directory by the default provider's rules: a rename, or between mounts a copy and a delete. */
final class Moving {
    private Moving() {}

    static void move(ProviderPath source, ProviderPath target, CopyOption... given) throws IOException {
        List<CopyOption> options = Copying.supported(given, ATOMIC_MOVE, REPLACE_EXISTING, NOFOLLOW_LINKS);
        if (options.contains(ATOMIC_MOVE)) {
            if (!rename(source, target, true)) {
                throw new AtomicMoveNotSupportedException(source.toString(), target.toString(), Errno.EXDEV.text());
            }
            return;
        }
        FileInfo from = NameCalls.currentStat(source, false);
        FileInfo old = NameCalls.find(target, false);
        if (old != null && old.identity().equals(from.identity())) {
            return;
        }
        if (old != null && !options.contains(REPLACE_EXISTING)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        // A rename replaces a file with a file in one step, so the name is never missing. If either side is a
        // directory, the target has to be deleted first. So does a target that has other hard links: after a rename
        // over it, ceph-fuse 16 reports those other names as missing.
        boolean inTheWay = old != null && (isDirectory(old) || isDirectory(from) || JdkCalls.hasOtherNames(target));
        if (inTheWay) {
            NameCalls.delete(target);
        }
        if (!rename(source, target, options.contains(REPLACE_EXISTING))) {
            moveToOtherMount(source, from, target, old != null && !inTheWay);
        }
    }

    /** Renames the file. Returns false, and does nothing, if the names are on different mounts. */
    private static boolean rename(ProviderPath source, ProviderPath target, boolean replace) throws IOException {
        Mono<Void> rename = source.io().rename(source.plain(), target.plain());
        try {
            NameCalls.await(
                    replace ? rename : source.io().renameIfAbsent(source.plain(), target.plain()), source, target);
            return true;
        } catch (IOException failure) {
            if (JdkExceptions.is(failure, Errno.EXDEV)) {
                return false;
            }
            if (!replace && isUnsupported(failure)) {
                // This storage cannot refuse a taken name atomically. The caller has just seen that the name is free,
                // and the default provider checks no more than that, so use a plain rename.
                return rename(source, target, true);
            }
            throw failure;
        }
    }

    private static boolean isUnsupported(IOException failure) {
        return failure.getCause() instanceof HintIOException typed
                && typed.errorClass() == ErrorClass.UNSUPPORTED_OPERATION;
    }

    private static void moveToOtherMount(ProviderPath source, FileInfo from, ProviderPath target, boolean replace)
            throws IOException {
        if (isDirectory(from)) {
            try (DirectoryStream<Path> entries = ProviderDirectoryStream.open(source, entry -> true)) {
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
            if (NameCalls.find(source, false) != null) {
                Copying.undo(failure, target);
            }
            throw failure;
        }
    }

    private static boolean isDirectory(FileInfo file) {
        return file.kind() == FileInfo.Kind.DIRECTORY;
    }
}
