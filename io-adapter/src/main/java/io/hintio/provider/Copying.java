package io.hintio.provider;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.hintio.HintIO;
import io.hintio.core.FileInfo;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Copies one file, link or directory, without its entries, by the default provider's rules. */
final class Copying {
    private Copying() {}

    static void copy(ProviderPath source, ProviderPath target, CopyOption... given) throws IOException {
        List<CopyOption> options = supported(given, REPLACE_EXISTING, COPY_ATTRIBUTES, NOFOLLOW_LINKS);
        FileInfo from = NameCalls.currentStat(source, !options.contains(NOFOLLOW_LINKS));
        FileInfo old = NameCalls.find(target, false);
        if (old != null && old.identity().equals(from.identity())) {
            return;
        }
        if (old != null && !options.contains(REPLACE_EXISTING)) {
            throw new FileAlreadyExistsException(target.toString());
        }
        copy(source, from, target, old != null, options.contains(COPY_ATTRIBUTES));
    }

    static List<CopyOption> supported(CopyOption[] given, CopyOption... known) {
        List<CopyOption> options = List.of(given);
        for (CopyOption option : options) {
            if (!List.of(known).contains(option)) {
                throw new UnsupportedOperationException(option + " is not supported");
            }
        }
        return options;
    }

    /**
     * Copies the source, whose attributes are {@code from}. It deletes an old target only after the source has proved
     * readable.
     */
    static void copy(ProviderPath source, FileInfo from, ProviderPath target, boolean replace, boolean withAttributes)
            throws IOException {
        switch (from.kind()) {
            case FILE -> {
                try (ChannelFile in = ChannelFile.open(source, new OpenOptions(source.fileSystem().info, List.of()))) {
                    deleteIf(replace, target);
                    copyBytes(in, from, target);
                }
            }
            case DIRECTORY -> {
                deleteIf(replace, target);
                NameCalls.createDirectory(target, from.permissions());
            }
            case LINK -> {
                ProviderPath linkTarget = NameCalls.readLink(source);
                deleteIf(replace, target);
                NameCalls.createSymbolicLink(target, linkTarget);
            }
            case OTHER -> {
                deleteIf(replace, target);
                JdkCalls.copySpecial(source, target);
            }
        }
        if (withAttributes) {
            copyAttributes(source, from, target);
        }
    }

    private static void copyBytes(ChannelFile in, FileInfo from, ProviderPath target) throws IOException {
        ChannelFile out = ChannelFile.open(
                target,
                new OpenOptions(
                        target.fileSystem().info,
                        List.of(WRITE, CREATE_NEW),
                        PosixFilePermissions.asFileAttribute(PermissionBits.toSet(from.permissions()))));
        try (out) {
            NameCalls.await(out.unbuffered().write(0, in.unbuffered().scan(buffer -> buffer)), target, null);
        } catch (IOException | RuntimeException failure) {
            undo(failure, target);
            throw failure;
        }
    }

    /** Removes a copy that must not stay, after a failure. */
    static void undo(Exception failure, ProviderPath copy) {
        try {
            NameCalls.delete(copy);
        } catch (IOException second) {
            failure.addSuppressed(second);
        }
    }

    private static void copyAttributes(ProviderPath source, FileInfo from, ProviderPath target) throws IOException {
        HintIO io = target.io();
        boolean sameOwner =
                attempt(() -> NameCalls.await(io.setOwner(target.plain(), from.owner(), from.group()), target, null));
        if (from.kind() == FileInfo.Kind.LINK) {
            return;
        }
        if (from.kind() != FileInfo.Kind.OTHER) {
            attempt(() -> JdkCalls.copyUserAttributes(source, target));
        }
        // A set-user-ID bit must not pass to another owner.
        int permissions = from.permissions() & (sameOwner ? 07777 : 0777);
        attempt(() -> NameCalls.await(io.setPermissions(target.plain(), permissions), target, null));
        attempt(() -> NameCalls.await(io.setTimes(target.plain(), from.modified(), from.accessed()), target, null));
    }

    private interface Step {
        void run() throws IOException;
    }

    /**
     * Runs a step that may fail, and returns whether it worked. Like the JDK, a copy keeps only those attributes that
     * the user may set and that the storage supports.
     */
    private static boolean attempt(Step step) {
        try {
            step.run();
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private static void deleteIf(boolean replace, ProviderPath target) throws IOException {
        if (replace) {
            NameCalls.delete(target);
        }
    }
}
