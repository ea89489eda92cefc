package io.hintio.provider.internal;

import static java.util.Objects.requireNonNull;

import io.hintio.core.Errno;
import io.hintio.core.FileInfo;
import io.hintio.core.HintIOException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** hintio's calls about names, made on the caller's thread and failing as the default provider's do. */
final class NameCalls {
    private NameCalls() {}

    /** Examines a file. The size may not yet include bytes that a channel has buffered; see {@link #currentStat}. */
    static FileInfo stat(ProviderPath path, boolean followLink) throws IOException {
        return requireNonNull(
                await(followLink ? path.io().stat(path.plain()) : path.io().lstat(path.plain()), path, null));
    }

    /** As {@link #stat}, after this JVM's channels have written what they had gathered for the file. */
    static FileInfo currentStat(ProviderPath path, boolean followLink) throws IOException {
        FileInfo found = stat(path, followLink);
        return BufferedChannels.flush(found.identity()) ? stat(path, followLink) : found;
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
        await(directory.io().createDirectory(directory.plain(), permissions), directory, null);
    }

    static void createSymbolicLink(ProviderPath link, ProviderPath target) throws IOException {
        await(link.io().createSymbolicLink(link.plain(), target.plain()), link, null);
    }

    static void createLink(ProviderPath link, ProviderPath existing) throws IOException {
        BufferedChannels.flushBeforePublishing(existing);
        await(link.io().createLink(link.plain(), existing.plain()), link, existing);
    }

    static ProviderPath readLink(ProviderPath link) throws IOException {
        try {
            return link.fileSystem().wrap(requireNonNull(await(link.io().readLink(link.plain()), link, null)));
        } catch (IOException failure) {
            throw JdkExceptions.is(failure, Errno.EINVAL)
                    ? JdkExceptions.retyped(failure, new NotLinkException(link.toString()))
                    : failure;
        }
    }

    /** Removes a file, a link or an empty directory. */
    static void delete(ProviderPath path) throws IOException {
        try {
            await(path.io().delete(path.plain()), path, null);
        } catch (IOException failure) {
            if (!JdkExceptions.is(failure, Errno.EISDIR)) {
                throw failure;
            }
            deleteDirectory(path);
        }
    }

    private static void deleteDirectory(ProviderPath directory) throws IOException {
        try {
            await(directory.io().deleteDirectory(directory.plain()), directory, null);
        } catch (IOException failure) {
            throw JdkExceptions.is(failure, Errno.ENOTEMPTY, Errno.EEXIST)
                    ? JdkExceptions.retyped(failure, new DirectoryNotEmptyException(directory.toString()))
                    : failure;
        }
    }

    /** Waits for a call about {@code path}, and about {@code other} if it takes two names. */
    static <T> @Nullable T await(Mono<T> call, ProviderPath path, @Nullable ProviderPath other) throws IOException {
        try {
            return path.io().await(call);
        } catch (HintIOException failure) {
            throw JdkExceptions.ofName(failure, path, other);
        }
    }
}
