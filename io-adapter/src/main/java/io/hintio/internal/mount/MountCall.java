package io.hintio.internal.mount;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A call that waits for its mount or is in flight there. It is in at most one {@link CallList}. */
public abstract class MountCall {
    // Guarded by the mount's queue.
    @Nullable
    MountCall previous;

    @Nullable
    MountCall next;

    @Nullable
    CallList list;

    /** How many checks for stray calls have seen it in flight. */
    int age;

    /** Whether it counts against the limit on unfinished calls about names. */
    boolean admitted;

    /** The queue that has the call now, if that is not the one that it was given to. */
    volatile @Nullable MountQueue divertedTo;

    /** The path that it passes to the storage, or null if it uses only a descriptor. Runs on any thread. */
    protected @Nullable Path path() {
        return null;
    }

    /** The call has waited and may now be made. Runs on any thread and must not block. */
    protected abstract void takeTurn();

    /** What it does to which file, for the warning of a stall. Runs on any thread. */
    protected abstract String describe();
}
