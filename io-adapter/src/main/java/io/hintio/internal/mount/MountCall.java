package io.hintio.internal.mount;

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

    /** How many checks for late calls have seen it in flight. */
    int age;

    /** The call has waited and may now be made. Runs on any thread and must not block. */
    protected abstract void takeTurn();

    /** What it does to which file, for the warning of a stall. Runs on any thread. */
    protected abstract String describe();

    /** Whether it gives the storage a path, which a new link may have led elsewhere. */
    boolean usesPath() {
        return this instanceof QueuedMethod;
    }
}
