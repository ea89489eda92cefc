package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** hintio's calls about names, made on the caller's thread and failing as the default provider's do. */
final class NameCalls {
    /** From Java 25 on, the calls that only examine a name take one below a file for missing. */
    private static final boolean BELOW_A_FILE_IS_MISSING = Runtime.version().feature() >= 25;

    private NameCalls() {}

    /** Examines a file. The size may not yet include bytes that a channel has buffered; see {@link #currentStat}. */
    static FileInfo stat(ProviderPath path, boolean followLink) throws IOException {
        try {
            return followLink ? path.names().stat(path.plain()) : path.names().lstat(path.plain());
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, path, null);
        }
    }

    /** As {@link #stat}, after this JVM's channels have written what they had gathered for the file. */
    static FileInfo currentStat(ProviderPath path, boolean followLink) throws IOException {
        FileInfo found = stat(path, followLink);
        return BufferedChannels.exist() && BufferedChannels.flush(found.identity()) ? stat(path, followLink) : found;
    }

    /** As {@link #currentStat}, to read attributes, to test for a name, or for the source of a copy or a move. */
    static FileInfo examine(ProviderPath path, boolean followLink) throws IOException {
        try {
            return currentStat(path, followLink);
        } catch (IOException failure) {
            throw BELOW_A_FILE_IS_MISSING && JdkExceptions.is(failure, Errno.ENOTDIR)
                    ? JdkExceptions.retyped(failure, new NoSuchFileException(path.toString()))
                    : failure;
        }
    }

    static boolean followsLinks(LinkOption... options) {
        boolean follows = true;
        for (LinkOption option : options) {
            follows &= !option.equals(LinkOption.NOFOLLOW_LINKS);
        }
        return follows;
    }

    /** Has this JVM's channels write what they have gathered for the file, if it exists. */
    static void flushWriters(ProviderPath path) {
        FileInfo found = BufferedChannels.exist() ? find(path, true) : null;
        if (found != null) {
            BufferedChannels.flush(found.identity());
        }
    }

    /** Examines a file, and returns null on a failure. The caller's next call on that name will report the failure. */
    static @Nullable FileInfo find(ProviderPath path, boolean followLink) {
        try {
            return stat(path, followLink);
        } catch (IOException unreachable) {
            return null;
        }
    }

    /** The other path may be the default provider's, since both name the same files. */
    static boolean isSameFile(ProviderPath path, Path other) throws IOException {
        Path plain = ProviderPath.unwrap(requireNonNull(other));
        if (!plain.getFileSystem().equals(path.plain().getFileSystem())) {
            return false;
        }
        ProviderPath that =
                other instanceof ProviderPath own ? own : path.fileSystem().wrap(plain);
        return path.plain().equals(plain)
                || stat(path, true).identity().equals(stat(that, true).identity());
    }

    static void createDirectory(ProviderPath directory, int permissions) throws IOException {
        try {
            directory.names().createDirectory(directory.plain(), permissions);
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, directory, null);
        }
    }

    static void createSymbolicLink(ProviderPath link, ProviderPath target) throws IOException {
        try {
            link.names().createSymbolicLink(link.plain(), target.plain());
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, link, null);
        }
    }

    static void createLink(ProviderPath link, ProviderPath existing) throws IOException {
        BufferedChannels.flushBeforePublishing(existing);
        try {
            link.names().createLink(link.plain(), existing.plain());
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, link, existing);
        }
    }

    static ProviderPath readLink(ProviderPath link) throws IOException {
        try {
            return link.fileSystem().wrap(link.names().readLink(link.plain()));
        } catch (HintIOException failure) {
            throw JdkExceptions.is(failure, Errno.EINVAL)
                    ? JdkExceptions.retyped(failure, new NotLinkException(link.toString()))
                    : JdkExceptions.ofName(failure, link, null);
        }
    }

    /** Removes a file, a link or an empty directory. */
    static void delete(ProviderPath path) throws IOException {
        try {
            path.names().delete(path.plain());
        } catch (HintIOException failure) {
            if (!JdkExceptions.is(failure, Errno.EISDIR)) {
                throw JdkExceptions.ofName(failure, path, null);
            }
            deleteDirectory(path);
        }
    }

    private static void deleteDirectory(ProviderPath directory) throws IOException {
        try {
            directory.names().deleteDirectory(directory.plain());
        } catch (HintIOException failure) {
            throw JdkExceptions.is(failure, Errno.ENOTEMPTY) || JdkExceptions.is(failure, Errno.EEXIST)
                    ? JdkExceptions.retyped(failure, new DirectoryNotEmptyException(directory.toString()))
                    : JdkExceptions.ofName(failure, directory, null);
        }
    }
}
