package io.hintio.internal.file;

import io.hintio.core.Range;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Finds the zeros that a copy may leave unwritten, since many drivers and servers report no holes. */
public final class Zeros {
    private static final int BLOCK_BYTES = 4 << 10;

    /** Dense files have short runs of zeros too, which are not worth splitting a write for. */
    private static final int LONG_RUN_BYTES = 64 << 10;

    private static final ByteBuffer LONG_RUN = ByteBuffer.allocate(LONG_RUN_BYTES);

    private Zeros() {}

    /** The parts of a buffer, up to its limit, that must be written: all, unless it has a long run of zeros. */
    public static List<Range> dataIn(ByteBuffer bytes) {
        int length = bytes.limit();
        if (!hasLongRun(bytes)) {
            return List.of(new Range(0, length));
        }
        List<Range> runs = new ArrayList<>();
        for (int at = 0; at < length; at += BLOCK_BYTES) {
            int start = at;
            while (at < length && !areAt(bytes, at, BLOCK_BYTES)) {
                at = Math.min(length, at + BLOCK_BYTES);
            }
            if (at > start) {
                runs.add(new Range(start, at - start));
            }
        }
        return runs;
    }

    private static boolean hasLongRun(ByteBuffer bytes) {
        for (int at = 0; at + BLOCK_BYTES <= bytes.limit(); at += LONG_RUN_BYTES) {
            if (areAt(bytes, at, LONG_RUN_BYTES)) {
                return true;
            }
        }
        return false;
    }

    private static boolean areAt(ByteBuffer bytes, int at, int mostBytes) {
        int length = Math.min(mostBytes, bytes.limit() - at);
        return bytes.slice(at, length).mismatch(LONG_RUN.slice(0, length)) < 0;
    }
}
