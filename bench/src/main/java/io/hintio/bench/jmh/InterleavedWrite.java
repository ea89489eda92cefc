package io.hintio.bench.jmh;

import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import io.hintio.core.View;
import io.hintio.group.Group;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** A collective write of a new file by the ranks of one JVM, in which each rank has the same number of blocks. */
final class InterleavedWrite {
    private static final int BLOCK = 512;
    private static final int BLOCKS_PER_RANK = 1024;

    private final ByteBuffer content = DataFiles.aligned(BLOCK * BLOCKS_PER_RANK);

    /** Blocks from the open to the close, and returns the bytes written. */
    @Nullable
    Long run(HintIO io, List<Group> groups, Path target) {
        int ranks = groups.size();
        Modes mode = Mode.WRITE.and(Mode.CREATE, Mode.DELETE_ON_CLOSE);
        return Flux.fromIterable(groups)
                .flatMap(
                        group -> {
                            View view = View.strided(
                                    (long) group.rank() * BLOCK, BLOCK, (long) ranks * BLOCK, BLOCKS_PER_RANK);
                            return io.withFile(
                                    group,
                                    target.toString(),
                                    mode,
                                    Info.empty(),
                                    file -> file.writeAll(view, content.duplicate()));
                        },
                        ranks)
                .reduce(Long::sum)
                .block();
    }
}
