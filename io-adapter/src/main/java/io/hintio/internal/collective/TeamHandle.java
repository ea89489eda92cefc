package io.hintio.internal.collective;

import io.hintio.internal.reactive.FileHandle;
import io.hintio.internal.reactive.LoopFile;
import io.hintio.internal.reactive.StreamCursor;

/** Lets the library reach a {@code ParallelFile}'s team, through {@link Team#of}, without a public method for it. */
public abstract class TeamHandle extends FileHandle {
    protected TeamHandle(LoopFile file, StreamCursor cursor) {
        super(file, cursor);
    }

    protected abstract Team team();
}
