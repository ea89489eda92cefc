package io.hintio.group.internal;

import io.hintio.core.Settings;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the memory that a rank shares with the others of its host from one collective call to the next, since making it
 * costs more than a small call does. One call at a time has it. Any thread may use this class.
 */
public final class HostShare {
    /** What is kept. */
    public interface Held {
        /**
         * Lets the memory go, without blocking.
         *
         * @param idle whether all ranks are known to have finished with it
         */
        void free(boolean idle);
    }

    private final boolean inOneJvm;
    private volatile String directory = GroupSettings.SHARED_MEMORY.defaultValue();
    private @Nullable Held held;
    private boolean taken;
    private boolean closed;

    HostShare(boolean inOneJvm) {
        this.inOneJvm = inOneJvm;
    }

    void configure(Settings settings) {
        directory = settings.get(GroupSettings.SHARED_MEMORY);
    }

    /** Whether all ranks are in this JVM, so that their memory needs no file. */
    public boolean isInOneJvm() {
        return inOneJvm;
    }

    /** Where processes make their shared memory, or empty for the usual place. */
    public String directory() {
        return directory;
    }

    /** Whether the caller now has it, and so must call {@link #giveBack}. */
    public synchronized boolean take() {
        boolean free = !taken && !closed && !directory.equals(GroupSettings.NO_SHARED_MEMORY);
        taken |= free;
        return free;
    }

    public synchronized @Nullable Held held() {
        return held;
    }

    /** Frees what is held, and holds something else. {@code idle} is as for {@link Held#free}. */
    public synchronized void replace(@Nullable Held next, boolean idle) {
        if (held != null) {
            held.free(idle);
        }
        held = next;
    }

    public synchronized void giveBack() {
        taken = false;
        if (closed) {
            close();
        }
    }

    synchronized void close() {
        closed = true;
        if (!taken) {
            replace(null, true);
        }
    }
}
