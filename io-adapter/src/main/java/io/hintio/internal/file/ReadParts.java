package io.hintio.internal.file;

import io.hintio.core.Hint;
import io.hintio.core.internal.hints.HintTable;
import io.hintio.internal.mount.Trait;

/**
 * Decides into which parts a long read is cut. A network client may send the requests of one call one after another,
 * whereas those of separate calls overlap. A read that takes a lock stays whole, since each part's lock would cost round
 * trips and empty the client's cache.
 */
public final class ReadParts {
    private static final int USUAL_BYTES = 1 << 20;

    private ReadParts() {}

    /** The length of each part, which is that of the read if it stays whole. */
    public static long bytes(OpenFile file, long length) {
        if (length <= USUAL_BYTES
                || file.spec().volume().isLocal()
                || !file.isRegular()
                || file.locks().scopeOfPlainAccess(false) != RangeLocks.Scope.NOBODY
                || file.spec().mount().trust().has(Trait.HANGS_ON_PARALLEL_READS)) {
            return length;
        }
        // A size from a hint may suit the stripes.
        return file.hints().source(HintTable.IND_RD_BUFFER_SIZE) == Hint.Source.DEFAULT
                ? USUAL_BYTES
                : Math.min(length, Math.max(USUAL_BYTES, file.hints().get(HintTable.IND_RD_BUFFER_SIZE)));
    }
}
