package io.hintio.internal.mount;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.hintio.spi.LinkWalk;
import io.hintio.spi.PathNames;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A {@link LinkWalk} over the names of mounted storage, which are {@code Path}s. */
public abstract class MountedWalk extends LinkWalk {
    protected static final Path ROOT = Path.of("/");

    /** As {@link #enter(String)}. The name may also be ".". */
    protected abstract @Nullable Path enter(Path name);

    /** Goes into one component, and through it if it is a link. */
    protected final void follow(Path name) {
        Path target = enter(name);
        if (target != null) {
            countLink();
            goInto(bytesOf(target));
        }
    }

    @Override
    protected final @Nullable String enter(String name) {
        Path target = enter(PathNames.fromBytes(name.getBytes(ISO_8859_1)));
        return target == null ? null : bytesOf(target);
    }

    private static String bytesOf(Path path) {
        return new String(PathNames.toBytes(path), ISO_8859_1);
    }
}
