package io.hintio.internal.file;

import io.hintio.core.Mode;
import io.hintio.internal.mount.StartedDriver;
import io.hintio.internal.runtime.Loop;
import io.hintio.spi.FileSystemType;
import io.hintio.spi.Volume;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed about a file from its open on.
 *
 * @param name the name as the caller gave it, for messages
 * @param ranks how many ranks opened it together
 * @param newEntryIn the directory that the first sync covers, if this open may have created the file
 */
public record FileSpec(
        String name,
        Set<Mode> modes,
        int ranks,
        FileSystemType fileSystem,
        Volume volume,
        StartedDriver driver,
        Loop loop,
        @Nullable Path newEntryIn) {

    public boolean has(Mode mode) {
        return modes.contains(mode);
    }

    /** Whether the caller promised that no other handle, in any process or rank, has the file open. */
    public boolean isSoleHandle() {
        return ranks == 1 && has(Mode.UNIQUE_OPEN);
    }
}
