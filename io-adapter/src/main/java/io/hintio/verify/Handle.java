package io.hintio.verify;

import static java.util.Objects.requireNonNull;

import io.hintio.BlockingFile;
import io.hintio.HintIO;
import io.hintio.core.Info;
import io.hintio.core.Mode;
import io.hintio.core.Modes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One rank's open of a file that all ranks have open. A rank whose open or close fails does not leave the others waiting. */
final class Handle implements AutoCloseable {
    /** A site's hints must not change what a trial tries. */
    private static final Info PLAIN = Info.of(
            "direct_read", "false", "direct_write", "false", "romio_ds_write", "disable", "hintio_keep_open", "0");

    private final Ranks ranks;
    private @Nullable BlockingFile file;

    private Handle(Ranks ranks) {
        this.ranks = ranks;
    }

    /** Collective, as is the close. */
    static Handle onAll(Ranks ranks, HintIO io, Path path, Modes mode) {
        Handle handle = new Handle(ranks);
        try {
            ranks.all(() -> handle.file = open(io, path, mode));
            return handle;
        } catch (Ranks.Setback setback) {
            try (handle) {
                throw setback;
            }
        }
    }

    static BlockingFile open(HintIO io, Path path, Modes mode) {
        return BlockingFile.open(io, path, mode, PLAIN);
    }

    static void create(HintIO io, Path path, byte[] content) {
        try (BlockingFile file = open(io, path, Mode.WRITE.and(Mode.CREATE, Mode.EXCLUSIVE))) {
            file.write(0, ByteBuffer.wrap(content));
        }
    }

    BlockingFile file() {
        return requireNonNull(file);
    }

    @Override
    public void close() {
        ranks.all(() -> {
            if (file != null) {
                file.close();
            }
        });
    }
}
