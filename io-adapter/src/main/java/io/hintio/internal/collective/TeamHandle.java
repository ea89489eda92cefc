package io.hintio.internal.collective;

import io.hintio.internal.file.FileHandle;
import io.hintio.internal.file.OpenFile;
import io.hintio.internal.file.StreamCursor;

/** Lets the library reach a {@code ParallelFile}'s team, through {@link Team#of}, without a public method for it. */
public abstract class TeamHandle extends FileHandle {
    protected TeamHandle(OpenFile file, StreamCursor cursor) {
        super(file, cursor);
    }

    protected abstract Team team();
}
