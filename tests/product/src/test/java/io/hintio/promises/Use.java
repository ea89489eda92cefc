package io.hintio.promises;

import io.hintio.HintIO;
import io.hintio.ParallelFile;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.Range;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;

/**
 * A use of one file, from open to close, for a sweep to disturb. The file starts as {@link Scenario#OLD}, and
 * whatever is written comes from the same offset of {@link Scenario#NEW}.
 */
interface Use {
    int ranks();

    Modes mode();

    /** The ranges that it changes. */
    List<Range> written();

    /** What each rank does, which begins at the subscription. */
    List<Mono<?>> on(HintIO io, Path path, Consumer<ParallelFile> opened);

    default boolean replaces() {
        return mode().toSet().contains(Mode.REPLACE);
    }

    /** The content with its own ranges as they are after a success. */
    default byte[] completed(byte[] content) {
        byte[] patched = content.clone();
        written().forEach(range -> Scenario.newBytes(range).get(patched, (int) range.offset(), (int) range.length()));
        return patched;
    }
}
