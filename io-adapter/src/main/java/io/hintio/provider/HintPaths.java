package io.hintio.provider;

import static java.util.Objects.requireNonNull;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.provider.internal.OpenOptions;
import io.hintio.provider.internal.ProviderFileSystem;
import io.hintio.provider.internal.ProviderPath;
import java.nio.file.FileSystems;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;

/**
 * Makes paths of the provider of the scheme {@code hintio} from code, and the option that gives one open its hints. Such
 * a path is read and written through hintio, with the options and exceptions of the default provider.
 */
public final class HintPaths {
    private HintPaths() {}

    /** As {@link #wrap(Path, HintIO, Info)}, with the site's hints alone. */
    public static Path wrap(Path path, HintIO io) {
        return wrap(path, io, Info.empty());
    }

    /**
     * The same file, reached through {@code io}. Every path that is derived from the result keeps the instance and the
     * hints, and is usable until the instance is closed. This also works where the JDK cannot find the scheme, as in a
     * jar that an application's own class loader reads.
     *
     * @param path a path of the default file system, or of this provider
     * @param info hints for every open, which beat the site's
     * @throws ProviderMismatchException if the path is of another provider
     */
    public static Path wrap(Path path, HintIO io, Info info) {
        Path plain = unwrap(path);
        if (!plain.getFileSystem().equals(FileSystems.getDefault())) {
            throw new ProviderMismatchException("hintio cannot reach " + path.toUri());
        }
        return ProviderFileSystem.of(requireNonNull(io), requireNonNull(info)).wrap(plain);
    }

    /** The default file system's path for a path of this provider. Any other path is returned as it is. */
    public static Path unwrap(Path path) {
        return ProviderPath.unwrap(path);
    }

    /** An option for one open, with hints that beat those of the path and of the site. */
    public static OpenOption hints(Info info) {
        return new OpenOptions.Hints(requireNonNull(info));
    }
}
