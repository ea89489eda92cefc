package io.hintio.provider.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.Info;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import reactor.core.publisher.Mono;

/** Copies one file, link or directory, without its entries, by the default provider's rules. */
final class Copying {
    private static final int OWNER_BITS = 0700;
    private static final int OWNER_READS_AND_WRITES = 0600;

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
        if (!options.contains(COPY_ATTRIBUTES)) {
            create(source, from, target, old != null, from.permissions());
            return;
        }
        boolean followed = NameCalls.stat(source, false).kind() != from.kind();
        copyWithAttributes(followed ? source.toRealPath() : source, from, target, old != null);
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
     * Copies the source, which is not followed if it is a link. The copy is private until it has the source's access.
     * Like the JDK, this says nothing of attributes that it cannot keep, but it gives nobody access by dropping one.
     */
    static void copyWithAttributes(ProviderPath source, FileInfo from, ProviderPath target, boolean replace)
            throws IOException {
        FileAttributes attributes =
                requireNonNull(NameCalls.await(source.io().attributes(source.plain()), source, null));
        create(source, from, target, replace, (from.permissions() & OWNER_BITS) | OWNER_READS_AND_WRITES);
        HintIO io = target.io();
        Mono<Void> times = from.kind() == FileInfo.Kind.LINK
                ? Mono.empty()
                : io.setTimes(target.plain(), from.modified(), from.accessed()).onErrorComplete();
        try {
            NameCalls.await(times.then(io.setAccess(target.plain(), attributes)), target, null);
        } catch (IOException failure) {
            undo(failure, target);
            throw failure;
        }
    }

    /** It deletes an old target only after the source has proved readable. */
    private static void create(
            ProviderPath source, FileInfo from, ProviderPath target, boolean replace, int permissions)
            throws IOException {
        switch (from.kind()) {
            case FILE -> {
                // A descriptor that was kept open may be that of a file which has since been replaced.
                Info afresh = source.fileSystem().info.with("hintio_keep_open", "0");
                try (ChannelFile in = ChannelFile.open(source, new OpenOptions(afresh, List.of()))) {
                    deleteIf(replace, target);
                    copyBytes(in, permissions, target);
                }
            }
            case DIRECTORY -> {
                deleteIf(replace, target);
                NameCalls.createDirectory(target, permissions);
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
    }

    private static void copyBytes(ChannelFile in, int permissions, ProviderPath target) throws IOException {
        ChannelFile out = ChannelFile.open(
                target,
                new OpenOptions(
                        target.fileSystem().info,
                        List.of(WRITE, CREATE_NEW),
                        PosixFilePermissions.asFileAttribute(PermissionBits.toSet(permissions))));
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

    private static void deleteIf(boolean replace, ProviderPath target) throws IOException {
        if (replace) {
            NameCalls.delete(target);
        }
    }
}
