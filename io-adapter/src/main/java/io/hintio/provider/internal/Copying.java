package io.hintio.provider.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.hintio.BlockingFile;
import io.hintio.core.FileAttributes;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Copies one file, link or directory, without its entries, by the default provider's rules. */
final class Copying {
    private static final int SET_ID_BITS = 06000;
    private static final int OWNER_BITS = 0700;
    private static final int OWNER_READS_AND_WRITES = 0600;

    private Copying() {}

    static void copy(ProviderPath source, ProviderPath target, CopyOption... given) throws IOException {
        List<CopyOption> options = List.of(given);
        for (CopyOption option : options) {
            if (!option.equals(REPLACE_EXISTING) && !option.equals(COPY_ATTRIBUTES) && !option.equals(NOFOLLOW_LINKS)) {
                throw new UnsupportedOperationException(option + " is not supported");
            }
        }
        FileInfo from = NameCalls.examine(source, !options.contains(NOFOLLOW_LINKS));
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
        copyWith(followed ? attributesBehind(source, from) : attributesOf(source), source, from, target, old != null);
    }

    /** As {@link #copyWith}, with the source's own attributes. It is not followed if it is a link. */
    static void copyWithAttributes(ProviderPath source, FileInfo from, ProviderPath target, boolean replace)
            throws IOException {
        copyWith(attributesOf(source), source, from, target, replace);
    }

    private static FileAttributes attributesOf(ProviderPath source) throws IOException {
        try {
            return source.names().attributes(source.plain());
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, source, null);
        }
    }

    /** A link in {@code /proc} may lead to a file that has no name. Whether that has an ACL is then unknown. */
    private static FileAttributes attributesBehind(ProviderPath link, FileInfo found) throws IOException {
        try {
            return attributesOf(link.toRealPath());
        } catch (NoSuchFileException nameless) {
            return new FileAttributes(found, Map.of(), Set.of("system.posix_acl_access"));
        }
    }

    /**
     * The copy is private until it has this access. Like the JDK, this says nothing of attributes that it cannot keep, but
     * it gives nobody access by dropping one.
     */
    private static void copyWith(
            FileAttributes attributes, ProviderPath source, FileInfo from, ProviderPath target, boolean replace)
            throws IOException {
        create(source, from, target, replace, (from.permissions() & OWNER_BITS) | OWNER_READS_AND_WRITES);
        if (from.kind() != FileInfo.Kind.LINK) {
            copyTimes(from, target);
        }
        try {
            target.names().setAccess(target.plain(), attributes);
        } catch (HintIOException failure) {
            throw undo(JdkExceptions.ofName(failure, target, null), target);
        }
    }

    private static void copyTimes(FileInfo from, ProviderPath target) {
        try {
            target.names().setTimes(target.plain(), from.modified(), from.accessed());
        } catch (HintIOException notKept) {
            // The JDK, too, keeps a copy whose times it cannot set.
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
                try (BlockingFile in = BlockingFile.openUnbuffered(
                        source.fileSystem().io, source.plain(), Mode.READ.and(Mode.UNIQUE_OPEN), afresh)) {
                    deleteIf(replace, target);
                    copyBytes(in, permissions, target);
                } catch (HintIOException failure) {
                    throw JdkExceptions.ofName(failure, source, null);
                }
            }
            case DIRECTORY -> {
                deleteIf(replace, target);
                NameCalls.createDirectory(target, permissions & ~SET_ID_BITS);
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

    private static void copyBytes(BlockingFile in, int permissions, ProviderPath target) throws IOException {
        Modes modes = Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE, Mode.UNIQUE_OPEN);
        Info info = OpenOptions.withPermissions(target.fileSystem().info, permissions)
                .with("hintio_buffering", "disable");
        BlockingFile out;
        try {
            out = BlockingFile.open(target.fileSystem().io, target.plain(), modes, info, permissions);
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, target, null);
        }
        try (out) {
            // As a stream, since the JDK's copy makes no holes: a program may count on the space that its zeros hold.
            AtomicLong written = new AtomicLong();
            in.copyTo(bytes -> out.write(written.getAndAdd(bytes.remaining()), bytes), count -> {});
        } catch (HintIOException failure) {
            throw undo(JdkExceptions.ofName(failure, target, null), target);
        } catch (RuntimeException failure) {
            throw undo(failure, target);
        }
    }

    /** Removes a copy that must not stay after this failure, and returns the failure. */
    static <T extends Exception> T undo(T failure, ProviderPath copy) {
        try {
            NameCalls.delete(copy);
        } catch (IOException second) {
            failure.addSuppressed(second);
        }
        return failure;
    }

    private static void deleteIf(boolean replace, ProviderPath target) throws IOException {
        if (replace) {
            NameCalls.delete(target);
        }
    }
}
